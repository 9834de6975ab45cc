package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// What follows a loop, and its callers, see its first turn. These tell them what they must know of the others.

// filledArray is one that a loop stores to by a computed index.
type filledArray struct {
	array term.ID
	at    int32 // the position of the loop's header
	last  int32 // and that of its last block
}

// secondTurn is the value that a counter has in its loop's second turn, and the one that stands for it in any later turn.
type secondTurn struct{ later, value term.ID }

// noteFilled is for an address that is written, or handed to code that may write it.
func (sc *scheduler) noteFilled(place ir.ExprID, address term.ID) {
	if !sc.graph.InLoop(sc.current) {
		return
	}
	for e := sc.code.Expr(place); ; e = sc.code.Expr(e.X) {
		if e.Op != ir.OpMember && e.Op != ir.OpIndex {
			return
		}
		if t := sc.terms.At(address); t.Kind == term.Field && (e.Op == ir.OpMember || ir.Name(t.Value) == rowName && sc.code.Expr(e.Y).Op != ir.OpInt) {
			address = t.A
		}
		if e.Op == ir.OpMember {
			continue
		}
		if sc.terms.KindOf(address) == term.Element {
			address = sc.terms.At(address).A
		}
		if sc.code.Expr(e.Y).Op != ir.OpInt {
			break
		}
		if sc.code.TypeOf(e.X).Outer() != ir.Array {
			return
		}
	}
	for number := range sc.graph.Loops {
		if filled := (filledArray{address, sc.graph.First(number), sc.graph.Loops[number].Last}); sc.graph.LoopHolds(number, sc.current) && !slices.Contains(sc.filled, filled) {
			sc.filled = append(sc.filled, filled)
		}
	}
}

// blurFilled is for the end of a turn. The turns that we skip may set any element of the arrays that the loop stores to.
func (sc *scheduler) blurFilled(s *state.State, number int) {
	for _, filled := range sc.filled {
		if filled.at == sc.graph.First(number) && !sc.terms.At(filled.array).FromEntry() {
			s.BlurBlank(filled.array)
		}
	}
}

// failedAfter reports whether the loop had come to its own end before the path failed.
func (sc *scheduler) failedAfter(s *state.State, filled filledArray) bool {
	// The failure of a call whose result no branch tests has no step of its own, and is put down to the one before.
	if step := sc.space.Trail[s.Failure]; !step.Failure && sc.graph.LoopTestedBy(step.Block) >= 0 && sc.graph.Blocks[step.Block].Position <= filled.last {
		return true
	}
	for id := sc.space.Trail[s.Failure].Previous; id != 0; id = sc.space.Trail[id].Previous {
		if block := sc.space.Trail[id].Block; sc.graph.Blocks[block].Position <= filled.last {
			return sc.graph.LoopTestedBy(block) >= 0 && sc.graph.Blocks[sc.space.Trail[s.Failure].Block].Position > filled.last
		}
	}
	return false
}

// fillArrays has each exit that has come through such a loop store to an unknown element.
func (sc *scheduler) fillArrays(exits []*state.State) {
	for _, filled := range sc.filled {
		if t := sc.terms.At(filled.array); !t.FromEntry() || !t.Is(term.OfParam) {
			continue
		}
		element := sc.terms.Element(filled.array, sc.terms.Fresh(term.KeyOf(filled.array), 0))
		for _, s := range exits {
			if (s.Failure == 0 || sc.failedAfter(s, filled)) && sc.graph.Blocks[sc.space.Trail[s.Trail].Block].Position > filled.at && !s.IsEnded(sc.terms.ObjectOf(element)) {
				s.SetCell(element, sc.terms.Forgotten(element))
			}
		}
	}
}

// requireOfSecondTurn turns the release of any later element into a need of the second, which callers can name.
func (tr *tracker) requireOfSecondTurn(s *state.State, use *access) {
	if use.Kind != life.Release || use.call != nil && len(use.guards) > 1 || use.pointer != 0 || tr.terms.At(use.target).FromEntry() || !tr.terms.Is(use.target, term.OfParam) {
		return
	}
	for _, turn := range tr.scheduler.secondTurns {
		second := *use
		if second.target = tr.terms.Replace(use.target, turn.later, turn.value); !tr.terms.At(second.target).FromEntry() {
			continue
		}
		path, bounded := s.Clone(), false
		for _, f := range s.Facts {
			if known := tr.terms.Replace(f.Term, turn.later, turn.value); known != f.Term && tr.terms.KindOf(known) != term.Const {
				path.Dead = path.Dead || !tr.terms.At(known).FromEntry() || !path.Assume(known, f.Values)
				bounded = true
			}
		}
		if bounded && !path.Dead {
			second.call, second.guards = nil, nil
			tr.require(path, &second)
		}
		path.Discard()
		return
	}
}

// isWalkedTo reports whether a loop finds the value by a list's link, or under a count that has been forgotten.
func (tr *tracker) isWalkedTo(s *state.State, value term.ID) bool {
	if len(tr.graph.Loops) == 0 {
		return false
	}
	for id := s.Trail; id != 0; id = tr.space.Trail[id].Previous {
		step := &tr.space.Trail[id]
		if number := tr.graph.LoopTestedBy(step.Block); number >= 0 && tr.graph.LoopHolds(number, tr.current) {
			return tr.terms.IsLink(value) || tr.terms.Is(step.Tested, term.Blurred)
		}
	}
	return false
}

// stopsAtZero reports whether the loop's condition is the counter itself, which then never falls below 0 inside it.
func (sc *scheduler) stopsAtZero(c counter, number int) bool {
	test := sc.code.Expr(sc.graph.Body.Blocks[sc.graph.Loops[number].Header].Value)
	if test.Op == ir.OpPostfix {
		test = sc.code.Expr(test.X)
	}
	return test.Op == ir.OpLocal && term.LocalAddress(test.X) == c.address
}
