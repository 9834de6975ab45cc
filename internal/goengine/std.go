package goengine

import "github.com/teardownlint/teardown/internal/goengine/summary"

// FromTable reports whether importers know the package from the model table, so that its facts are never read.
func FromTable(path string, standard bool) bool {
	return summary.IsSys(path) || standard && summary.LooksStandard(path)
}
