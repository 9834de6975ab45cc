// Package finalizer defines an Analyzer that reports
// finalizers and cleanups that run in the wrong order, on the wrong object, twice or never.
package finalizer

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the finalizer pass, with the built-in models.
var Analyzer = gopass.Default(rules.Finalizer)
