// Package failedinit defines an Analyzer that reports
// a Close of what a failed constructor returned or has closed already.
//
// Its checks are in internal/goengine/checks:
//   - failedinit.go: the cleanup of something that is nil because making it failed
//   - twice.go: a release by the caller of what a failed callee has released
//   - unset.go: a Close of a field that has not been made yet
//   - absent.go: a Close of a field that the rest of its type shows can be nil
package failedinit

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the failedinit pass, with the built-in models.
var Analyzer = gopass.Default(rules.FailedInit)
