package event

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Account comes after the last path of a function whose holdings were followed, unless a bound has cut one.
type Account struct {
	Exits   []Exit
	Unlocks []Unlock
	// Relocks are locks that were still held when a later turn of a loop came to take them again.
	Relocks []Held
	// Passes are the instructions that give a way to unlock to code that is not followed.
	Passes []ssa.Instruction
	// Sweeps says that the function releases something whose origin is not known.
	Sweeps bool
}

// Exit is what one path has acquired by the time that it returns.
type Exit struct {
	Return  ssa.Instruction
	Pos     token.Pos
	Outcome summary.Outcome
	Failing bool   // it returns an error, or returns because of one
	Zero    []bool // by result: it is nil, false or 0
	Held    []Held
	Causes  []token.Pos // the calls on whose errors it returns
}

// Held is a holding as it stands at an exit. Its terms say nothing of that path any more.
type Held struct {
	state.Holding
	Viewed   bool // it is handed on only as something that cannot release it
	Returned bool // a result is the holding itself
}

// Unlock is a place where a lock is given back.
type Unlock struct {
	Site     ssa.Instruction
	Pos      token.Pos
	Declared string
	Of       *state.Holding // nil if the function has not taken it
}
