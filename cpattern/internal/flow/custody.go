package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// Watch makes the next walks keep apart the paths that differ in what they hold from those calls.
func (w *Walker) Watch(calls []ir.ExprID) { w.keeper.Watch(calls) }

func (fr *frame) noteCall(s *state.State, c *call, result term.ID) {
	if fr.keeper == nil || c.hint || c.id == 0 {
		return
	}
	made := custody.Call{
		ID: c.id, Block: fr.current, Args: c.args, Values: c.values, Result: result, Model: c.model, Format: c.format, Ignored: c.ignored, Asked: c.asked,
	}
	var target *link.Function
	switch {
	case c.model != nil && c.model.Fails != "":
		made.Failures, _ = resultsOf(c.model)
	case c.model != nil:
	case c.symbol != nil:
		target = c.symbol.Function
	}
	if callee := fr.summaryOf(target); callee != nil {
		made.Callee = &callee.Custody
	}
	fr.keeper.Called(s, &made)
}

func (fr *frame) noteStore(s *state.State, target ir.ExprID, address term.ID, source ir.ExprID, value term.ID) {
	if fr.keeper != nil {
		fr.keeper.Stored(s, custody.Store{Target: target, Source: source, Address: address, Value: value})
	}
}

// summarizeCustody must see the exits before they are fused.
func (w *Walker) summarizeCustody() {
	if w.keeper != nil {
		w.result.Custody = w.keeper.Summary(w.outcomes.failureValues(w.outcomes.exits))
		w.path.Failures = w.result.Custody.Failures
	}
}
