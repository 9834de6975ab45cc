package rules

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

func (r *reporter) reportRepeatedCleanup(s story, m evidence.Misuse) {
	subject, done := r.describeRelease(&s, m)
	releaser := s.cause.last()
	s.rule = rules.CCloseAfterFailedInit
	verb := "uses it"
	if m.Kind == evidence.ReleasedTwice {
		verb = "releases it again"
	}
	s.message = fmt.Sprintf("%s is %s in %s, and later cleanup %s", subject, done, nameOf(releaser.function), verb)
	if failed, _, found := s.cause.failure(); found {
		s.message = fmt.Sprintf("%s is %s on a failure in %s, and the cleanup that follows %s", subject, done, nameOf(failed.function), verb)
	}
	s.advice = fmt.Sprintf("Let one side own the cleanup: reset %s once it is %s, or do not release it there.", subject, done)
	d := r.tell(s)
	if m.NullSafe && m.Resource != life.Descriptor && m.Resource != life.Lock && !releaser.Forwarded {
		d.findFix = func() *finding.Fix { return r.clearAfter(s, true) }
	}
}

func (r *reporter) reportShared(s story, m evidence.Misuse) {
	subject, done := r.describeRelease(&s, m)
	s.rule = rules.CCloseAfterFailedInit
	s.message = fmt.Sprintf("%s is %s along with a failed copy, which still shares it with the original", subject, done)
	s.atUse = "the function returns, and the original still points to it"
	s.advice = "Right after the record is copied, clear each pointer that the copy does not own yet."
	r.tell(s)
}

func (r *reporter) reportNeverAcquired(s story, m evidence.Misuse) {
	subject, done := r.subject(m.Resource, s.use, s.cause), pastTense(m.Resource)
	s.rule = rules.CCloseAfterFailedInit
	s.atUse = fmt.Sprintf("%s is %s%s", subject, done, by(s.use.last()))
	inner := subject
	if !s.inCallee {
		subject = r.callersSubject(subject, s.use)
	}
	switch m.Kind {
	case evidence.ReleasedUnset:
		s.message = fmt.Sprintf("%s is %s on an error path that has not set it", subject, done)
		s.atCause = "this leaves it uninitialized"
		s.advice = fmt.Sprintf("Give %s a value that means \"none\" before the first failure, or jump to a label past this cleanup.", subject)
	case evidence.ReleasedNull:
		s.doubts.AddIf(doubt.COwnLibrary, r.implementationAcceptsNull(s.use.last()))
		s.message = fmt.Sprintf("%s is null on this error path, and its cleanup does not accept null", subject)
		s.atCause = "it becomes null here"
		s.atUse = fmt.Sprintf("%s is used%s while it is null", inner, by(s.use.last()))
		s.advice = "Skip the cleanup of what was not created: test for null, or jump to a label past it."
	case evidence.ReleasedErrorCode:
		s.message = fmt.Sprintf("%s holds an error code on this error path, and its cleanup takes it for an object", subject)
		s.atCause = "this returns an error code in place of a pointer"
		s.atUse = fmt.Sprintf("%s is used%s", inner, by(s.use.last()))
		s.advice = fmt.Sprintf("Set %s to null when its creation fails, or skip its cleanup.", subject)
	case evidence.ClosedZero:
		s.message = fmt.Sprintf("%s was never opened on this error path, so descriptor 0 is closed", subject)
		s.atCause = "it is zeroed here, and 0 is a valid descriptor"
		s.advice = fmt.Sprintf("Set %s to -1 before the first failure.", subject)
	default:
		s.message = fmt.Sprintf("%s is destroyed on an error path that has not initialized it", subject)
		s.atCause = "the path skips its initialization here"
		s.advice = "Jump to a label past this cleanup from failures that come before the initialization."
	}
	r.tell(s).cause = s.use[0].Span
}

// implementationAcceptsNull reports whether the project has its own body for a modelled release, which starts by testing what it releases.
func (r *reporter) implementationAcceptsNull(release frame) bool {
	m := r.Program.ModelNamed(release.Callee)
	if m == nil {
		return false
	}
	own := r.Program.Implementation(release.function.Unit, release.Callee)
	return own != nil && cfg.StartsByTesting(own.Load(), max(m.Releases.Index(), m.Destroys.Index()))
}

// reportDanglings joins an init that fails with a slot released but set, and a destructor that trusts
// the slot. No caller in the tree need join them, but none may be seen to deal with the slot either.
func (r *reporter) reportDanglings() {
	cleanups, settled := map[link.Slot][]cleanup{}, map[trace.Ref]bool{}
	gated := map[ir.Name]bool{}
	for _, function := range r.Notable {
		outcome := r.Notes(function)
		for _, key := range outcome.Gated {
			gated[key] = true
		}
		for _, c := range outcome.Cleanups {
			cleanups[c.Slot] = append(cleanups[c.Slot], cleanup{function, c})
		}
		for _, ref := range outcome.Settled {
			for ; ref.Function != 0 && !settled[ref]; ref = r.frame(ref).Inner {
				settled[ref] = true
			}
		}
	}
	for _, function := range r.Notable {
		danglings := r.Notes(function).Danglings
		for _, d := range danglings {
			isSurer := func(other evidence.SlotPlace) bool { return d.Stale && !other.Stale && other.Slot == d.Slot }
			if gated[function.Key] || slices.ContainsFunc(danglings, isSurer) || cleanups[d.Slot] == nil {
				continue
			}
			cause := r.followPlace(function, d.Place)
			if slices.ContainsFunc(cause, func(f frame) bool { return settled[f.ref] }) {
				continue
			}
			if c, found := r.chooseCleanup(function, d, cleanups[d.Slot]); found && !r.onlyUndoes(c.function, cause) {
				d.Doubts.AddIf(doubt.CGuardedCleanup, waitsOnOtherField(function, d, c))
				d.Doubts.AddIf(doubt.CSetOnSuccess, r.waitsOnSuccess(function, d, cause, c))
				d.Doubts.AddIf(doubt.CPairedHooks, !function.Called && !c.function.Called && names.IsRunOnlyAfter(c.function.Name.String(), function.Name.String()))
				elsewhere := c.function.Unit != function.Unit
				d.Doubts.AddIf(doubt.CCleanupElsewhere, elsewhere && !names.IsCTeardown(c.function.Name.String()))
				use := r.followPlace(c.function, c.Place)
				d.Doubts.AddIf(doubt.CSharedSlot, elsewhere && (isShared(cleanups[d.Slot]) || r.isUntyped(function.Unit, d.Slot) && use.last().Callee != cause.last().Callee))
				r.reportDangling(function, d, use)
			}
		}
	}
}

// onlyUndoes reports whether the failure itself goes through the cleanup, which no other function calls or names.
func (r *reporter) onlyUndoes(cleanup *link.Function, cause chain) bool {
	at := slices.IndexFunc(cause, func(f frame) bool { return f.function == cleanup })
	if at <= 0 {
		return false
	}
	caller := cause[at-1].function
	named, called := countMentions(caller, cleanup)
	return named <= called && !slices.ContainsFunc(r.Program.Functions, func(other *link.Function) bool {
		return other != caller && slices.Contains(other.Callees, cleanup)
	})
}

// cleanup is a function's release of a slot.
type cleanup struct {
	function *link.Function
	evidence.SlotPlace
}

// chooseCleanup returns the release that is likeliest to follow the function: one in its file, a destructor, or the nearest.
func (r *reporter) chooseCleanup(function *link.Function, d evidence.SlotPlace, all []cleanup) (best cleanup, found bool) {
	const maxCloseness = 1 << 10
	bestScore := -1
	for _, c := range all {
		if c.Untested && !d.Replaced && (c.function.Unit != function.Unit || names.BuildsCObject(function.Name.String())) || c.function == function || c.function.Foreign != function.Foreign && c.function.Conditional || !r.LinkUnits.Together(c.function.Unit, function.Unit) ||
			hasOwnVersion(function.Unit, c.function) || callsByName(function, c.function) || d.Replaced && slices.Contains(c.function.Callees, function) {
			continue
		}
		// Only its name tells what a hook is run for.
		if !function.Called && !c.function.Called && c.function.Static && !names.IsCTeardown(c.function.Name.String()) && !names.MentionsCRelease(c.function.Name.String()) {
			continue
		}
		if d.Stale && (c.function.Unit != function.Unit || !names.CHintsIn(c.function.Name.String()).Has(names.HintFinal)) {
			continue
		}
		score := layout.Closeness(function.Unit.Name, c.function.Unit.Name)
		if names.IsCTeardown(c.function.Name.String()) {
			score += maxCloseness
		}
		if c.function.Unit == function.Unit {
			score += 2 * maxCloseness
		}
		if score > bestScore {
			best, bestScore = c, score
		}
	}
	return best, bestScore >= 0
}

// callsByName is false for a function that only installs the other, as an init does its destructor.
func callsByName(function, callee *link.Function) bool {
	if !slices.Contains(function.Callees, callee) {
		return false
	}
	named, called := countMentions(function, callee)
	return named == 0 || called > 0
}

// countMentions returns how often the function names the other, and how many of those are calls.
func countMentions(function, other *link.Function) (named, called int) {
	body := function.Load()
	isOther := func(e ir.Expr) bool { return e.Op == ir.OpSymbol && e.Name() == other.Name }
	for _, e := range body.Exprs {
		if isOther(e) {
			named++
		} else if e.Op == ir.OpCall && isOther(body.Exprs[e.X]) {
			called++
		}
	}
	return named, called
}

// maxOwners is how many files may release a slot before it looks like a framework's slot for the data of any plug-in.
const maxOwners = 3

// isShared reports whether the slot is such a one. Another file's cleanup is then for another plug-in.
func isShared(cleanups []cleanup) bool {
	owners := map[*link.Unit]bool{}
	for _, c := range cleanups {
		owners[c.function.Unit] = true
	}
	return len(owners) > maxOwners
}

// isUntyped reports whether the slot is a pointer to void, in which each user of the record keeps something of its own.
func (r *reporter) isUntyped(unit *link.Unit, slot link.Slot) bool {
	record := r.Program.Record(unit, ir.Type{Kind: ir.Struct, Base: slot.Record})
	return record != nil && slices.ContainsFunc(record.Fields, func(f ir.Field) bool { return f.Name == slot.Name && f.Type.Kind == ir.Void })
}

func (r *reporter) reportDangling(function *link.Function, d evidence.SlotPlace, use chain) {
	s := story{rule: rules.CCloseAfterFailedInit, cause: r.followPlace(function, d.Place), use: use, doubts: d.Doubts, errorPath: true}
	subject := r.subject(life.Handle, s.use, s.cause)
	ends, exitStep := "fails", " returns its failure"
	if d.Stale {
		ends, exitStep = "returns", " returns"
	}
	s.message = fmt.Sprintf("%s %s with %s released but still set, and %s releases it whenever it is set", nameOf(function), ends, subject, nameOf(use[0].function))
	s.atCause = fmt.Sprintf("%s is released%s", r.subject(life.Handle, s.cause, s.use), by(s.cause.last()))
	s.between = []finding.Step{r.step(r.Places(function)[d.Exit].Span, nameOf(function)+exitStep)}
	s.atUse = fmt.Sprintf("%s passes the test and is released again", subject)
	s.advice = fmt.Sprintf("Reset %s when %s releases it.", subject, nameOf(function))
	told := r.tell(s)
	told.cause = s.cause.last().Span
	if exit := r.Places(function)[d.Exit].Span; d.Replaced {
		told.calls = [2]ir.Span{exit, exit} // the fields that one return leaves dangling are one bug
	} else if len(s.cause) > 1 {
		told.calls = [2]ir.Span{s.cause[0].Span, s.cause[0].Span} // and so are those that one call does
	}
	// The cleanup is the same for every init that gets this wrong, so the finding goes where the fix does.
	told.Related = []finding.Step{r.step(s.use.last().Span, s.atUse)}
	told.joiner, told.Moved, told.Siblings, told.Causes = nil, nil, nil, nil
	told.Location, told.Function = r.Locate(s.cause.last().Span), s.cause.last().function.Name.String()
	if d.Resource != life.Descriptor {
		told.findFix = func() *finding.Fix { return r.clearAfter(s, false) }
	}
}

// hasOwnVersion reports whether the file defines a function of that name itself, as each back end of a library does.
func hasOwnVersion(unit *link.Unit, other *link.Function) bool {
	return other.Unit != unit && !other.Static && slices.ContainsFunc(unit.Functions, func(own *link.Function) bool { return own.Name == other.Name })
}
