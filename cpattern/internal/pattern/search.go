package pattern

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// Sources gives the place and the text of code.
type Sources interface {
	Locate(ir.Span) finding.Location
	// Around returns the text of a span's file before the span, and from its start on. Both are nil if it cannot be read.
	Around(ir.Span) (before, from []byte)
}

// Search returns a finding for each match in the wanted files. It is no part of the analysis, so a change to a pattern leaves that cached.
func Search(patterns []*Pattern, program *link.Program, sources Sources, wanted func(file ir.Name) bool) (findings []finding.Finding) {
	var scope link.Scope
	for _, function := range program.Functions {
		if !slices.ContainsFunc(patterns, func(p *Pattern) bool {
			return slices.ContainsFunc(p.forms, func(f *form) bool { return f.mayOccurIn(function.Function) })
		}) || !wanted(function.Span.File) {
			continue
		}
		body := function.Load()
		scope.Enter(program, function, body)
		for _, p := range patterns {
			for _, f := range p.forms {
				if f.mayOccurIn(function.Function) && !p.excepts(function.Name.String()) {
					o := occurrences{matcher: matcher{Scope: &scope, pattern: p, form: f, bound: make([]ir.ExprID, len(p.variables))}, sources: sources}
					findings = append(findings, o.in(body)...)
				}
			}
		}
	}
	return findings
}

func (p *Pattern) excepts(name string) bool {
	return slices.ContainsFunc(p.ExceptIn, func(allowed string) bool {
		matches, _ := path.Match(allowed, name) // the model has been validated
		return matches
	})
}

// occurrences finds one form in one function.
type occurrences struct {
	matcher
	sources  Sources
	findings []finding.Finding
}

func (o *occurrences) in(body *ir.Body) []finding.Finding {
	if len(o.form.Statements) != 1 || o.form.returned != 0 {
		for _, block := range body.Blocks {
			o.inBlock(body.Statements[block.First:block.End], block)
		}
		return o.findings
	}
	want := o.form.first()
	for id, e := range body.Exprs {
		if clear(o.bound); id > 0 && e.Op != ir.OpCast && e.Flags&ir.Implicit == 0 && o.same(want, ir.ExprID(id)) {
			o.report(e.Span, e.Flags)
		}
	}
	// A condition has lost its leading !, which only the text still shows.
	for _, block := range body.Blocks {
		if top := o.form.uncast(want); top.Op == ir.OpNot && block.Exit == ir.Branch && block.Value != 0 {
			before, _ := o.sources.Around(o.Expr(block.Value).Span)
			if clear(o.bound); bytes.HasSuffix(bytes.TrimRight(before, " \t\r\n("), []byte("!")) && o.same(top.X, block.Value) {
				o.report(o.Expr(block.Value).Span, o.Expr(block.Value).Flags)
			}
		}
	}
	return o.findings
}

// inBlock looks for the form's statements in a row, and for its return at their end.
func (o *occurrences) inBlock(statements []ir.ExprID, block ir.Block) {
	want := o.form.Statements
	for start := 0; start+len(want) <= len(statements); start++ {
		got := statements[start : start+len(want)]
		if clear(o.bound); !slices.EqualFunc(want, got, o.same) {
			continue
		}
		if o.form.returned != 0 && (start+len(want) < len(statements) || block.Exit != ir.Return || block.Value == 0 || !o.same(o.form.returned, block.Value)) {
			continue
		}
		if len(got) == 0 {
			o.report(block.Span, 0)
		} else {
			o.report(o.Expr(got[0]).Span, o.Expr(got[0]).Flags)
		}
	}
}

func (o *occurrences) text(span ir.Span) string {
	_, from := o.sources.Around(span)
	return strings.Join(strings.Fields(string(from[:min(len(from), int(span.End-span.Start))])), " ")
}

func (o *occurrences) report(span ir.Span, flags ir.Flags) {
	if macro := identifier.FindString(o.text(span)); span.File == 0 || flags&ir.FromMacro != 0 && o.pattern.excepts(macro) {
		return
	}
	message := model.PatternVariable.ReplaceAllStringFunc(o.pattern.Message, func(variable string) string {
		bound := o.bound[slices.Index(o.pattern.variables, variable[1:])]
		if e := o.Expr(bound); e.Op == ir.OpDeclare {
			return o.Locals[e.X].Name.String()
		} else if e.Flags&ir.FromMacro == 0 || e.Span != span {
			return cmp.Or(o.text(e.Span), variable)
		}
		return ir.Spell(o.Code, o.Locals, bound) // a macro's body wrote it
	})
	o.findings = append(o.findings, finding.Finding{
		Rule: rules.PatternPrefix + o.pattern.ID, Location: o.sources.Locate(span), Function: o.Function.Name.String(),
		Message: cmp.Or(strings.Join(strings.Fields(message), " "), "this matches `"+strings.Join(strings.Fields(o.pattern.Match), " ")+"`"),
	})
}
