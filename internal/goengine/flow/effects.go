package flow

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// effects gathers a summary. What may happen is recorded as it happens; what must, from the exits.
type effects struct {
	summary.Function
	releases []candidate[summary.Release]
	poisons  []candidate[summary.Store]
	writes   []summary.Path
	opened   []*term // fields that are given a handle
	exits    []exit

	blamedHooks []summary.Site
}

// candidate is an effect that is certain if every exit without it has an excuse.
type candidate[T any] struct {
	effect T
	hidden bool // it is behind a branch that its guards do not express
}

func addEffect[T comparable](list []T, item T) []T {
	if len(list) >= maxEffects || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// overwrote notes that whatever an address or its members held may be gone.
func (e *effects) overwrote(address *term) {
	switch anchor := address.anchor(); {
	case anchor == nil:
	case anchor != address:
		if address.kind != member || address.other == nil || anchor.typ == nil || !isBytes(anchor.typ) {
			e.escaped(anchor)
		}
	case !slices.Contains(e.writes, address.path):
		e.writes = append(e.writes, address.path)
	}
}

func (e *effects) escaped(t *term) {
	anchor := t.anchor()
	if anchor == nil || !isReference(t.typ) || slices.ContainsFunc(e.Escapes, func(path summary.Path) bool { return within(anchor.path, path) }) {
		return
	}
	e.Escapes = append(slices.DeleteFunc(e.Escapes, func(path summary.Path) bool { return within(path, anchor.path) }), anchor.path)
}

// revived stops later uses of a handle from counting against the caller, who may have closed it.
func (e *effects) revived(t *term) {
	if t.path != "" {
		t.stale = true
	}
}

// guardsFor joins the guards of the current instruction with those inside a callee.
func guardsFor(here controls, inner []summary.Guard) ([]summary.Guard, bool) {
	var guards []summary.Guard
	for _, guard := range slices.Concat(here.guards, inner) {
		if !slices.Contains(guards, guard) {
			guards = append(guards, guard)
		}
	}
	return guards, len(guards) <= maxGuards
}

func (r *run) siteOr(inner summary.Site) summary.Site {
	if inner.Line > 0 {
		return inner
	}
	return r.site()
}

func (r *run) recordUse(t *term, how using) {
	if t.path == "" || !how.flushes && (t.stale || t.life.closed != nil || len(r.effects.Uses) >= maxEffects) {
		return
	}
	alike := func(use summary.Use) bool {
		return use.Path == t.path && use.Flushes == how.flushes && (!how.dynamic || use.Method == how.method)
	}
	at := slices.IndexFunc(r.effects.Uses, alike)
	if at >= 0 && len(r.effects.Uses[at].Guards) == 0 && !r.effects.Uses[at].Racy {
		return
	}
	here := r.controls(false)
	guards, few := guardsFor(here, how.guards)
	if (!few || here.ofFields) && !how.flushes || is[*types.Chan](t.typ) && r.recovers() {
		return
	}
	use := summary.Use{Path: t.path, Method: how.method, Dynamic: how.dynamic, Flushes: how.flushes, Guards: guards, Site: r.siteOr(how.inner)}
	use.Racy = (how.racy || here.ofState) && !how.flushes
	switch {
	case how.flushes && (here.hidden || t.stale):
		r.effects.escaped(t)
	case at < 0:
		r.effects.Uses = append(r.effects.Uses, use)
	case !use.Racy && (r.effects.Uses[at].Racy || len(guards) < len(r.effects.Uses[at].Guards)):
		r.effects.Uses[at] = use
	}
}

func (r *run) need(need summary.Need, inner []summary.Guard) {
	if loadCount(need.Guard.Path) > 2 || len(r.effects.Needs) >= maxEffects ||
		slices.ContainsFunc(r.effects.Needs, func(known summary.Need) bool { return known.Guard == need.Guard }) {
		return
	}
	here := r.controls(false)
	guards, few := guardsFor(here, inner)
	if few && !here.ofState && (!here.forked || !need.Tested) {
		need.Sure = !here.hidden && (need.Sure || need.Site.Line == 0)
		need.Guards, need.Site = guards, r.siteOr(need.Site)
		r.effects.Needs = append(r.effects.Needs, need)
	}
}

func (r *run) recordRelease(closed *closing) {
	if closed.term.path == "" {
		if anchor := closed.term.anchor(); anchor != nil {
			r.effects.escaped(anchor)
		}
		return
	}
	here := r.controls(true)
	guards, few := guardsFor(here, closed.guards)
	found := candidate[summary.Release]{hidden: here.hidden || !few, effect: summary.Release{
		Path: closed.term.path, Kind: closed.kind, Repeat: closed.repeat, By: closed.by, Dynamic: closed.dynamic,
		Blamed: closed.blamed, Owner: closed.owner, Error: closed.fate, Site: r.siteOr(closed.inner), Guards: guards[:min(len(guards), maxGuards)],
	}}
	if r.path.inOnce || here.checked && closed.term.kind == loaded || here.ofState {
		found.effect.Repeat, found.effect.Error = model.RepeatHarmless, summary.Dropped
	}
	at := slices.IndexFunc(r.effects.releases, func(known candidate[summary.Release]) bool { return known.effect.Path == closed.term.path })
	if at < 0 {
		r.effects.releases = append(r.effects.releases, found)
		return
	}
	// Of several releases of one handle, only the guards that they share are sure to be needed.
	known := &r.effects.releases[at]
	shared := slices.DeleteFunc(slices.Clone(known.effect.Guards), func(guard summary.Guard) bool { return !slices.Contains(guards, guard) })
	known.hidden = known.hidden && found.hidden
	known.effect.Guards, known.effect.Error = shared, min(known.effect.Error, found.effect.Error)
}

// blameRelease keeps callers from being blamed for a release that is wrong whoever calls the function.
func (e *effects) blameRelease(path summary.Path) {
	for i := range e.releases {
		if release := &e.releases[i].effect; release.Path == path {
			release.Blamed = true
		}
	}
}

// blameHook does the same for a hook.
func (e *effects) blameHook(site summary.Site) {
	e.blamedHooks = append(e.blamedHooks, site)
}

func (r *run) recordPoison(address *term, inner []summary.Guard) {
	if slices.ContainsFunc(r.effects.poisons, func(known candidate[summary.Store]) bool { return known.effect.Path == address.path }) {
		return
	}
	here := r.controls(true)
	guards, few := guardsFor(here, inner)
	value := address.content.value
	r.effects.poisons = append(r.effects.poisons, candidate[summary.Store]{
		hidden: here.hidden || !few, effect: summary.Store{Path: address.path, Constant: &value, Guards: guards},
	})
}

// certainOn returns the outcomes on all of whose exits an effect has happened, or a guard of it has failed.
func (r *run) certainOn(subject summary.Path, guards []summary.Guard, hidden bool, happened func(exit) bool) summary.Outcome {
	if hidden && r.truncated {
		return 0
	}
	var with, without summary.Outcome
	for _, e := range r.effects.exits {
		excused := slices.ContainsFunc(e.assumed, func(fact summary.Guard) bool {
			absent := fact.Equal && fact.Value == 0 && within(subject, fact.Path)
			return !hidden && (absent || slices.ContainsFunc(guards, func(guard summary.Guard) bool { return contradicts(fact, guard) }))
		})
		if happened(e) {
			with |= e.outcome
		} else if !excused {
			without |= e.outcome
		}
	}
	if r.truncated {
		without |= summary.Failure
	}
	if !returnsError(r.function.Signature) || without == 0 && with&summary.Success != 0 {
		return summary.Always * (with &^ without & summary.Success)
	}
	return with &^ without
}

func contradicts(a, b summary.Guard) bool {
	if a.Path != b.Path {
		return false
	}
	return a.Value == b.Value && a.Equal != b.Equal || a.Value != b.Value && a.Equal && b.Equal
}

// summarize turns what was gathered into a summary.
func (r *run) summarize() *summary.Function {
	e := &r.effects
	for i := range e.Hooks {
		e.Hooks[i].Blamed = e.Hooks[i].Blamed || slices.Contains(e.blamedHooks, e.Hooks[i].Site)
	}
	result := e.Function
	if len(e.releases) == 0 && !e.CallsC {
		result.Locks = nil // they matter only in what a hook may call
	}
	if len(e.exits) == 0 && !r.truncated && !r.looped {
		result.NoReturn = true
		return &result
	}
	if r.steps > maxSteps || len(e.exits) == 0 || len(e.writes) > 2*maxEffects || len(e.releases) > 2*maxEffects {
		for _, parameter := range r.parameters {
			e.escaped(parameter)
		}
		result.Escapes, result.Blocks = e.Escapes, true
		e.writes = slices.DeleteFunc(e.writes, func(path summary.Path) bool {
			return !slices.ContainsFunc(e.releases, func(c candidate[summary.Release]) bool { return within(c.effect.Path, path) })
		})
	}
	for _, found := range e.releases {
		release := found.effect
		release.On = r.certainOn(release.Path, release.Guards, found.hidden, func(e exit) bool { return slices.Contains(e.closed, release.Path) })
		result.Releases = append(result.Releases, release)
	}
	r.summarizeStores(&result)
	r.summarizeResults(&result)
	slices.SortStableFunc(result.Stores, func(a, b summary.Store) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	return &result
}

func (r *run) summarizeStores(result *summary.Function) {
	e := &r.effects
	for _, found := range e.poisons {
		store := found.effect
		on := r.certainOn(store.Path+"*", store.Guards, found.hidden, func(e exit) bool { return slices.Contains(e.poisoned, store.Path) })
		if on&summary.Success != 0 {
			result.Stores = append(result.Stores, store)
		}
	}
	for _, found := range e.exits {
		for _, store := range found.stores {
			if slices.ContainsFunc(result.Stores, func(known summary.Store) bool { return known.Path == store.address && known.From == store.value }) {
				continue
			}
			everywhere := !slices.ContainsFunc(e.exits, func(other exit) bool {
				return !slices.Contains(other.stores, store) && (store.address[0] == 'p' || other.gives(store.address))
			})
			if everywhere && len(result.Stores) < maxEffects {
				result.Stores = append(result.Stores, summary.Store{Path: store.address, From: store.value})
			} else {
				result.Links = addEffect(result.Links, summary.Link{Holder: store.holder, Held: store.value})
			}
		}
	}
	for _, path := range e.writes {
		if !slices.ContainsFunc(result.Stores, func(known summary.Store) bool { return known.Path == path }) {
			result.Stores = append(result.Stores, summary.Store{Path: path, Unset: e.leavesUnset(path)})
		}
	}
}

func (r *run) summarizeResults(result *summary.Function) {
	exits := r.effects.exits
	if len(exits) == 0 || r.steps > maxSteps {
		return
	}
	var outcomes summary.Outcome
	for _, e := range exits {
		outcomes |= e.outcome
	}
	if r.looped && outcomes&summary.Success == 0 {
		return // the way out of a loop may have been missed
	}
	for i := range exits[0].results {
		known := summary.Result{Alias: exits[0].results[i].Alias, Nil: summary.Always, NonNil: summary.Always}
		mixed, failsNil := false, false
		for _, e := range exits {
			this := e.results[i]
			known.Nil &= this.Nil | summary.Always&^e.outcome
			known.NonNil &= this.NonNil | summary.Always&^e.outcome
			failsNil = failsNil || this.Nil&e.outcome&summary.Failure != 0
			if this.Alias != known.Alias || r.truncated {
				known.Alias = ""
			}
			if this.Nil != summary.Always {
				mixed = mixed || this.Type == "" || known.Type != "" && known.Type != this.Type
				known.Type = this.Type
			}
		}
		if mixed || r.truncated {
			known.Type = ""
		}
		if known.Nil != summary.Always {
			known.Nil &= outcomes
		}
		// One way of failing that gives nil is enough to make a Close before the error check wrong.
		if failsNil && i < len(exits[0].results)-1 && known.Nil == 0 {
			known.Nil = summary.Failure
		}
		result.Results = append(result.Results, known)
	}
	if !slices.ContainsFunc(result.Results, func(known summary.Result) bool { return known != summary.Result{} }) {
		result.Results = nil
	}
}
