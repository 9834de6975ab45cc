package checks

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
)

// handlers records the functions that are registered to run at exit, and in which order, for the timeline.
type handlers struct{ *recorder }

func (*handlers) Wants() []event.Kind { return []event.Kind{event.Register} }

func (h *handlers) On(p *event.Path, e *event.Event) event.Ruling {
	added := evidence.Handler{Function: ir.Name(p.Terms.Get(e.Value).Value), Place: p.Keep(e.Site)}
	for m := range p.Marks() {
		if m.Status == life.Registered && m.Term != e.Value {
			added.After = append(added.After, ir.Name(p.Terms.Get(m.Term).Value))
		}
	}
	if !slices.ContainsFunc(h.log.Handlers, func(old evidence.Handler) bool { return old.Place == added.Place && len(old.After) >= len(added.After) }) {
		h.log.Handlers = append(h.log.Handlers, added)
	}
	return event.Ruling{}
}
