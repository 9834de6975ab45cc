// Package failedinit defines an Analyzer that reports
// a Close of what a failed constructor returned or has closed already.
package failedinit

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the failedinit pass, with the built-in models.
var Analyzer = gopass.Default(rules.FailedInit)
