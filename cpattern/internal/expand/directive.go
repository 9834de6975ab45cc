package expand

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// group is an open conditional in a file whose code is being expanded.
type group struct {
	opening     *index.Directive
	outside     *cond.Facts
	remaining   *cond.Facts // what holds when no arm so far is taken
	marked      bool        // an If has been output
	ifAt, armAt int         // in the output, the markers of the first arm and of this one
	exhausted   bool        // no later arm is to be read
}

// obey carries out the current file's next directive.
func (x *Expander) obey() {
	f := x.file
	d := &f.Directives[f.directive]
	f.position, f.directive = d.End, f.directive+1
	switch d.Kind {
	case index.If:
		if len(f.groups) == MaxConditionalNest {
			panic(refusal{fmt.Errorf("#if nested past the limit of %d", MaxConditionalNest)})
		}
		f.groups = append(f.groups, group{opening: d, outside: x.facts, remaining: x.facts})
		x.startArm(d)
	case index.Elif, index.Else:
		x.startArm(d)
	case index.Endif:
		x.closeGroup()
	case index.Error:
		if last := len(f.groups) - 1; last >= 0 && f.groups[last].marked {
			x.unit.Arms[x.out[f.groups[last].armAt].Index()].Fails = true
		}
	case index.Include:
		x.include(d, f.File, true, &inclusion{})
	default:
		x.apply(d, f.File)
	}
}

// apply carries out a #define or an #undef.
func (x *Expander) apply(d *index.Directive, in *index.File) {
	switch d.Kind {
	case index.Define:
		x.define(d.Tested, d.Macro, in)
	case index.Undef:
		if d.Tested != 0 {
			// After `#ifdef X` and `#undef X`, X is undefined either way.
			x.addDefinition(directive{name: d.Tested, facts: x.facts.Without(ir.Name(d.Tested.Digest()))})
		}
	}
}

func (x *Expander) startArm(d *index.Directive) {
	f := x.file
	g := &f.groups[len(f.groups)-1]
	// A macro's arguments cannot hold markers, so of a conditional there only one arm is read.
	inArguments := x.collecting > 0
	x.keepOnlyThisArm(g)
	if g.exhausted {
		f.skipArm(d)
		return
	}
	x.facts = g.remaining
	test := x.test(d, f.File)
	truth := x.facts.Eval(test)
	if truth == cond.No || inArguments && truth <= cond.MaybeNo {
		f.skipArm(d)
		return
	}
	g.exhausted = truth == cond.Yes || inArguments
	if truth != cond.Yes {
		x.facts, g.remaining = x.facts.Assume(test, true), x.facts.Assume(test, false)
	}
	if g.marked || !g.exhausted {
		if g.armAt = len(x.out); !g.marked {
			g.ifAt = g.armAt
		}
		x.markArm(!g.marked, Arm{Test: test, Facts: x.facts})
		g.marked = true
	}
}

// keepOnlyThisArm gives up the other arms of a conditional, if one ends within a macro's arguments.
func (x *Expander) keepOnlyThisArm(g *group) {
	if x.collecting > 0 && g.marked {
		x.out = slices.Delete(x.out, g.ifAt, g.armAt+1)
		g.marked, g.exhausted = false, true
	}
}

func (x *Expander) markArm(first bool, arm Arm) {
	marker := lex.Token{Sym: lex.IndexSym(len(x.unit.Arms)), Traits: lex.Traits{Kind: lex.Else}}
	if first {
		marker.Kind = lex.If
	}
	x.unit.Arms = append(x.unit.Arms, arm)
	x.out = append(x.out, marker)
}

func (f *frame) skipArm(d *index.Directive) {
	f.skipped = append(f.skipped, d)
	f.directive, f.position = int(d.Next), int32(len(f.Tokens))
	if f.directive < len(f.Directives) {
		f.position = f.Directives[f.directive].First
	}
}

// closeGroup ends the innermost conditional. A marked one always has an arm for "none of the others".
func (x *Expander) closeGroup() {
	f := x.file
	g := f.groups[len(f.groups)-1]
	if x.keepOnlyThisArm(&g); g.marked {
		if !g.exhausted {
			x.markArm(false, Arm{Test: cond.True, Facts: g.remaining, Implied: true})
		}
		x.out = append(x.out, lex.Token{Traits: lex.Traits{Kind: lex.EndIf}})
	}
	x.facts, f.groups = g.outside, f.groups[:len(f.groups)-1]
}
