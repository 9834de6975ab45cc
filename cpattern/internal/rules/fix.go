package rules

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/remedy"
	"github.com/teardownlint/teardown/internal/finding"
)

func (r *reporter) judge() *remedy.Judge {
	if r.remedies == nil {
		read := func(name ir.Name) []byte {
			if file := r.file(ir.Span{File: name}); file != nil {
				return file.Text
			}
			return nil
		}
		r.remedies = remedy.NewJudge(remedy.Project{Program: r.Program, Read: read})
	}
	return r.remedies
}

// dereference returns the fix that puts a `*` before each operand, or nil if there are none.
func (r *reporter) dereference(message string, operands []ir.Span) *finding.Fix {
	if len(operands) == 0 {
		return nil
	}
	fix := &finding.Fix{Message: message}
	for _, operand := range operands {
		operand.End = operand.Start
		fix.Edits = append(fix.Edits, finding.Edit{Location: r.Locate(operand), NewText: "*"})
	}
	return fix
}

// clearAfter sets a pointer to null on the line after its release, where that is sure to stop the cleanup.
// nullSafe says that the last call of the cleanup accepts null.
func (r *reporter) clearAfter(s story, nullSafe bool) *finding.Fix {
	release := s.cause.last()
	null := r.judge().Reset(remedy.Repeat{Release: s.cause.sites(), Cleanup: s.use.sites(), NullSafe: nullSafe})
	if null == "" {
		return nil
	}
	at, pointer := r.Locate(release.Span), r.text(release.Subject)
	indent := r.file(release.Span).Line(at.Line)[:at.Column-1]
	next := finding.Location{File: at.File, Line: at.EndLine + 1, Column: 1, EndLine: at.EndLine + 1, EndColumn: 1}
	return &finding.Fix{
		Message: fmt.Sprintf("Set %s to NULL after its release", code(pointer)),
		Edits:   []finding.Edit{{Location: next, NewText: fmt.Sprintf("%s%s = %s;\n", indent, pointer, null)}},
	}
}

func (c chain) sites() []remedy.Site {
	sites := make([]remedy.Site, len(c))
	for i, f := range c {
		sites[i] = remedy.Site{Function: f.function, Call: f.Span, Subject: f.Subject}
	}
	return sites
}
