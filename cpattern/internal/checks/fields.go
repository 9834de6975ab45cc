package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// fields records the fields that a constructor fills, the records that a destructor frees, and the fields
// that anything takes a value from. It is a leak once a rule finds the first two without the third.
type fields struct{ *recorder }

func (*fields) Wants() []event.Kind { return []event.Kind{event.Done} }

func (f *fields) On(p *event.Path, _ *event.Event) event.Ruling {
	describe := func(fills []custody.Fill) (described []evidence.Fill) {
		for _, fill := range fills {
			described = append(described, evidence.Fill{Slot: fill.Slot, Resource: fill.Resource, At: p.Place(trace.Site{Expr: fill.Call, Subject: fill.Subject})})
		}
		return described
	}
	f.log.Fills, f.log.Destructions, f.log.Taken = describe(p.Fills), describe(p.Destructions), p.Taken
	return event.Ruling{}
}
