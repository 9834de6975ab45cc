// Package doubleclose defines an Analyzer that reports
// a second close that does harm.
package doubleclose

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the doubleclose pass, with the built-in models.
var Analyzer = gopass.Default(rules.DoubleClose)
