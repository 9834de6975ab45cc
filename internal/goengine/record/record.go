// Package record turns what happens on the paths of a function into its summary, and reads
// the summary of a callee in terms of the values at a call.
package record

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Recorder gathers a summary. What may happen is recorded as it happens; what must, from the exits.
type Recorder struct {
	summary.Function

	state    *state.State
	shape    *shape.Package
	catalog  *catalog.Catalog
	switches doubt.Switches

	releases    []candidate[summary.Release]
	poisons     []candidate[summary.Store]
	writes      []summary.Path
	opened      []*state.Term // fields that are given a handle
	exits       []exit
	renewals    []renewal
	usePaths    map[summary.Site]usePath
	blamedHooks []summary.Site
	overflowed  bool // some list has lost an effect
}

// New returns a recorder for the function that s is the state of.
func New(s *state.State, pkg *shape.Package, known *catalog.Catalog, switches doubt.Switches) *Recorder {
	return &Recorder{state: s, shape: pkg, catalog: known, switches: switches, usePaths: map[summary.Site]usePath{}}
}

// candidate is an effect that is certain if every exit without it has an excuse.
type candidate[T any] struct {
	effect T
	hidden bool // it is behind a branch that its guards do not express
}

// Add puts an effect in one of the lists of a summary, unless it is there or the list is full.
func Add[T comparable](r *Recorder, list *[]T, item T) {
	switch {
	case slices.Contains(*list, item):
	case len(*list) < r.state.Bounds.Effects:
		*list = append(*list, item)
	default:
		r.overflowed = true
	}
}

// Site returns the current position.
func (r *Recorder) Site() summary.Site { return r.shape.Site(r.state.Now.Pos) }

// SiteOr returns the place inside a callee, if there is one, and otherwise the current position.
func (r *Recorder) SiteOr(inner summary.Site) summary.Site {
	if inner.Line > 0 {
		return inner
	}
	return r.Site()
}

// Overwrote notes that whatever an address or its members held may be gone.
func (r *Recorder) Overwrote(address *state.Term) {
	switch anchor := address.Anchor(); {
	case anchor == nil:
	case anchor != address:
		if address.Kind != state.Member || address.Other == nil || anchor.Type == nil || !shape.IsBytes(anchor.Type) {
			r.Escaped(anchor)
		}
	case !slices.Contains(r.writes, address.Path):
		r.writes = append(r.writes, address.Path)
	}
}

// Escaped notes that unknown code can reach a value.
func (r *Recorder) Escaped(t *state.Term) {
	anchor := t.Anchor()
	if anchor == nil || !shape.IsReference(t.Type) || slices.ContainsFunc(r.Escapes, func(path summary.Path) bool { return summary.Within(anchor.Path, path) }) {
		return
	}
	r.Escapes = append(slices.DeleteFunc(r.Escapes, func(path summary.Path) bool { return summary.Within(path, anchor.Path) }), anchor.Path)
}

// Revived stops later uses of a handle from counting against the caller, who may have closed it.
func (r *Recorder) Revived(t *state.Term) {
	if t.Path != "" {
		t.Stale = true
		Add(r, &r.Revives, t.Path)
	}
}

// guardsFor joins the guards of the current instruction with those inside a callee.
func (r *Recorder) guardsFor(here state.Controls, inner []summary.Guard) ([]summary.Guard, bool) {
	var guards []summary.Guard
	for _, guard := range slices.Concat(here.Guards, inner) {
		if !slices.Contains(guards, guard) {
			guards = append(guards, guard)
		}
	}
	return guards, len(guards) <= r.state.Bounds.Guards
}

// Use notes a use, if it is of an entry value.
func (r *Recorder) Use(t *state.Term, how state.Using) {
	if t.Path == "" || !how.Flushes && (t.Stale || t.Life.Closed != nil || len(r.Uses) >= r.state.Bounds.Effects) {
		return
	}
	alike := func(use summary.Use) bool {
		return use.Path == t.Path && use.Flushes == how.Flushes && (!how.Dynamic || use.Method == how.Method)
	}
	at := slices.IndexFunc(r.Uses, alike)
	if at >= 0 && len(r.Uses[at].Guards) == 0 && !r.Uses[at].Racy {
		return
	}
	here := r.state.Controls(false)
	guards, few := r.guardsFor(here, how.Guards)
	if (!few || here.OfFields) && !how.Flushes || shape.Is[*types.Chan](t.Type) && r.shape.Recovers(r.state.Function) {
		return
	}
	use := summary.Use{Path: t.Path, Method: how.Method, Dynamic: how.Dynamic, Flushes: how.Flushes, Guards: guards, Site: r.SiteOr(how.Inner)}
	if _, known := r.usePaths[use.Site]; !known {
		r.usePaths[use.Site] = usePath{r.state.Now.Pos, r.state.Now.Assumed}
	}
	use.Racy = (how.Racy || here.OfState) && !how.Flushes
	switch {
	case how.Flushes && (here.Hidden || t.Stale):
		r.Escaped(t)
	case at < 0:
		r.Uses = append(r.Uses, use)
	case !use.Racy && (r.Uses[at].Racy || len(guards) < len(r.Uses[at].Guards)):
		r.Uses[at] = use
	}
}

// Need notes an entry value with which the function fails, under the guards of a callee.
func (r *Recorder) Need(need summary.Need, inner []summary.Guard) {
	if summary.LoadCount(need.Guard.Path) > 2 || len(r.Needs) >= r.state.Bounds.Effects ||
		slices.ContainsFunc(r.Needs, func(known summary.Need) bool { return known.Guard == need.Guard }) {
		return
	}
	here := r.state.Controls(false)
	guards, few := r.guardsFor(here, inner)
	if few && !here.OfState && (!here.Forked || !need.Tested) {
		need.Sure = !here.Hidden && (need.Sure || need.Site.Line == 0)
		need.Guards, need.Site = guards, r.SiteOr(need.Site)
		r.Needs = append(r.Needs, need)
	}
}

// Release notes a release, if it is of an entry value.
func (r *Recorder) Release(closed *state.Closing) {
	if closed.Term.Path == "" {
		if anchor := closed.Term.Anchor(); anchor != nil {
			r.Escaped(anchor)
		}
		return
	}
	here := r.state.Controls(true)
	guards, few := r.guardsFor(here, closed.Guards)
	found := candidate[summary.Release]{hidden: here.Hidden || !few, effect: summary.Release{
		Path: closed.Term.Path, Kind: closed.Kind, Repeat: closed.Repeat, By: closed.By, Dynamic: closed.Dynamic,
		Blamed: closed.Blamed, Owner: closed.Owner, Error: closed.Fate, Site: r.SiteOr(closed.Inner), Guards: guards[:min(len(guards), r.state.Bounds.Guards)],
	}}
	if r.state.Now.InOnce || here.Checked && closed.Term.Kind == state.Loaded || here.OfState {
		found.effect.Repeat, found.effect.Error = model.RepeatHarmless, summary.Dropped
	}
	at := slices.IndexFunc(r.releases, func(known candidate[summary.Release]) bool { return known.effect.Path == closed.Term.Path })
	if at < 0 {
		r.releases = append(r.releases, found)
		return
	}
	// Of several releases of one handle, only the guards that they share are sure to be needed.
	known := &r.releases[at]
	shared := slices.DeleteFunc(slices.Clone(known.effect.Guards), func(guard summary.Guard) bool { return !slices.Contains(guards, guard) })
	known.hidden = known.hidden && found.hidden
	known.effect.Guards, known.effect.Error = shared, min(known.effect.Error, found.effect.Error)
}

// BlameRelease keeps callers from being blamed for a release that is wrong whoever calls the function.
func (r *Recorder) BlameRelease(path summary.Path) {
	for i := range r.releases {
		if release := &r.releases[i].effect; release.Path == path {
			release.Blamed = true
		}
	}
}

// BlameHook does the same for a hook.
func (r *Recorder) BlameHook(site summary.Site) {
	r.blamedHooks = append(r.blamedHooks, site)
}

// Poison notes a constant that a Close has stored.
func (r *Recorder) Poison(address *state.Term, inner []summary.Guard) {
	if slices.ContainsFunc(r.poisons, func(known candidate[summary.Store]) bool { return known.effect.Path == address.Path }) {
		return
	}
	here := r.state.Controls(true)
	guards, few := r.guardsFor(here, inner)
	value := address.Content.Value
	r.poisons = append(r.poisons, candidate[summary.Store]{
		hidden: here.Hidden || !few, effect: summary.Store{Path: address.Path, Constant: &value, Guards: guards},
	})
}

// Stored notes a write.
func (r *Recorder) Stored(address, value *state.Term) {
	r.Overwrote(address)
	r.noteOpened(address, value)
	if value.Kind != state.Constant {
		r.Renewed(address)
	}
	if address.Anchor() != nil && value.Unbox().Path != "" {
		r.state.Now.Shared = true
	}
}

// noteOpened remembers a field of an entry value that is given a handle.
func (r *Recorder) noteOpened(address, value *state.Term) {
	if address.Kind == state.Member && address.Path != "" && summary.LoadCount(address.Path) == 0 && value.Kind != state.Constant &&
		shape.ReturnsError(r.state.Function.Signature) && (value.FailsWith != nil || shape.HasMethod(value.Type, "Close")) {
		Add(r, &r.opened, address)
	}
}
