package resultcache

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/sizes"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// The format needs no version: the binary's identity is part of every key.

func codeSummary(c *codec, s *summary.Summary) {
	flags(c, &s.Unknown, &s.MayLeave, &s.CanStop, &s.Decrements, &s.Extent.Result)
	numbers(c, &s.Extent.Buffers, &s.Extent.Size)
	list(c, &s.Terms, codeTerm)
	list(c, &s.Fatal, codeGuard)
	list(c, &s.Cases, codeCase)
	list(c, &s.Blind, codeCase)
	list(c, &s.Needs, codeNeed)
	list(c, &s.Sequels, func(c *codec, s *summary.Sequel) {
		codeNeed(c, &s.Need)
		list(c, &s.After, codeEffect)
	})
	list(c, &s.GlobalNeeds, codeNeed)
	list(c, &s.Links, codeLink)
	for i := range s.Reads {
		number(c, &s.Reads[i])
	}
	list(c, &s.Writes, name)
	list(c, &s.Writers, name)
	codeCustody(c, &s.Custody)
}

// codeTerm leaves out the fields that are seldom set, as terms are most of a result.
func codeTerm(c *codec, t *summary.Term) {
	const isRare = 1
	head := int(t.Kind) << 1
	if t.Op != 0 || t.B != 0 || t.Resource != 0 {
		head |= isRare
	}
	if number(c, &head); c.reading {
		t.Kind = term.Kind(head >> 1)
	}
	if head&isRare != 0 {
		number(c, &t.Op)
		number(c, &t.B)
		number(c, &t.Resource)
	}
	number(c, &t.A)
	number(c, &t.Value)
	number(c, &t.Record)
	number(c, &t.Flags)
}

// codeValues leaves out the ends that are unbounded, as most are.
func codeValues(c *codec, v *term.ValueSet) {
	openBelow, openAbove := v.Low == math.MinInt64, v.High == math.MaxInt64
	flags(c, &openBelow, &openAbove)
	if !openBelow {
		number(c, &v.Low)
	} else if c.reading {
		v.Low = math.MinInt64
	}
	if !openAbove {
		number(c, &v.High)
	} else if c.reading {
		v.High = math.MaxInt64
	}
	number(c, &v.Small)
}

func codeGuard(c *codec, g *summary.Guard) {
	number(c, &g.Term)
	codeValues(c, &g.Values)
}

func codeCase(c *codec, k *summary.Case) {
	flags(c, &k.Failure, &k.Refusal, &k.Sketch)
	number(c, &k.Result)
	codeValues(c, &k.Values)
	number(c, &k.Exit)
	list(c, &k.Guards, codeGuard)
	list(c, &k.Asserted, codeGuard)
	list(c, &k.Facts, codeGuard)
	list(c, &k.Effects, codeEffect)
	list(c, &k.Stores, func(c *codec, s *summary.Store) { numbers(c, &s.Address, &s.Value) })
	list(c, &k.Ties, func(c *codec, t *summary.Tie) {
		numbers(c, &t.Child, &t.Parent)
		flags(c, &t.InPlace)
	})
	list(c, &k.Ways, codeCase)
}

func codeEffect(c *codec, e *summary.Effect) {
	numbers(c, &e.Target, &e.Holder)
	number(c, &e.Status)
	number(c, &e.Certainty)
	number(c, &e.Resource)
	flags(c, &e.Shared)
	number(c, &e.Unlinks)
	number(c, &e.Place)
	list(c, &e.Guards, codeGuard)
}

func codeNeed(c *codec, n *summary.Need) {
	number(c, &n.Target)
	number(c, &n.Kind)
	number(c, &n.Resource)
	flags(c, &n.AcceptsNull, &n.Teardown, &n.Failing, &n.Wary, &n.Once)
	number(c, &n.Place)
	list(c, &n.Guards, codeGuard)
}

func codeLink(c *codec, l *summary.Link) {
	numbers(c, &l.Callee, &l.Occasion, &l.Pointer)
	codeSlot(c, &l.Slot)
	flags(c, &l.Late, &l.Rooted, &l.Looped)
	number(c, &l.Place)
	list(c, &l.Guards, codeGuard)
	number(c, &l.Writers)
	list(c, &l.Stored, name)
	number(c, &l.Nonzero)
	for i := range l.Passed {
		number(c, &l.Passed[i])
	}
}

// codeRecords is for all of an outcome but its summary.
func codeRecords(c *codec, o *rules.Outcome) {
	flags(c, &o.Partial)
	list(c, &o.Places, codePlace)
	list(c, &o.Misuses, codeMisuse)
	list(c, &o.Danglings, codeSlotPlace)
	list(c, &o.Settled, codePlaceRef)
	list(c, &o.Cleanups, codeSlotPlace)
	list(c, &o.Kinships, codeSlotPair)
	list(c, &o.Orderings, codeSlotPair)
	list(c, &o.Loans, codeSlotPair)
	list(c, &o.Joins, codeSlotPair)
	list(c, &o.Gated, name)
	list(c, &o.Twins, codeSlotPair)
	list(c, &o.Handlers, func(c *codec, h *evidence.Handler) {
		name(c, &h.Function)
		number(c, &h.Place)
		list(c, &h.After, name)
	})
	list(c, &o.Ended, codeSlotPlace)
	list(c, &o.Bonds, codeBond)
	list(c, &o.Mistakes, codeMistake)
	codeCustodyLog(c, &o.Log)
}

func codeSpans(c *codec, spans ...*ir.Span) {
	for _, span := range spans {
		if number(c, &span.File); !c.unplaced {
			numbers(c, &span.Start, &span.End)
		}
	}
}

func codePlaceRef(c *codec, r *trace.Ref) {
	number(c, &r.Function)
	number(c, &r.Index)
}

func codePlace(c *codec, e *trace.Place) {
	codeSpans(c, &e.Span, &e.Subject)
	number(c, &e.Callee)
	codePlaceRef(c, &e.Inner)
	codePlaceRef(c, &e.Exit)
	flags(c, &e.Forwarded, &e.Macro, &e.Statement)
}

func codeMisuse(c *codec, m *evidence.Misuse) {
	number(c, &m.Kind)
	number(c, &m.Resource)
	codePlace(c, &m.Cause)
	codePlace(c, &m.Use)
	list(c, &m.Via, codePlaceRef)
	number(c, &m.GlobalName)
	list(c, &m.Before, codeStep)
	list(c, &m.Steps, codeStep)
	flags(c, &m.Release, &m.ErrorPath, &m.Global, &m.Borrowed, &m.NullSafe, &m.InCallee)
	codeDoubts(c, &m.Doubts)
	list(c, &m.Arguments, codeArgument)
}

func codeArgument(c *codec, a *evidence.Argument) {
	number(c, &a.Index)
	codeValues(c, &a.Values)
}

func codeDoubts(c *codec, doubts *doubt.Set) {
	for i := range doubts {
		number(c, &doubts[i])
	}
}

func codeStep(c *codec, s *trace.Step) {
	codeSpans(c, &s.Span)
	number(c, &s.Label)
	number(c, &s.Test)
	flags(c, &s.Taken)
}

func codeSlot(c *codec, s *link.Slot) { numbers(c, &s.Record, &s.Name) }

func codeSlotPlace(c *codec, e *evidence.SlotPlace) {
	codeSlot(c, &e.Slot)
	numbers(c, &e.Place, &e.Exit)
	number(c, &e.Resource)
	name(c, &e.Awaited)
	flags(c, &e.Replaced, &e.Untested, &e.Stale)
	codeDoubts(c, &e.Doubts)
}

func codeSlotPair(c *codec, p *evidence.SlotPair) {
	codeSlot(c, &p.First)
	codeSlot(c, &p.Second)
	numbers(c, &p.FirstPlace, &p.SecondPlace)
	number(c, &p.Resource)
	flags(c, &p.Release)
}

func codeMistake(c *codec, m *sizes.Mistake) {
	number(c, &m.Kind)
	codeSpans(c, &m.Call, &m.Size, &m.Buffer, &m.Operand)
	number(c, &m.Callee)
	text(c, &m.Measured)
	text(c, &m.Expected)
	flags(c, &m.Allocation)
	codeDoubts(c, &m.Doubts)
}

func codeBinding(c *codec, b *link.Binding) {
	codeSlot(c, &b.Slot)
	name(c, &b.Target)
	flags(c, &b.Default)
}

func codeWake(c *codec, w *link.Wake) { numbers(c, &w.Function, &w.Occasion) }

func codeBond(c *codec, b *summary.Bond) {
	number(c, &b.Kind)
	for _, way := range []*summary.Way{&b.Child, &b.Parent} {
		name(c, &way.Global)
		list(c, &way.Steps, name)
	}
}

func codeSurvey(c *codec, s *link.Survey) {
	list(c, &s.Functions, func(c *codec, r *link.References) {
		list(c, &r.Called, name)
		list(c, &r.Taken, name)
		list(c, &r.Slots, codeSlot)
		list(c, &r.Globals, name)
		list(c, &r.Cleared, name)
		list(c, &r.Wakes, codeWake)
	})
	list(c, &s.Rows, func(c *codec, r *link.Row) {
		numbers(c, &r.Table, &r.Field, &r.Target)
		flags(c, &r.InArray)
	})
	list(c, &s.Callbacks, codeWake)
	list(c, &s.Enders, name)
	list(c, &s.Records, name)
	list(c, &s.Bindings, codeBinding)
	list(c, &s.Relays, codeBinding)
	list(c, &s.Flows, func(c *codec, f *link.Flow) {
		codeSlot(c, &f.From)
		codeSlot(c, &f.To)
	})
	list(c, &s.Handovers, func(c *codec, h *link.Handover) {
		codeSlot(c, &h.Place)
		codeSlot(c, &h.From)
		numbers(c, &h.Function, &h.Owner)
		numbers(c, &h.Index, &h.Arguments)
		flags(c, &h.Made, &h.InPlace, &h.Pointer, &h.Fits, &h.Alone, &h.Followed)
	})
}
