// Package doubleclose defines an Analyzer that reports
// a second close that does harm.
//
// Its checks are in internal/goengine/checks:
//   - twice.go: a second release that does harm
//   - descriptor.go: a descriptor with two owners
//   - repeat.go: a Close that is meant to be called again, and cannot be
//   - leftover.go: a closed channel that is left where other code closes it
//   - late.go: a channel that both a Close and a goroutine or method of its type close
//   - racing.go: a Close whose guard does not hold against a second goroutine
//   - routes.go: a channel in a field that a goroutine closes, although the Close may have
//   - restart.go: a channel that is made once, and closed on each run
//   - again.go: a close that a loop or a restart repeats, or that goes past the guard of another
//   - left.go: a field that a method releases and leaves set for the Close
//   - parallel.go: a channel that requests, goroutines or their starter close side by side
package doubleclose

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the doubleclose pass, with the built-in models.
var Analyzer = gopass.Default(rules.DoubleClose)
