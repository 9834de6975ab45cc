package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// A logger or an assertion ends the program for some values of an argument. It can often seem to return all the same,
// as a setting that never takes that value may be in the way.

// mostFatalValues bounds the conditions that a summary keeps.
const mostFatalValues = 4

// noteStop is for a path that ends the program. It keeps the test of an argument that has led there, if nothing has failed and no data had a say.
func (fr *frame) noteStop(s *state.State) {
	for id := s.Trail; id != 0 && s.Failure == 0; id = fr.space.Trail[id].Previous {
		step := &fr.space.Trail[id]
		if !fr.terms.Is(step.Tested, term.OfParam) || !fr.graph.Decides(step.Block, step.Taken, fr.current) {
			continue
		}
		fr.addFatal(state.Fact{Term: step.Tested, Values: s.ValuesOf(step.Tested)})
		return
	}
}

func (fr *frame) addFatal(request state.Fact) {
	argument := fr.terms.At(request.Term)
	if argument.Op == ir.OpAnd {
		argument = fr.terms.At(argument.A)
	}
	if argument.Kind == term.Param && link.IsNumber(fr.code.Expand(fr.code.Function.Params[argument.Value])) && request.Values != term.AnyValue &&
		len(fr.fatal) < mostFatalValues && !slices.Contains(fr.fatal, request) {
		fr.fatal = append(fr.fatal, request)
	}
}

// mayEndProgram reports whether a call that can return is likely not to.
func (ca *caller) mayEndProgram(s *state.State, c *call, callee *summary.Summary) bool {
	if callee == nil {
		// So may a reporter of the project's own whose body is out of reach, where a macro both tests and calls it, as an assertion does.
		return c.mayLeave || (c.symbol.Function != nil || c.symbol.Ambiguous) && ca.endsArm(c) && ca.spansLastTest(s, c)
	}
	return callee.MayLeave || callee.CanStop && (c.mayLeave || ca.logsAfterRelease(s, c)) || ca.asksToStop(s, c, callee)
}

// asksToStop reports whether a call passes a constant for which its callee may end the program, and is the last thing that its arm does.
func (ca *caller) asksToStop(s *state.State, c *call, callee *summary.Summary) bool {
	if len(callee.Fatal) == 0 {
		return false
	}
	in := ca.applier.translator.instantiate(c.symbol.Function, callee, c)
	for _, guard := range callee.Fatal {
		request := state.Fact{Term: ca.applier.translator.translate(s, in, guard.Term), Values: guard.Values}
		if ca.terms.KindOf(request.Term) != term.Const {
			ca.addFatal(request)
		} else if s.Judge(request) == state.Holds {
			return ca.endsArm(c)
		}
	}
	return false
}

// spansLastTest reports whether one use of a macro has both the call and the branch before it.
func (fr *frame) spansLastTest(s *state.State, c *call) bool {
	call, test := fr.code.Expr(c.id).Span, fr.code.Expr(fr.graph.Body.Blocks[fr.space.Trail[s.Trail].Block].Value).Span
	return call.Start <= test.Start && test.End <= call.End
}

func (fr *frame) endsArm(c *call) bool {
	statements := fr.graph.Statements(fr.current)
	return len(statements) > 0 && statements[len(statements)-1] == c.id && fr.graph.Body.Blocks[fr.current].Exit == ir.Jump
}

// logsAfterRelease reports whether an arm that has released something ends with a message at a fixed level, which may be a fatal one.
func (ca *caller) logsAfterRelease(s *state.State, c *call) bool {
	return len(c.args) > 1 && c.symbol.Function.Variadic && ca.terms.KindOf(c.values[0]) == term.Const && ca.endsArm(c) &&
		slices.ContainsFunc(s.Marks, func(m state.Mark) bool { return m.Grounds() && m.Trail == s.Trail })
}
