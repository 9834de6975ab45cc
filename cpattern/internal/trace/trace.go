// Package trace names the places and branches that a finding's trace is put together from.
package trace

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// Ref names a Place of another function, so that a trace is only built when it is reported.
type Ref struct {
	Function ir.Name // its key; 0 for none
	Index    int32
}

// Place is where something is done to a value.
type Place struct {
	Span ir.Span
	// Subject is the expression for the value, where the source spells it out.
	Subject ir.Span
	Callee  ir.Name
	// Inner is where the callee does it, and Exit where the callee then reports its failure.
	Inner, Exit Ref
	// Forwarded says that the value is simply a parameter, so the caller's line tells more.
	Forwarded bool
	// Macro says that the call was written in the body of the macro that Span uses.
	Macro bool
	// Statement says that it is a whole statement, written without macros.
	Statement bool
}

// Step is a branch or a goto on a path.
type Step struct {
	Span  ir.Span
	Label ir.Name // of a goto
	Test  Test
	Taken bool
}

// Test says what sort of value a branch looks at.
type Test uint8

// The tests.
const (
	OfTruth Test = iota
	OfNumber
	OfPointer
)

// Site is a Place in the making: cheap to hold, and turned into one only when it is kept.
type Site struct {
	Expr, Subject ir.ExprID
	Local         int32 // index+1, for a declaration
	Block         int32 // index+1, for a return
	Inner, Exit   Ref
	Forwarded     bool
}

// SiteID stands for a Site of one function.
type SiteID int32
