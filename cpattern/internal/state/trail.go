package state

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/doubt"
)

// TrailID names the last step of a path; each step names the one before.
type TrailID int32

// TrailStep is a branch, a goto or a return that a path took.
type TrailStep struct {
	Previous TrailID
	Block    ir.BlockID
	Tested   term.ID
	Taken    bool
	Zero     bool // it found the tested value to be 0
	Failure  bool // it found that a call had failed
	Positive bool // it compared the order of a value, and found it above 0
	Matched  bool // it found a value to equal one particular code, which was not known before
	Large    bool // that code is too far from 0 for a summary to say that a case never returns it
	Child    bool // it found itself in the child of a fork
	Guess    bool // the condition is one that a forced join blurred
	Moot     bool // its two sides have met again, with nothing to tell them apart
}

func (s *State) ExtendTrail(block ir.BlockID, taken bool) {
	s.space.Trail = append(s.space.Trail, TrailStep{Previous: s.Trail, Block: block, Taken: taken})
	s.Trail = TrailID(len(s.space.Trail) - 1)
}

// MixedPart returns an operand that a forced join blurred, or 0. A released pointer is not null, whatever was joined.
func (s *State) MixedPart(id term.ID) term.ID {
	switch t := s.terms.At(id); {
	case t.MixedAt != 0 && !s.IsEnded(id):
		return id
	case t.Kind >= term.Offset:
		return max(s.MixedPart(t.A), s.MixedPart(t.B))
	}
	return 0
}

// Unsure is a moment at which a path may have become one that the program never takes.
type Unsure struct {
	Tick int32 // 0 for never
	Why  doubt.ID
}

func later(x, y Unsure) Unsure {
	if y.Tick > x.Tick {
		return y
	}
	return x
}

func earlier(x, y Unsure) Unsure {
	if y.Tick < x.Tick {
		return y
	}
	return x
}

// Doubt makes the path unsure from that tick on, unless the doubt is off.
func (s *State) Doubt(why doubt.ID, tick int32) {
	if s.space.Doubts.On(why) {
		s.unsure = Unsure{tick, why}
	}
}

// FailUnseen notes a call that has failed, which the path does not know until it tests the result.
func (s *State) FailUnseen(result term.ID) {
	s.unsure = s.LatestDoubt()
	s.Untested, s.untestedAt = result, s.terms.Tick+1
}

// LatestDoubt returns the last moment at which the path became unsure.
func (s *State) LatestDoubt() Unsure {
	if s.Untested != 0 && s.space.Doubts.On(doubt.CUntestedFailure) {
		return later(s.unsure, Unsure{s.untestedAt, doubt.CUntestedFailure})
	}
	return s.unsure
}

// IsSure reports whether the path is under no doubt.
func (s *State) IsSure() bool { return s.LatestDoubt().Tick == 0 && !s.Baseless }

// KnowsItFailed reports whether this is an error path, and one that the program can take.
func (s *State) KnowsItFailed() bool { return s.Failure != 0 && s.IsSure() }

// noteMoot is for two paths that are joined without loss: the branch at which they parted decides nothing.
func (sp *Space) noteMoot(x, y TrailID) {
	const longestArms = 8
	parting := TrailID(0)
	for range longestArms {
		switch {
		case x > y:
			parting, x = x, sp.Trail[x].Previous
		case y > x:
			y = sp.Trail[y].Previous
		}
	}
	if x == y && parting != 0 {
		sp.Trail[parting].Moot = true
	}
}
