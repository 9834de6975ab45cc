package flow

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// The states at a function's exits are sorted into successes and failures, and fused into the few cases of its summary.

// withoutFatalFailures drops the nulls that an allocator returns only after calling something that is named as if it did not return.
func (a *Analyzer) withoutFatalFailures(exits []*state) []*state {
	if a.Expand(a.Function.Result).Outer() != ir.Pointer || !slices.ContainsFunc(exits, func(s *state) bool { return !s.mayHaveLeft }) {
		return exits
	}
	return slices.DeleteFunc(exits, func(s *state) bool { return s.mayHaveLeft && a.resultValues(s).isZero() })
}

func (a *Analyzer) resultValues(s *state) ValueSet {
	result := s.cell(a.resultAddress())
	switch {
	case result == 0:
		return anyValue
	case a.term(result).Kind == kindField:
		return nonzero
	}
	return a.valuesOf(s, result)
}

// failureValues works out how the function signals failure, from its type and from what it returns.
func (a *Analyzer) failureValues(exits []*state) ValueSet {
	result := a.Expand(a.Function.Result)
	if result.Outer() == ir.Pointer {
		return negative.union(zero)
	}
	if link.IsBool(result) || link.IsBool(a.Function.Result) {
		return zero
	}
	// Between 0 and 1, the failure is the one that is returned from error paths alone.
	zeroIsClean, oneIsClean, onlyTruth := false, false, true
	for _, s := range exits {
		values := a.resultValues(s)
		if values.High < 0 {
			return a.failuresAmongCodes(exits)
		}
		onlyTruth = onlyTruth && values.within(truthValue)
		zeroIsClean = zeroIsClean || values.has(0) && s.failure == 0
		oneIsClean = oneIsClean || values.has(1) && s.failure == 0
	}
	if onlyTruth && oneIsClean && !zeroIsClean || a.deliversOnlyIfNonzero(exits) {
		return zero
	}
	return nonzero
}

// deliversOnlyIfNonzero reports whether the function hands out a new handle, and never along with a result of 0.
func (a *Analyzer) deliversOnlyIfNonzero(exits []*state) bool {
	delivers := false
	for _, s := range exits {
		if slices.ContainsFunc(s.cells, func(c cell) bool {
			t := a.term(c.value)
			return a.term(c.address).Kind == kindParam && t.is(flagAcquired) && t.resource != Memory && s.mark(c.value) == nil && !a.isAbsent(s, c.value, t.resource)
		}) {
			if delivers = true; a.resultValues(s).has(0) {
				return false
			}
		}
	}
	return delivers
}

// assumeOutputs takes an out-parameter that a success sets to be set by every success, and
// one that only failures set, such as an error message, to be set by all of those.
func (a *Analyzer) assumeOutputs(exits []*state, failures ValueSet) {
	for i := range a.Function.Params {
		out := a.intern(Node{Kind: kindParam, Value: int64(i)})
		explains, delivers := false, false
		for _, s := range exits {
			value, failed := s.cell(out), a.resultValues(s).within(failures)
			explains = explains || failed && value != 0 && !a.isNull(value)
			delivers = delivers || !failed && (value != 0 || s.cell(a.term(out).fill) != 0)
		}
		for _, s := range exits {
			if failed := a.resultValues(s).within(failures); s.cell(out) == 0 && s.cell(a.term(out).fill) == 0 && (failed && explains && !delivers || !failed && delivers) {
				s.setCell(out, a.forgotten(out))
			}
		}
	}
}

// failuresAmongCodes is for a function that has negative failures: its positive results are not failures.
func (a *Analyzer) failuresAmongCodes(exits []*state) ValueSet {
	if slices.ContainsFunc(exits, func(s *state) bool { return a.resultValues(s).Low >= 0 && a.resultValues(s).High > 0 }) {
		return negative
	}
	return nonzero
}

// fuseExits leaves one state for each class of success, and one for each distinct failure.
func (a *Analyzer) fuseExits(exits []*state) []*state {
	if len(exits) < 2 {
		return exits
	}
	a.tick++
	failures := a.failureValues(exits)
	var failed, zeros, others []*state
	mixed := false
	for _, s := range exits {
		switch values := a.resultValues(s); {
		case values.within(failures):
			failed = append(failed, s)
		case values.isZero():
			zeros = append(zeros, s)
		default:
			mixed = mixed || values.has(0)
			others = append(others, s)
		}
	}
	if mixed {
		zeros, others = nil, append(others, zeros...)
	}
	view := outlook{leaving: true}
	failed = a.joinAll(failed, view, sameReleases, 0)
	if len(failed) > maxFailureCases {
		slices.SortStableFunc(failed, func(x, y *state) int { return cmp.Compare(a.countDanglings(y), a.countDanglings(x)) })
		failed = a.joinAll(failed, view, unalike, maxFailureCases-1)
	}
	return slices.Concat(a.joinAll(zeros, view, unalike, 0), a.joinAll(others, view, unalike, 0), failed)
}

func (a *Analyzer) countDanglings(s *state) int {
	count := 0
	for i := range s.marks {
		if m := &s.marks[i]; m.grounds() && a.holderOf(s, m.term) != 0 {
			count++
		}
	}
	return count
}

// fuseBlind joins all exits. A caller that ignores the result counts on success, so what success releases is released.
func (a *Analyzer) fuseBlind(exits []*state, failures ValueSet) *state {
	a.tick++
	var successes *state
	blind := a.clone(exits[0])
	for _, s := range exits[1:] {
		if successes == nil && a.resultValues(s).within(failures) {
			successes = a.clone(blind)
		}
		a.join(blind, a.clone(s))
	}
	if successes != nil {
		for _, m := range successes.marks {
			if joined := blind.mark(m.term); joined != nil && (joined.certainty == perhaps || joined.certainty == definite) && a.wasRefused(exits) {
				*joined = a.guardByFlags(successes, m)
			}
		}
		a.discard(successes)
	}
	return blind
}

// guardByFlags makes a release wait on the flags that the path both tested and set, as they keep it from being repeated.
func (a *Analyzer) guardByFlags(s *state, m mark) mark {
	first := int32(len(a.guards))
	for _, f := range s.facts {
		if t := a.term(f.term); m.certainty == definite && t.Kind == kindLoad && a.isGuard(f.term) && f.values.isZero() && s.cell(t.A) != 0 {
			a.guards = append(a.guards, f)
		}
	}
	if end := int32(len(a.guards)); end > first {
		m.certainty, m.guards = guarded, guardList{first, end}
	}
	return m
}

func (a *Analyzer) wasRefused(exits []*state) bool {
	return slices.ContainsFunc(exits, func(s *state) bool {
		return slices.ContainsFunc(s.marks, func(m mark) bool { return m.status == refused })
	})
}

// isDistinctive reports whether a caller learns more from the exit than its result.
func (a *Analyzer) isDistinctive(s *state) bool {
	return slices.ContainsFunc(s.marks, func(m mark) bool { return m.grounds() }) ||
		slices.ContainsFunc(s.facts, func(f fact) bool { return a.isCaseGuard(f.term) }) ||
		slices.ContainsFunc(s.cells, func(c cell) bool {
			return a.term(c.value).is(flagAcquired) || c.address != a.resultAddress() && a.isTelling(s, c)
		})
}
