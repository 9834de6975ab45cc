package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// wiped finds a memset that clears the only pointer to an object which was just made.
type wiped struct{ *recorder }

func (*wiped) Wants() []event.Kind { return []event.Kind{event.Wipe} }

func (w *wiped) On(p *event.Path, e *event.Event) event.Ruling {
	old := p.Cell(e.Value)
	holders := 0
	for c := range p.Cells() {
		if c.Value == old {
			holders++
		}
	}
	t := p.Terms.Get(old)
	if t.Kind != term.Fresh || !t.Is(term.Acquired) || t.Is(term.Blurred) || holders != 1 || p.IsMarked(old) || p.ValuesOf(old).IsZero() || p.Failure() != 0 {
		return event.Ruling{}
	}
	return w.report(p, &event.Event{Kind: e.Kind, Value: old, Site: e.Site}, candidate{kind: evidence.PointerWiped, cause: e.Site})
}
