package rules

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
)

var (
	// definition matches from "define" to the end of the directive.
	definition = regexp.MustCompile(`^define[ \t]+(\w+)(?:[^\\\r\n]|\\\r\n|\\[\s\S])*`)
	identifier = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// maxMacrosSearched bounds the search from a macro's use to the definition that holds a call.
const maxMacrosSearched = 12

// macroDefinitions returns a step at the definition of the macro whose body makes the frame's call.
// The IR keeps only where a macro is used, so the definition is found again in the text.
func (r *reporter) macroDefinitions(f frame) []finding.Step {
	if !f.Macro || f.Callee == 0 {
		return nil
	}
	units := r.Program.Visible(f.function.Unit)
	names := identifier.FindAllString(r.text(f.Span), 1)
	for searched := 0; len(names) > 0 && searched < maxMacrosSearched; names = names[1:] {
		span, found := r.findMacro(units, names[0])
		if !found {
			continue
		}
		searched++
		body := identifier.FindAllString(r.text(span), -1)[1:]
		if slices.Contains(body, f.Callee.String()) {
			span.End = span.Start + uint32(len(names[0]))
			return []finding.Step{r.step(span, code(names[0])+" makes that call")}
		}
		names = append(names, body...)
	}
	return nil
}

// findMacro returns the span from a macro's name to the end of its first definition in the units.
func (r *reporter) findMacro(units []*link.Unit, name string) (ir.Span, bool) {
	for _, unit := range units {
		if r.macros[unit.Path] == nil {
			r.macros[unit.Path] = r.macrosIn(unit.Path)
		}
		if span, found := r.macros[unit.Path][name]; found {
			return span, true
		}
	}
	return ir.Span{}, false
}

func (r *reporter) macrosIn(path ir.Name) map[string]ir.Span {
	macros := map[string]ir.Span{}
	file := r.file(ir.Span{File: path})
	for at := 0; file != nil; at++ {
		next := bytes.IndexByte(file.Text[at:], '#')
		if next < 0 {
			break
		}
		at += next
		directive := bytes.TrimLeft(file.Text[at+1:], " \t")
		if match := definition.FindSubmatchIndex(directive); match != nil {
			start := len(file.Text) - len(directive)
			if name := string(directive[match[2]:match[3]]); macros[name].File == 0 {
				macros[name] = ir.Span{File: path, Start: uint32(start + match[2]), End: uint32(start + match[1])}
			}
		}
	}
	return macros
}
