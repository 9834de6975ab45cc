package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/remedy"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// leaks returns the drafts of the preview rules: one for each return and rule. They are merged with no other rule's.
func (r *reporter) leaks() []*draft {
	if len(r.Preview) == 0 {
		return nil
	}
	customs := r.customs()
	own := &reporter{Input: r.Input, Sources: r.Sources, unbuilt: r.unbuilt, stretches: r.stretches, knownOptions: r.knownOptions}
	type place struct {
		at   ir.Span
		rule string
	}
	// What no path releases, or a turn of a loop leaves behind, is one fault, however many returns there are.
	first, once := map[place]int{}, map[place]int{}
	for _, function := range r.Notable {
		found := slices.Clone(r.Notes(function).Leaks)
		for i := range found {
			found[i].Doubts.AddIf(doubt.CDefensiveTest, r.breaksAssertion(&found[i]))
			found[i].Doubts.AddIf(doubt.CFailedTest, r.endsTest(function, &found[i]))
			found[i].Doubts.AddIf(doubt.CNoSuchCall, len(found[i].Arguments) > 0 && r.judge().NeverPassed(function, found[i].Arguments))
		}
		slices.SortStableFunc(found, func(x, y evidence.Leak) int {
			return cmp.Or(cmp.Compare(r.verdictOf(&x), r.verdictOf(&y)), cmp.Compare(y.Return.Start, x.Return.Start))
		})
		for i := range found {
			l, key := &found[i], place{found[i].Return, rules.CLeak}
			if l.Resource == life.Lock {
				key.rule = rules.CHeldLock
			}
			whole := place{l.Acquired.Span, key.rule}
			switch at, known := first[key]; {
			case !slices.Contains(r.Preview, key.rule), !r.Doubts.Shows(r.verdictOf(l)), !customs.bearOut(l), customs.isFromArena(function, l):
			case l.Never && r.spellsRelease(function, l), r.mayBeScoped(l.Variable):
			case (l.Never || l.EarlierTurn) && once[whole] != 0:
				d := &own.drafts[once[whole]-1]
				d.Related = append(d.Related, r.step(l.Return, "this return leaves it behind too"))
			case !known:
				first[key], once[whole] = len(own.drafts), len(own.drafts)+1
				own.add(r.draftLeak(function, l, key.rule), l.Doubts)
			case own.drafts[at].verdict == r.verdictOf(l):
				r.addLeak(&own.drafts[at], l)
			}
		}
	}
	if slices.Contains(r.Preview, rules.CLeak) {
		own.reportForgottenFields()
	}
	drafts := make([]*draft, len(own.drafts))
	for i := range drafts {
		drafts[i] = &own.drafts[i]
	}
	return drafts
}

func (r *reporter) verdictOf(l *evidence.Leak) doubt.Verdict {
	return doubt.Decide(l.Doubts, r.Doubts.Off)
}

// leaked returns how to speak of the resource.
func (r *reporter) leaked(l *evidence.Leak) string {
	acquired := chain{{Place: l.Acquired}}
	subject := r.subject(l.Resource, acquired)
	if l.Acquired.Subject.File == 0 && l.Acquired.Callee != 0 {
		subject += " from " + r.calledAs(l.Acquired.Span, l.Acquired.Callee)
	}
	return subject
}

var leadingName = regexp.MustCompile(`^\w+\(`)

// calledAs names a call as the source does, which may be by a macro.
func (r *reporter) calledAs(call ir.Span, callee ir.Name) string {
	if written := leadingName.FindString(r.text(call)); written != "" {
		return code(written[:len(written)-1])
	}
	return code(callee.String())
}

func (r *reporter) draftLeak(function *link.Function, l *evidence.Leak, rule string) draft {
	subject, acquired, released := r.leaked(l), "acquired", pastTense(l.Resource)
	message := fmt.Sprintf("%s is leaked: this return leaves it neither %s nor handed on", subject, released)
	switch {
	case l.Resource == life.Lock:
		acquired, released = "locked", "unlocked"
		message = fmt.Sprintf("%s is still held at this return, though other returns of %s release it", subject, nameOf(function))
	case l.Resized:
		acquired = "resized"
		message = fmt.Sprintf("%s is leaked: when %s fails, its result overwrites the only pointer to the old block", subject, code(l.Acquired.Callee.String()))
	case l.Never:
		message = fmt.Sprintf("%s is leaked: no path of %s releases it or hands it on", subject, nameOf(function))
	case l.EarlierTurn && l.Container.Span.File == 0:
		message = fmt.Sprintf("%s is leaked: a turn of the loop ends without releasing it, and so does the function", subject)
	case l.Container.Span.File != 0:
		message = fmt.Sprintf("%s is leaked: this path releases the object that holds it, but not it", subject)
	}
	start := r.step(l.Acquired.Span, fmt.Sprintf("%s is %s here", subject, acquired))
	d := draft{opener: function, joiner: function, Finding: finding.Finding{
		Rule: rule, Message: message, Location: r.Locate(l.Return), Function: function.Name.String(),
		Causes: []finding.Location{start.Location}, Related: []finding.Step{start}, Trace: append([]finding.Step{start}, r.branches(l.Steps)...),
		Advice: fmt.Sprintf("Release %s before this return.", subject),
	}}
	if n := len(l.Steps); n > 0 && l.Steps[n-1].Label != 0 && l.Steps[n-1].Span != l.Return {
		d.Related = append(d.Related, d.Trace[len(d.Trace)-1])
	}
	if l.Container.Span.File != 0 {
		d.Trace = append(d.Trace, r.step(l.Container.Span, "the object that holds it is released"))
	}
	d.Trace = append(d.Trace, r.step(l.Return, fmt.Sprintf("%s returns, and it has not been %s", r.writtenName(function), released)))
	switch {
	case l.Resized:
		d.Advice = "Keep the result in another variable until it is known not to be null."
	case l.Released.Span.File != 0:
		right := r.step(l.Released.Span, fmt.Sprintf("on another path it is %s here", released))
		d.Related = append(d.Related, right)
		d.Advice = fmt.Sprintf("Release it before this return, as line %d does.", right.Location.Line)
		d.Fix = r.releaseBefore(function, l)
		if l.Label != 0 {
			d.Advice = fmt.Sprintf("Release it before this return, or leave by way of %s, which does.", code(l.Label.String()))
		}
	}
	return d
}

// addLeak notes one more thing that the same return leaves behind.
func (r *reporter) addLeak(d *draft, l *evidence.Leak) {
	if start := r.step(l.Acquired.Span, r.leaked(l)+" is acquired here, and left behind too"); !slices.Contains(d.Causes, start.Location) {
		d.Causes, d.Related, d.Fix = append(d.Causes, start.Location), append(d.Related, start), nil
	}
}

// releaseBefore copies another path's release to the line before the return, where that is sure to be right.
func (r *reporter) releaseBefore(function *link.Function, l *evidence.Leak) *finding.Fix {
	if !l.Everywhere || !l.Released.Statement || l.Container.Span.File != 0 ||
		!r.judge().CanCopyRelease(remedy.Omission{Function: function, Acquisition: l.Acquired.Span, Release: l.Released.Span, Return: l.Return}) {
		return nil
	}
	at, release := r.Locate(l.Return), r.text(l.Released.Span)
	indent := r.file(l.Return).Line(at.Line)[:at.Column-1]
	line := finding.Location{File: at.File, Line: at.Line, Column: 1, EndLine: at.Line, EndColumn: 1}
	return &finding.Fix{
		Message: fmt.Sprintf("Add %s before the return", code(release)),
		Edits:   []finding.Edit{{Location: line, NewText: fmt.Sprintf("%s%s;\n", indent, release)}},
	}
}
