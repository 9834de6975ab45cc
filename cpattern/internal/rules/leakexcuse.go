package rules

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// These read from the source what the expansion of macros has lost.

var callOfOne = regexp.MustCompile(`(\w+) ?\(&?([^(),]+)\)`)

// spellsRelease reports whether the function's text releases what none of its paths does. That is
// then a macro which does nothing in the definition that was taken, or code of another build.
func (r *reporter) spellsRelease(function *link.Function, l *evidence.Leak) bool {
	return slices.ContainsFunc(callOfOne.FindAllStringSubmatch(r.text(function.Extent), -1), func(call []string) bool {
		return call[2] == r.text(l.Acquired.Subject) && names.CDeedsIn(call[1]).Has(names.DeedReleases)
	})
}

var macroWord = regexp.MustCompile(`\w*_\w*`)

// mayBeScoped reports whether a variable is declared with a macro, perhaps of an absent header, that releases it at the end of its scope.
func (r *reporter) mayBeScoped(variable ir.Span) bool {
	before, from := r.Around(variable)
	if from == nil {
		return false
	}
	after, _, _ := bytes.Cut(from[variable.End-variable.Start:], []byte(";"))
	after, _, _ = bytes.Cut(after, []byte("="))
	declaration := string(before[bytes.LastIndexAny(before, ";{}\n")+1:]) + " " + string(after)
	return slices.ContainsFunc(macroWord.FindAllString(declaration, -1), names.IsCScopedCleanup)
}

// endsTest reports whether a test leaves it behind for any reason but a failure of the system that it deals with by itself.
// Otherwise the test is over, or has found the code under test to be wrong.
func (r *reporter) endsTest(function *link.Function, l *evidence.Leak) bool {
	isTest := layout.IsTest(function.Unit.Name) || names.IsCTest(function.Unit.Name) || names.IsCTest(function.Name.String())
	return isTest && (!l.OutsideFailure || l.Never || r.returnsByMacro(l) || slices.ContainsFunc(l.Steps, func(step trace.Step) bool {
		return step.Label != 0 && !strings.HasPrefix(r.text(step.Span), "goto")
	}))
}

func (r *reporter) returnsByMacro(l *evidence.Leak) bool {
	return !strings.HasPrefix(r.text(l.Return), "return")
}

// breaksAssertion reports whether the return is that of an assertion macro, or of one which checks what callers must see to.
func (r *reporter) breaksAssertion(l *evidence.Leak) bool {
	macro := leadingWord.FindString(r.text(l.Return))
	return names.IsCAssertion(macro) || l.TestsEntry && names.ChecksCPrecondition(macro)
}

var leadingWord = regexp.MustCompile(`^\w+`)
