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
	fr.endRecord(s, c)
	if fr.keeper == nil || c.hint || c.id == 0 || len(c.args) != len(c.values) {
		return
	}
	made := custody.Call{
		ID: c.id, Block: fr.current, Args: c.args, Values: c.values, Result: result, Model: c.model, Format: c.format, Ignored: c.ignored, Asked: c.asked,
		Named: c.symbol != nil,
	}
	var target *link.Function
	switch {
	case c.model != nil:
	case c.symbol != nil:
		target = c.symbol.Function
	case !c.class.IsFollowed() || len(c.class.Functions)+len(c.class.Models) != 1:
	case len(c.class.Models) == 1:
		made.Model = c.class.Models[0]
	default:
		target = c.class.Functions[0]
	}
	if made.Model != nil && made.Model.Fails.IsPossible() {
		made.Failures, _ = resultsOf(made.Model)
	}
	if callee := fr.summaryOf(target); callee != nil {
		made.Callee = &callee.Custody
	}
	fr.keeper.Called(s, &made)
}

func (fr *frame) noteStore(s *state.State, target ir.ExprID, address term.ID, source ir.ExprID, value term.ID) {
	fr.shareOutput(s, address, value)
	if fr.keeper != nil {
		fr.keeper.Stored(s, custody.Store{Target: target, Source: source, Address: address, Value: value, Block: fr.current})
	}
}

// summarizeCustody must see the exits before they are fused.
func (w *Walker) summarizeCustody() {
	if w.keeper != nil {
		w.result.Custody = w.keeper.Summary(w.outcomes.failureValues(w.outcomes.exits))
		w.path.Account = w.keeper.Account()
	}
}
