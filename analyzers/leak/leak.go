// Package leak defines an Analyzer that reports
// a resource that a path neither releases nor hands on, or that a type's Close forgets.
// It is a preview, and so not among analyzers.All.
//
// Its checks are in internal/goengine/checks:
//   - leak.go: a return that leaves a resource behind
//   - forgotten.go: a field that nothing releases
package leak

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the leak pass, with the built-in models.
var Analyzer = gopass.Default(rules.Leak)
