// Package analyzers lists teardown's go/analysis passes. None of them needs cgo.
//
// The passes are thin. The checks are in internal/goengine/checks, and each pass names its own.
// docs/go-analysis.md describes the engine that runs them.
package analyzers

import (
	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/analyzers/closeorder"
	"github.com/teardownlint/teardown/analyzers/doubleclose"
	"github.com/teardownlint/teardown/analyzers/failedinit"
	"github.com/teardownlint/teardown/analyzers/finalizer"
	"github.com/teardownlint/teardown/analyzers/keepalive"
	"github.com/teardownlint/teardown/analyzers/useafterclose"
)

// All returns every pass. They share one analysis of each package, so all six cost no more than one.
func All() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		useafterclose.Analyzer,
		doubleclose.Analyzer,
		closeorder.Analyzer,
		failedinit.Analyzer,
		finalizer.Analyzer,
		keepalive.Analyzer,
	}
}
