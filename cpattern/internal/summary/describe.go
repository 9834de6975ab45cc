package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Names gives the source's names for what a summary knows by number.
type Names struct {
	Parameter func(index int) string
	Global    func(key ir.Name) string
	Function  func(key ir.Name) string
}

type describer struct {
	*Summary
	Names
	lines []string
}

// Describe returns the summary as indented lines of prose and C.
func (s *Summary) Describe(names Names) []string {
	d := &describer{Summary: s, Names: names}
	switch {
	case s.Unknown:
		return []string{"was not analyzed to the end; callers treat it as unknown code"}
	case len(s.Cases) == 0:
		d.add("never returns")
	}
	for _, n := range slices.Concat(s.Needs, s.GlobalNeeds) {
		verb := [...]string{life.Dereference: "dereferences", life.HandOver: "uses", life.Release: "can release", life.LockUse: "locks or waits on", life.Destruction: "can destroy"}[n.Kind]
		d.add("%s %s%s", verb, d.term(n.Target), d.when(n.Guards))
	}
	for i := range 64 {
		if s.Extent.Size.Has(i) {
			d.add("takes %s as a size", d.Parameter(i))
		}
	}
	for i := range s.Cases {
		d.describeCase(&s.Cases[i])
	}
	return d.lines
}

func (d *describer) add(format string, args ...any) {
	d.lines = append(d.lines, fmt.Sprintf(format, args...))
}

func (d *describer) describeCase(k *Case) {
	heading := "returns"
	if k.Failure {
		heading = "fails and returns"
	}
	if k.Result != 0 {
		heading += " " + d.term(k.Result)
	} else if k.Values != term.AnyValue {
		heading += " a value " + describeValues(k.Values)
	}
	d.add("%s%s", heading, d.when(k.Guards))
	for _, e := range k.Effects {
		verb := [...]string{
			life.Released: "released", life.Destroyed: "destroyed", life.Dropped: "dropped a reference to", life.Orphaned: "orphaned", life.Refused: "failed to release",
			life.Retained: "added a reference to", life.Initialized: "initialized", life.Registered: "registered, to run at exit,",
		}[e.Status]
		if e.Certainty == life.Perhaps {
			verb = "perhaps " + verb
		}
		d.add("  having %s %s%s", verb, d.term(e.Target), d.when(e.Guards))
	}
	for _, store := range k.Stores {
		if place := d.Terms[store.Address]; place.Kind == term.Fill {
			d.add("  with all of %s set to %s", d.place(place.A), d.term(store.Value))
		} else {
			d.add("  with %s = %s", d.place(store.Address), d.term(store.Value))
		}
	}
}

func (d *describer) when(guards []Guard) string {
	var conditions []string
	for _, g := range guards {
		conditions = append(conditions, d.term(g.Term)+" "+describeValues(g.Values))
	}
	if len(conditions) == 0 {
		return ""
	}
	return " if " + strings.Join(conditions, " and ")
}

func describeValues(v term.ValueSet) string {
	switch {
	case v.Low == v.High:
		return fmt.Sprintf("== %d", v.Low)
	case v.Low == math.MinInt64 && v.High == math.MaxInt64:
		var missing []string
		for n := int64(term.FirstSmall); n <= term.LastSmall; n++ {
			if !v.Has(n) {
				missing = append(missing, fmt.Sprint(n))
			}
		}
		return "!= " + strings.Join(missing, ", ")
	case v.Low == math.MinInt64:
		return fmt.Sprintf("< %d", v.High+1)
	case v.High == math.MaxInt64:
		return fmt.Sprintf(">= %d", v.Low)
	}
	return fmt.Sprintf("in %d..%d", v.Low, v.High)
}

var operators = map[ir.Op]string{
	ir.OpNeg: "-", ir.OpCompl: "~", ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpDiv: "/", ir.OpMod: "%", ir.OpShl: "<<", ir.OpShr: ">>",
	ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^", ir.OpEq: "==", ir.OpLt: "<",
}

func (d *describer) term(id term.ID) string {
	switch t := &d.Terms[id]; t.Kind {
	case term.Const:
		return fmt.Sprint(t.Value)
	case term.Param:
		return d.Parameter(int(t.Value))
	case term.Function:
		return d.Function(ir.Name(t.Value))
	case term.String:
		return "a string"
	case term.Symbol:
		if t.Op == ir.OpSizeofType {
			return "sizeof(...)"
		}
		return ir.Name(t.Value).String()
	case term.Load:
		return d.place(t.A)
	case term.Global, term.Field, term.Element:
		return "&" + d.place(id)
	case term.Container:
		return fmt.Sprintf("container_of(%s, %s)", d.term(t.A), ir.Name(t.Value))
	case term.Applied:
		return fmt.Sprintf("%s, if %s does as argument %d", d.term(t.B), d.term(t.A), t.Value+1)
	case term.Offset:
		return fmt.Sprintf("(%s %+d)", d.term(t.A), t.Value)
	case term.Operation:
		if t.B == 0 {
			return operators[t.Op] + d.term(t.A)
		}
		return fmt.Sprintf("(%s %s %s)", d.term(t.A), operators[t.Op], d.term(t.B))
	default:
		switch {
		case t.Flags&term.Acquired != 0:
			return fmt.Sprintf("new%d", id)
		case t.Flags&term.Unset != 0:
			return "uninitialized"
		}
		return fmt.Sprintf("unknown%d", id)
	}
}

// place returns the C expression for what is at the address.
func (d *describer) place(address term.ID) string {
	switch t := &d.Terms[address]; t.Kind {
	case term.Global:
		return d.Global(ir.Name(t.Value))
	case term.Field:
		if base := d.term(t.A); base[0] != '&' {
			return base + "->" + ir.Name(t.Value).String()
		}
		return d.place(t.A) + "." + ir.Name(t.Value).String()
	case term.Element:
		return fmt.Sprintf("%s[%s]", strings.TrimPrefix(d.term(t.A), "&"), d.term(t.B))
	default:
		return "*" + d.term(address)
	}
}

// Spell returns the C expression for a term.
func (s *Summary) Spell(id term.ID, names Names) string {
	return (&describer{Summary: s, Names: names}).term(id)
}

// When returns " if" and the guards as C, or "" if there are none.
func (s *Summary) When(guards []Guard, names Names) string {
	return (&describer{Summary: s, Names: names}).when(guards)
}
