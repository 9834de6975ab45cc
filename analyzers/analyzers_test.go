//go:build unix

package analyzers_test

import (
	"go/build"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/teardownlint/teardown/analyzers"
)

// everyRule reports what any of the passes does, so that a fixture also proves the others silent.
// In a package that is named after a rule, the others' findings are reworded so as to match no expectation.
func everyRule() *analysis.Analyzer {
	all := analyzers.All()
	return &analysis.Analyzer{
		Name: "all", Doc: "every rule", Requires: all[0].Requires,
		Run: func(pass *analysis.Pass) (any, error) {
			forOne := slices.ContainsFunc(all, func(analyzer *analysis.Analyzer) bool { return analyzer.Name == pass.Pkg.Name() })
			for _, analyzer := range all {
				own := *pass
				if forOne && analyzer.Name != pass.Pkg.Name() {
					own.Report = func(found analysis.Diagnostic) { pass.Reportf(found.Pos, "from %s", analyzer.Name) }
				}
				if _, err := analyzer.Run(&own); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}

func TestFixtures(t *testing.T) {
	t.Parallel()
	patterns := []string{"./lib/..."}
	for _, analyzer := range analyzers.All() {
		patterns = append(patterns, "./"+analyzer.Name)
	}
	if build.Default.CgoEnabled {
		patterns = append(patterns, "./native")
	}
	analysistest.Run(t, analysistest.TestData(), everyRule(), patterns...)
}

func TestSuggestedFixes(t *testing.T) {
	t.Parallel()
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), everyRule(), "./fixes")
}
