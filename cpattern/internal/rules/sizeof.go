package rules

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

func (r *reporter) reportSize(function *link.Function, m sizes.Mistake) {
	f := finding.Finding{Rule: rules.CSizeofMismatch, Location: r.Locate(m.Call), Function: function.Name.String()}
	callee, buffer, measured, expected := code(m.Callee.String()), r.text(m.Buffer), code(m.Measured), code(m.Expected)
	f.Advice = fmt.Sprintf("Measure what the buffer holds: %s.", code("sizeof(*"+buffer+")"))
	switch m.Kind {
	case sizes.OfPointer:
		f.Message = fmt.Sprintf("%s is given the size of a pointer, not of what %s points to", callee, code(buffer))
		if m.Operand.File != 0 {
			f.Fix = r.dereference("Take the size of the object", r.judge().PointerSize(function, m, r.Outcome(function).Mistakes))
		}
		if f.Fix == nil {
			f.Advice = fmt.Sprintf("Pass the size of all that %s points to: for an array, the count times the size of one element.", code(buffer))
		}
	case sizes.PointerAsLength:
		f.Message = fmt.Sprintf("%s is the size of a pointer, not of the %s that it points to", code(r.text(m.Size)), expected)
	case sizes.OfPointee:
		f.Message = fmt.Sprintf("%s is given the size of %s, but %s holds pointers of type %s", callee, measured, code(buffer), expected)
		if !m.Allocation {
			f.Message = fmt.Sprintf("%s is given the size of %s, but %s is the address of a pointer", callee, measured, code(buffer))
			f.Advice = "Pass the pointer itself, not its address."
		}
	case sizes.OfOneElement:
		f.Message = fmt.Sprintf("%s is given the size of one element of the array %s", callee, code(buffer))
		f.Advice = fmt.Sprintf("Measure the whole array: %s.", code("sizeof("+buffer+")"))
	case sizes.OfOtherPointer:
		f.Message = fmt.Sprintf("%s is given %s, the size of a pointer, as the limit for the array %s", callee, code(r.text(m.Size)), code(buffer))
		f.Advice = fmt.Sprintf("Measure the array: %s.", code("sizeof("+buffer+")"))
	case sizes.PastTheEnd:
		f.Message = fmt.Sprintf("%s is given %s, by %s, but %s has %s", callee, m.Measured, code(r.text(m.Size)), code(buffer), m.Expected)
		f.Advice = "Measure this buffer. To copy between two of different sizes, take the smaller."
	case sizes.IntoPointer:
		f.Message = fmt.Sprintf("%s overwrites the pointer at %s, not the object that it was set to point to", callee, code(buffer))
		f.Advice = "Pass the pointer itself, and the size of what it points to."
	default:
		f.Message = fmt.Sprintf("%s is given the size of %s, but %s points to %s", callee, measured, code(buffer), expected)
	}
	if m.Size.File != m.Call.File || m.Size.Start < m.Call.Start || m.Size.End > m.Call.End {
		f.Related = []finding.Step{r.step(m.Size, "the size is taken here")}
	}
	r.add(draft{Finding: f, cause: m.Call, opener: function}, m.Doubts)
}

// reportWipe is for a memset that clears a pointer which is needed afterwards.
func (r *reporter) reportWipe(s story) {
	wipe := s.cause.last()
	target := r.text(wipe.Subject)
	f := finding.Finding{
		Rule: rules.CSizeofMismatch, Location: r.Locate(wipe.Span), Function: wipe.function.Name.String(),
		Message: fmt.Sprintf("%s clears the pointer that %s points to, not the object behind it", code(wipe.Callee.String()), code(target)),
		Advice:  "Clear the object: go one level further in both the target and the size.",
	}
	if use := s.use.last(); use.Span != wipe.Span {
		f.Related = []finding.Step{r.step(use.Span, "the null pointer is dereferenced here")}
		f.Trace = append([]finding.Step{r.step(wipe.Span, "the pointer becomes null")}, r.descend(s.use, "the null pointer is dereferenced")...)
	}
	if f.Fix = r.dereference("Clear the object instead of the pointer", r.judge().WipedPointer(wipe.function, wipe.Span)); f.Fix != nil {
		f.Advice = fmt.Sprintf("Clear the object: pass %s and %s.", code("*"+target), code("sizeof(**"+target+")"))
	}
	r.add(draft{Finding: f, cause: wipe.Span}, doubt.Set{}) // the call is wrong whichever path shows it
}
