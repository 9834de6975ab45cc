package teach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/names"
)

// mostUnknowns is how many of each kind are named.
const mostUnknowns = 8

// releaseWeight ranks a release that goes unseen above a call that only blurs its arguments.
const releaseWeight = 8

type unknown struct {
	finding.Unknown
	lastCaller *link.Function
}

// Unknowns returns, of each kind, the callees that are given the most pointers with no telling what they do to them.
func Unknowns(program *link.Program) []finding.Unknown {
	var all []finding.Unknown
	for _, u := range takeCensus(program).unknowns {
		all = append(all, u.Unknown)
	}
	weight := func(u finding.Unknown) int {
		if u.Release {
			return releaseWeight * u.Callers
		}
		return u.Callers
	}
	slices.SortFunc(all, func(a, b finding.Unknown) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), weight(b)-weight(a), b.Calls-a.Calls, strings.Compare(a.Name, b.Name))
	})
	named := map[string]int{}
	return slices.DeleteFunc(all, func(u finding.Unknown) bool {
		named[u.Kind]++
		return named[u.Kind] > mostUnknowns
	})
}

func (c *census) noteUnknown(call *ir.Expr) {
	kind, name := c.unknownKind(call)
	if name == "" || !slices.ContainsFunc(c.Code.List(call), func(arg ir.ExprID) bool {
		return link.IsAddress(c.TypeOf(arg)) && c.Expr(c.Uncast(arg)).Op != ir.OpString
	}) {
		return
	}
	key := ir.Hash(kind + name)
	if c.unknowns[key] == nil {
		verb := name[strings.LastIndexByte(name, '.')+1:]
		c.unknowns[key] = &unknown{Unknown: finding.Unknown{Kind: kind, Name: name, Release: names.CHintsIn(verb).Has(names.HintDestructor)}}
	}
	u := c.unknowns[key]
	if u.Calls++; u.lastCaller != c.Function {
		u.Callers, u.lastCaller = u.Callers+1, c.Function
	}
}

// unknownKind returns no name for a callee that is known, and for a pointer that only one function can name.
func (c *census) unknownKind(call *ir.Expr) (kind, name string) {
	callee := c.Callee(call)
	if symbol := c.Symbol(callee); symbol != nil && symbol.Kind != link.Variable {
		switch name = symbol.Name.String(); {
		case symbol.Function != nil || c.Program.ModelOf(symbol) != nil:
			return "", ""
		case names.IsMacroLike(name):
			return "macro", name
		}
		return "function", name
	}
	slot, ok := c.Slot(callee)
	switch {
	case !ok || c.ClassOf(callee).IsFollowed() || c.AllocatorRelease(call) != nil:
		return "", ""
	case slot.Record != 0:
		return "function pointer", slot.Record.String() + "." + slot.Name.String()
	}
	for c.Expr(callee).Op == ir.OpIndex {
		callee = c.Uncast(c.Expr(callee).X)
	}
	return "function pointer", c.Expr(callee).Name().String()
}
