package flow

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// The end of a global record whose destructor is out of sight, which no summary shows.

// recordState is a made-up member, which stands for a global record's being set up. It is treated as a lock.
var recordState = ir.Intern("state of the record")

// useRecords is for a call that works on a global record which the project destroys somewhere.
func (ca *caller) useRecords(s *state.State, c *call) {
	for i, value := range c.values {
		if !ca.isRecord(value) || !ca.readsRecord(c, i) {
			continue
		}
		ca.tracker.use(s, &access{
			Access: life.Access{Kind: life.LockUse, Resource: life.Lock}, target: ca.terms.Field(value, recordState), site: trace.Site{Expr: c.id, Subject: c.args[i]},
		})
	}
}

func (fr *frame) isRecord(address term.ID) bool {
	t := fr.terms.At(address)
	return t.Path != 0 && t.Loads == 0 && fr.program.IsDestroyedRecord(t.Path)
}

// readsRecord tells a use from a call that sets the record up again, or that only ends it once more.
func (fr *frame) readsRecord(c *call, index int) bool {
	name := c.symbol.Name.String()
	if c.model != nil && (c.model.Initializes.IsSet() || c.model.Writes.Has(index)) || c.format >= 0 || names.SetsUpC(name) || names.IsCShutdown(name) {
		return false
	}
	callee := fr.summaryOf(c.symbol.Function)
	return callee == nil && index == 0 || callee != nil && slices.ContainsFunc(callee.Needs, func(n summary.Need) bool {
		return n.Kind == life.Dereference && leadsFrom(callee, n.Target, index) && callee.Terms[n.Target].Kind != term.Param
	})
}

// leadsFrom reports whether a summary's term is reached from that parameter.
func leadsFrom(callee *summary.Summary, id term.ID, index int) bool {
	for callee.Terms[id].Kind >= term.Load {
		id = callee.Terms[id].A
	}
	return callee.Terms[id].Kind == term.Param && int(callee.Terms[id].Value) == index
}

// endRecord follows, in a replay, a call that is named as a destructor and hands a global record to code that is out of sight.
func (fr *frame) endRecord(s *state.State, c *call) {
	if fr.ending == nil || c.symbol == nil || len(c.values) != 1 || !fr.isRecord(c.values[0]) || !names.DestroysCRecord(c.symbol.Name.String()) ||
		c.symbol.Function != nil && !dispatchesArgument(c.symbol.Function) {
		return
	}
	s.SetMark(state.Mark{
		Term: fr.terms.Field(c.values[0], recordState), Status: life.Destroyed, Resource: life.Lock,
		Site: fr.space.Site(trace.Site{Expr: c.id, Subject: c.args[0]}), Trail: s.Trail, Tick: fr.terms.Tick + 1,
	})
}

// dispatchesArgument reports whether the function gives its parameter to a function pointer, as the destructor of a class system does.
func dispatchesArgument(function *link.Function) bool {
	body := function.Load()
	return slices.ContainsFunc(body.Exprs, func(e ir.Expr) bool {
		if e.Op != ir.OpCall || e.Value != 1 || body.Exprs[e.X].Op == ir.OpSymbol {
			return false
		}
		arg := body.Exprs[body.List(&e)[0]]
		return arg.Op == ir.OpLocal && arg.X == 0
	})
}
