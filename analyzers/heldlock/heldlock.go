// Package heldlock defines an Analyzer that reports
// a return that leaves a lock held, where the function's other paths release it.
// It is a preview, and so not among analyzers.All.
//
// Its check is internal/goengine/checks/heldlock.go.
package heldlock

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the heldlock pass.
var Analyzer = gopass.Default(rules.HeldLock)
