package rules

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/rules"
)

// maxFailureDepth is how many functions a failure may pass through before one of them is likely to rule it out.
const maxFailureDepth = 4

// maxUseDepth is the same for an argument on its way to a use.
const maxUseDepth = 5

// maxCalls is how many calls may lead down to the cause and to the misuse, together.
const maxCalls = 3

// reportMisuse files a misuse under the most specific rule.
func (r *reporter) reportMisuse(function *link.Function, m evidence.Misuse) {
	s := story{
		cause: r.follow(frame{Place: m.Cause, function: function}), use: r.follow(frame{Place: m.Use, function: function}, m.Via...),
		before: r.branches(m.Before), between: r.branches(m.Steps), doubts: m.Doubts, inCallee: m.InCallee,
		blank: m.Kind >= evidence.ReleasedUnset, twice: m.Kind == evidence.ReleasedTwice, errorPath: m.ErrorPath,
	}
	s.doubts.AddIf(doubt.CDistantFailure, len(s.cause) > maxFailureDepth && s.cause[0].Exit.Function != 0)
	s.doubts.AddIf(doubt.CDistantUse, len(s.use) > maxUseDepth && len(m.Via) == 0)
	s.doubts.AddIf(doubt.CNoSuchCall, len(m.Arguments) > 0 && r.judge().NeverPassed(function, m.Arguments))
	_, _, calleeFailed := s.cause.failure()
	// A failure that releases what its caller cleans up too is a slip at any depth, and the steps of a shutdown have few conditions.
	s.doubts.AddIf(doubt.CDistantUse, len(s.cause)-1+len(s.use)-1 > maxCalls && (!calleeFailed || !m.Release) && (!m.Global || !r.exit[function]))
	switch {
	case m.Kind == evidence.PointerWiped:
		r.reportWipe(s)
	case m.Kind == evidence.FreedWhileClosing:
		r.reportStillClosing(s)
	case m.Kind == evidence.ReleasedShared:
		r.reportShared(s, m)
	case m.Kind == evidence.ParentReleased, m.Borrowed:
		r.reportParent(s, m.Resource, m.Release)
	case m.Kind >= evidence.ReleasedUnset:
		r.reportNeverAcquired(s, m)
	case m.Global && len(s.use) > 1 && !calleeFailed && (r.exit[function] || !m.ErrorPath && !m.Release):
		r.reportExitSequence(function, s, m)
	case m.Release && (calleeFailed || m.ErrorPath && len(s.cause)+len(s.use) > 2):
		r.reportRepeatedCleanup(s, m)
	default:
		r.reportReleased(s, m)
	}
}

// describeRelease words the two ends of a story about something released.
func (r *reporter) describeRelease(s *story, m evidence.Misuse) (subject, done string) {
	subject, done = r.subject(m.Resource, s.cause, s.use), pastTense(m.Resource)
	s.atCause = fmt.Sprintf("%s is %s%s", subject, done, by(s.cause.last()))
	used := r.subject(m.Resource, s.use, s.cause)
	// A callee's variable means nothing where the finding is.
	if len(s.cause) > 1 && isVariable(subject) && !m.Global && (len(s.use) == 1 || !isVariable(used)) {
		subject = used
	}
	subject = r.callersSubject(subject, s.cause, s.use)
	switch m.Kind {
	case evidence.ReleasedTwice:
		s.atUse = fmt.Sprintf("%s is %s again%s", used, done, by(s.use.last()))
	case evidence.LeftLinked:
		s.atUse = "the function returns with it still in the list"
	case evidence.UsedAfterClearing:
		s.atCause += ", and then set to null"
		s.atUse = fmt.Sprintf("%s is dereferenced%s", used, by(s.use.last()))
	default:
		s.atUse = fmt.Sprintf("%s is used%s", used, by(s.use.last()))
	}
	return subject, done
}

func (r *reporter) reportReleased(s story, m evidence.Misuse) {
	subject, done := r.describeRelease(&s, m)
	where := ""
	if len(s.cause) > 1 {
		where = " in " + nameOf(s.cause.last().function)
	}
	s.rule = rules.CUseAfterRelease
	s.advice = fmt.Sprintf("Release %s after its last use, or copy out what is needed first.", subject)
	switch m.Kind {
	case evidence.ReleasedTwice:
		s.rule = rules.CDoubleRelease
		s.message = fmt.Sprintf("%s is %s twice", subject, done)
		if where != "" {
			s.message += ", first" + where
		}
		s.advice = fmt.Sprintf("Remove one of the two releases, or reset %s after the first and test it before the second.", subject)
	case evidence.LeftLinked:
		s.message = fmt.Sprintf("%s is %s%s, but stays in the list that it was put in", subject, done, where)
		s.advice = fmt.Sprintf("Unlink %s before it is %s, or link it only after the last failure.", subject, done)
	case evidence.UsedAfterClearing:
		s.message = fmt.Sprintf("%s is dereferenced after it was %s%s and set to null", subject, done, where)
	default:
		s.message = fmt.Sprintf("%s is used after it was %s%s", subject, done, where)
	}
	r.tell(s)
}
