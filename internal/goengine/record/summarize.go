package record

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// Summarize turns what was gathered into a summary.
func (r *Recorder) Summarize() *summary.Function {
	for i := range r.Hooks {
		r.Hooks[i].Blamed = r.Hooks[i].Blamed || slices.Contains(r.blamedHooks, r.Hooks[i].Site)
	}
	r.guardRenewed()
	result := r.Function
	result.Running = r.leavesRunning()
	if len(r.releases) == 0 && !r.CallsC {
		result.Locks = nil // they matter only in what a hook may call
	}
	if len(r.exits) == 0 && !r.state.Truncated && !r.state.Looped {
		result.NoReturn = true
		return &result
	}
	// What a bound has kept out of the summary is unknown code to callers.
	if r.state.Truncated || r.overflowed || len(r.exits) == 0 || max(len(r.writes), len(r.releases)) > 2*r.state.Bounds.Effects {
		for _, parameter := range r.state.Parameters {
			r.Escaped(parameter)
		}
		result.Escapes, result.Blocks = r.Escapes, true
		r.writes = slices.DeleteFunc(r.writes, func(path summary.Path) bool {
			return !slices.ContainsFunc(r.releases, func(c candidate[summary.Release]) bool { return summary.Within(c.effect.Path, path) })
		})
	}
	for _, found := range r.releases {
		release := found.effect
		release.On = r.certainOn(release.Path, release.Guards, found.hidden, func(e exit) bool { return slices.Contains(e.closed, release.Path) })
		result.Releases = append(result.Releases, release)
	}
	r.summarizeStores(&result)
	r.summarizeResults(&result)
	r.summarizeLending(&result)
	slices.SortStableFunc(result.Stores, func(a, b summary.Store) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	return &result
}

func (r *Recorder) summarizeStores(result *summary.Function) {
	for _, found := range r.poisons {
		store := found.effect
		on := r.certainOn(store.Path+"*", store.Guards, found.hidden, func(e exit) bool { return slices.Contains(e.poisoned, store.Path) })
		if on&summary.Success != 0 {
			result.Stores = append(result.Stores, store)
		}
	}
	for _, found := range r.exits {
		for _, store := range found.stores {
			if slices.ContainsFunc(result.Stores, func(known summary.Store) bool { return known.Path == store.address && known.From == store.value }) {
				continue
			}
			everywhere := !r.state.Truncated && !slices.ContainsFunc(r.exits, func(other exit) bool {
				return !slices.Contains(other.stores, store) && (store.address[0] == 'p' || other.gives(store.address))
			})
			if everywhere && len(result.Stores) < r.state.Bounds.Effects {
				result.Stores = append(result.Stores, summary.Store{Path: store.address, From: store.value})
			} else {
				Add(r, &result.Links, summary.Link{Holder: store.holder, Held: store.value})
			}
		}
	}
	for _, path := range r.writes {
		if !slices.ContainsFunc(result.Stores, func(known summary.Store) bool { return known.Path == path }) {
			result.Stores = append(result.Stores, summary.Store{Path: path, Unset: r.leavesUnset(path)})
		}
	}
}

func (r *Recorder) summarizeResults(result *summary.Function) {
	exits := r.exits
	if len(exits) == 0 || r.state.Exhausted() {
		return
	}
	var outcomes summary.Outcome
	for _, e := range exits {
		outcomes |= e.outcome
	}
	if r.state.Looped && outcomes&summary.Success == 0 {
		return // the way out of a loop may have been missed
	}
	for i := range exits[0].results {
		known := summary.Result{Alias: exits[0].results[i].Alias, Nil: summary.Always, NonNil: summary.Always}
		mixed, failsNil, comesWithError := false, false, false
		for _, e := range exits {
			this := e.results[i]
			known.Nil &= this.Nil | summary.Always&^e.outcome
			known.NonNil &= this.NonNil | summary.Always&^e.outcome
			failsNil = failsNil || this.Nil&e.outcome&summary.Failure != 0
			comesWithError = comesWithError || this.Partial || this.Nil == 0 && e.outcome == summary.Failure
			if this.Alias != known.Alias {
				known.Alias = ""
			}
			if this.Nil != summary.Always {
				mixed = mixed || this.Type == "" || known.Type != "" && known.Type != this.Type
				known.Type = this.Type
			}
		}
		if mixed {
			known.Type = ""
		}
		if r.state.Truncated {
			known = summary.Result{}
		}
		if known.Nil != summary.Always {
			known.Nil &= outcomes
		}
		// One way of failing that gives nil is enough to make a Close before the error check wrong.
		if failsNil && i < len(exits[0].results)-1 && known.Nil == 0 {
			known.Nil = summary.Failure
		}
		known.Partial = comesWithError && known.Nil == summary.Failure
		result.Results = append(result.Results, known)
	}
	if !slices.ContainsFunc(result.Results, func(known summary.Result) bool { return known != summary.Result{} }) {
		result.Results = nil
	}
}

// certainOn returns the outcomes on all of whose exits an effect has happened, or a guard of it has failed.
func (r *Recorder) certainOn(subject summary.Path, guards []summary.Guard, hidden bool, happened func(exit) bool) summary.Outcome {
	if r.state.Truncated {
		return 0 // a path that was cut may be the one that a caller takes
	}
	var with, without summary.Outcome
	for _, e := range r.exits {
		excused := slices.ContainsFunc(e.assumed, func(fact summary.Guard) bool {
			absent := fact.Equal && fact.Value == 0 && summary.Within(subject, fact.Path)
			return !hidden && (absent || slices.ContainsFunc(guards, func(guard summary.Guard) bool { return contradicts(fact, guard) }))
		})
		if happened(e) {
			with |= e.outcome
		} else if !excused {
			without |= e.outcome
		}
	}
	if !shape.ReturnsError(r.state.Function.Signature) || without == 0 && with&summary.Success != 0 {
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

// leavesUnset reports whether the function opens a field, but can fail without having done so.
func (r *Recorder) leavesUnset(path summary.Path) bool {
	return slices.ContainsFunc(r.opened, func(address *state.Term) bool { return address.Path == path }) &&
		!slices.ContainsFunc(r.Escapes, func(escape summary.Path) bool { return summary.Within(path, escape) }) &&
		slices.ContainsFunc(r.exits, func(x exit) bool { return x.outcome&summary.Failure != 0 && !slices.Contains(x.filled, path) })
}
