package timeline

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Bearing is all that a timeline reads of a function, besides its summary and what linking tells.
type Bearing struct {
	// Code is a digest that leaves out positions, and is 0 for code that is not read.
	Code           ir.Name
	Exits, Unloads bool
	Ended          []link.Slot
	Log            evidence.Log // only its Handlers and Bonds
}

// BearingOf returns the same for two versions of a function only if a timeline cannot tell them apart, but for positions.
func BearingOf(program *link.Program, function *link.Function, log *evidence.Log) Bearing {
	b := Bearing{
		Exits: slices.Contains(function.Symbols, exitName), Unloads: slices.Contains(function.Symbols, dlcloseName),
		Log: evidence.Log{Handlers: log.Handlers, Bonds: log.Bonds},
	}
	for _, ended := range log.Ended {
		b.Ended = append(b.Ended, ended.Slot)
	}
	if Replayable(program, function, len(log.Ended) > 0) {
		b.Code = function.Load().Digest()
	}
	return b
}
