package state

import (
	exact "go/constant"
	"go/token"
	"go/types"
	"hash/fnv"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Frame is one activation of the function or of a closure in it.
type Frame struct {
	Function *ssa.Function
	Info     *shape.Function
	slots    []*Term
	Entries  []uint8
	Caller   *Frame
	From     *ssa.BasicBlock // of the caller
	Site     ssa.Instruction
	context  int
	Depth    int
	StandsAt token.Pos // for the code of another function, the call that has led to it
	outer    uint64    // the hash of the callers' values
	Fate     summary.Fate
	Resume   func(results []*Term)
}

// Push returns a frame for a function, called from the current one, and binds the arguments, captured variables last.
func (s *State) Push(function *ssa.Function, args []*Term, site ssa.Instruction) *Frame {
	info := s.shape.Info(function)
	f := &Frame{
		Function: function, Info: info, Caller: s.Now.Frame, From: s.Now.Block, Site: site,
		slots: make([]*Term, len(info.LastUse)), Entries: make([]uint8, len(function.Blocks)),
	}
	if f.Caller != nil {
		point := statePoint{f.Caller.context, site}
		if s.contexts[point] == 0 {
			s.contexts[point] = len(s.contexts) + 1
		}
		f.context, f.Depth, f.outer = s.contexts[point], f.Caller.Depth+1, hashFrame(f.Caller, f.From)
		if outer := shape.Outermost(function); outer.Synthetic == "" && outer != shape.Outermost(s.Function) || function.Parent() == nil && f.Caller.StandsAt.IsValid() {
			f.StandsAt = s.Now.Pos
		}
	}
	for i, parameter := range function.Params {
		s.Bind(f, parameter, args[i])
	}
	for i, variable := range function.FreeVars {
		s.Bind(f, variable, args[len(function.Params)+i])
	}
	return f
}

// Runs reports whether a function is that of the frame, or of one of its callers.
func (f *Frame) Runs(function *ssa.Function) bool {
	return f != nil && (f.Function == function || f.Caller.Runs(function))
}

// Bind gives an SSA value its term.
func (s *State) Bind(f *Frame, value ssa.Value, t *Term) {
	slot := f.Info.Slots[value]
	s.slotTrail = append(s.slotTrail, slotUndo{&f.slots[slot], f.slots[slot]})
	f.slots[slot] = t
	if t.Kind == Constant {
		return
	}
	if t.Type == nil {
		t.Type = value.Type()
	}
	if inner := t.Unbox(); f.Caller == nil {
		inner.LastUse = max(inner.LastUse, f.Info.LastUse[slot])
	}
}

// Value returns the term of an SSA value.
func (s *State) Value(f *Frame, value ssa.Value) *Term {
	switch value := value.(type) {
	case *ssa.Const:
		return s.literal(value)
	case *ssa.Global:
		if s.globals[value] == nil {
			variable := s.NonNil(Global, value.Type())
			variable.Name = value.Name()
			s.globals[value], s.Globals = variable, append(s.Globals, variable)
		}
		return s.globals[value]
	case *ssa.Function:
		function := s.NonNil(Closure, value.Type())
		function.Function = value
		return function
	}
	if slot, ok := f.Info.Slots[value]; ok && f.slots[slot] != nil {
		return f.slots[slot]
	}
	return s.Unknown()
}

// Values returns the terms of SSA values.
func (s *State) Values(f *Frame, values []ssa.Value) []*Term {
	terms := make([]*Term, len(values))
	for i, value := range values {
		terms[i] = s.Value(f, value)
	}
	return terms
}

func (s *State) literal(c *ssa.Const) *Term {
	if c.Value == nil {
		if shape.Is[*types.Struct](c.Type()) {
			zero := s.NewTerm(Opaque, c.Type())
			zero.Zeroed = true
			return zero
		}
		return s.Constant(0)
	}
	switch c.Value.Kind() {
	case exact.Bool:
		return s.Boolean(exact.BoolVal(c.Value))
	case exact.Int:
		if value, ok := exact.Int64Val(c.Value); ok {
			return s.Constant(value)
		}
	case exact.String:
		if text := exact.StringVal(c.Value); text != "" {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(text))
			return s.Constant(int64(hash.Sum64()>>1) | math.MinInt64 | 1)
		}
		return s.Constant(0)
	}
	return s.Unknown()
}

// ArgumentsOf returns args, filled up to the parameters of a closure, and then what it captures.
func (s *State) ArgumentsOf(function *Term, args []*Term) []*Term {
	args = slices.Clone(args)
	for len(args) < len(function.Function.Params) {
		args = append(args, s.Unknown())
	}
	return append(args, function.Items...)
}
