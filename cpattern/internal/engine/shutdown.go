package engine

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/resultcache"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/timeline"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// Shutdown returns what the timeline is made from.
func (a *Analysis) Shutdown(units *link.LinkUnits) timeline.Input {
	// A walk tells summaries apart by their addresses.
	pinned := map[*link.Function]*summary.Result{}
	return timeline.Input{
		Program: a.Program, LinkUnits: units, Limits: a.options.Limits, Doubts: a.options.Doubts, Notable: a.Notable(),
		Results: func(function *link.Function) *summary.Result {
			if pinned[function] == nil {
				pinned[function] = a.results.Result(function)
			}
			return pinned[function]
		},
		Logs: func(function *link.Function) *evidence.Log { return &a.Notes(function).Log },
	}
}

// Timeline returns the program's, which is the kept one if no edit has touched what that rests on.
func (a *Analysis) Timeline(units link.LinkUnits) evidence.Timeline {
	if a.options.Cache == nil {
		return timeline.Build(a.Shutdown(&units))
	}
	settings, read := fmt.Sprintf("%q", units.Configured), units.Read
	digestOf := func(path string) ir.Name { return ir.Hash(string(read(path))) }
	if kept := a.results.Timeline(settings, func(kept *resultcache.Timeline) bool {
		return !slices.ContainsFunc(kept.Consulted, func(d resultcache.Dependency) bool { return d != a.consultation(a.Program.Function(d.Key)) }) &&
			!slices.ContainsFunc(kept.Placed, func(d resultcache.Dependency) bool { return d != placeIn(a.Program.Function(d.Key)) }) &&
			!slices.ContainsFunc(kept.Bodies, a.isEdited) &&
			!slices.ContainsFunc(kept.Read, func(file resultcache.BuildFile) bool { return file.Digest != digestOf(file.Path) })
	}); kept != nil {
		return kept.Timeline
	}

	var kept resultcache.Timeline
	in := a.Shutdown(&units)
	consulted, results := make([]bool, len(a.Program.Functions)), in.Results
	in.Results = func(function *link.Function) *summary.Result {
		if !consulted[function.Order] {
			consulted[function.Order], kept.Consulted = true, append(kept.Consulted, a.consultation(function))
		}
		return results(function)
	}
	units.Read = func(path string) []byte {
		text := read(path)
		kept.Read = append(kept.Read, resultcache.BuildFile{Path: path, Digest: ir.Hash(string(text))})
		return text
	}
	kept.Timeline = timeline.Build(in)
	kept.Places = a.tracedPlaces(&kept.Timeline)
	for function := range kept.Places {
		kept.Placed = append(kept.Placed, placeIn(function))
	}
	for _, slip := range kept.Slips {
		kept.Placed = append(kept.Placed, placeIn(slip.Function))
	}
	for _, lapse := range kept.Lapses {
		for _, hop := range slices.Concat(lapse.Cause, lapse.Use) {
			kept.Placed = append(kept.Placed, placeIn(hop.Function))
		}
	}
	for function, digest := range kept.Rehearsed {
		kept.Bodies = append(kept.Bodies, resultcache.Body{Dependency: placeIn(function), Code: digest, Surroundings: function.Surroundings})
	}
	for _, step := range kept.Steps {
		for _, function := range append([]*link.Function{step.Function}, step.Registrars...) {
			kept.Placed = append(kept.Placed, placeIn(function))
		}
	}
	if !a.Damaged() {
		a.results.KeepTimeline(settings, &kept)
	}
	return kept.Timeline
}

func (a *Analysis) consultation(function *link.Function) resultcache.Dependency {
	if function == nil {
		return resultcache.Dependency{}
	}
	return resultcache.Dependency{Key: function.Key, Digest: link.Combine(a.results.Function(function).SummaryHash, function.Surroundings)}
}

func (a *Analysis) isEdited(body resultcache.Body) bool {
	function := a.Program.Function(body.Key)
	return function == nil || body.Surroundings != function.Surroundings || body.Dependency != placeIn(function) && body.Code != function.Load().Digest()
}

func placeIn(function *link.Function) resultcache.Dependency {
	if function == nil {
		return resultcache.Dependency{}
	}
	return resultcache.Dependency{Key: function.Key, Digest: ir.Name(function.Unit.Digest)}
}

// tracedPlaces returns those of the timeline's Places that a trace can lead to. Edits may move the others.
func (a *Analysis) tracedPlaces(line *evidence.Timeline) map[*link.Function][]trace.Place {
	traced, seen := map[*link.Function][]trace.Place{}, map[trace.Ref]bool{{}: true}
	var pending []trace.Ref
	add := func(m *evidence.Misuse) {
		pending = append(append(pending, m.Via...), m.Cause.Inner, m.Cause.Exit, m.Use.Inner, m.Use.Exit)
	}
	for i := range line.Conflicts {
		add(&line.Conflicts[i].Misuse)
	}
	for i := range line.Slips {
		add(&line.Slips[i].Misuse)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		ref := pending[0]
		function := a.Program.Function(ref.Function)
		if seen[ref] || function == nil {
			continue
		}
		seen[ref] = true
		places := a.results.Result(function).Places
		if int(ref.Index) >= len(places) {
			places = line.Places[function]
			traced[function] = places
		}
		if 0 <= ref.Index && int(ref.Index) < len(places) {
			pending = append(pending, places[ref.Index].Inner, places[ref.Index].Exit)
		}
	}
	return traced
}
