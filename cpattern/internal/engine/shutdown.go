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

// Timeline returns the program's. What no edit has touched is taken from the cache.
func (a *Analysis) Timeline(units link.LinkUnits) evidence.Timeline {
	if a.options.Cache == nil {
		return timeline.Build(a.Shutdown(&units))
	}
	settings := fmt.Sprintf("%q", units.Configured)
	replayed := a.replayed(units, settings)
	for _, consulted := range replayed.Consulted {
		a.read[a.Program.Function(consulted.Key).Order] |= summaryRead
	}
	a.takeReads(codeRead)
	line := replayed.Timeline
	kept := a.results.Rehearsals(settings)
	if !areUnchanged(kept.Read, &units) {
		kept = resultcache.Rehearsals{}
	}
	for _, key := range kept.Code {
		a.read[a.Program.Function(key).Order] |= scriptRead
	}
	var isNew bool
	if kept.All, isNew = timeline.Rehearse(a.Shutdown(noteReads(units, &kept.Read)), line.Steps, kept.All); isNew && !a.Damaged() {
		kept.Code = append(kept.Code, a.takeReads(scriptRead)...)
		a.results.KeepRehearsals(settings, &kept)
	}
	for _, rehearsal := range kept.All {
		a.read[rehearsal.Sequence.Order] |= codeRead
	}
	line.Add(kept.All)
	return line
}

// noteReads returns link units that add to the list each build file that they read.
func noteReads(units link.LinkUnits, files *[]resultcache.BuildFile) *link.LinkUnits {
	read, listed := units.Read, map[string]bool{}
	for _, file := range *files {
		listed[file.Path] = true
	}
	units.Read = func(path string) []byte {
		text := read(path)
		if !listed[path] {
			listed[path], *files = true, append(*files, resultcache.BuildFile{Path: path, Digest: ir.Hash(string(text))})
		}
		return text
	}
	return &units
}

func areUnchanged(files []resultcache.BuildFile, units *link.LinkUnits) bool {
	return !slices.ContainsFunc(files, func(file resultcache.BuildFile) bool { return file.Digest != ir.Hash(string(units.Read(file.Path))) })
}

// replayed returns the timeline without its rehearsals.
func (a *Analysis) replayed(units link.LinkUnits, settings string) *resultcache.Timeline {
	if kept := a.results.Timeline(settings, func(kept *resultcache.Timeline) bool {
		return !slices.ContainsFunc(kept.Consulted, func(d resultcache.Dependency) bool { return d != a.consultation(a.Program.Function(d.Key)) }) &&
			!slices.ContainsFunc(kept.Placed, func(d resultcache.Dependency) bool { return d != placeIn(a.Program.Function(d.Key)) }) &&
			areUnchanged(kept.Read, &units)
	}); kept != nil {
		return kept
	}

	var kept resultcache.Timeline
	in := a.Shutdown(noteReads(units, &kept.Read))
	consulted, results := make([]bool, len(a.Program.Functions)), in.Results
	in.Results = func(function *link.Function) *summary.Result {
		if !consulted[function.Order] {
			consulted[function.Order], kept.Consulted = true, append(kept.Consulted, a.consultation(function))
		}
		return results(function)
	}
	kept.Timeline = timeline.Replay(in)
	kept.Places = a.tracedPlaces(&kept.Timeline)
	for function := range kept.Places {
		kept.Placed = append(kept.Placed, placeIn(function))
	}
	for _, slip := range kept.Slips {
		kept.Placed = append(kept.Placed, placeIn(slip.Function))
	}
	for _, step := range kept.Steps {
		for _, function := range append([]*link.Function{step.Function}, step.Registrars...) {
			kept.Placed = append(kept.Placed, placeIn(function))
		}
	}
	if !a.Damaged() {
		a.results.KeepTimeline(settings, &kept)
	}
	return &kept
}

func (a *Analysis) consultation(function *link.Function) resultcache.Dependency {
	if function == nil {
		return resultcache.Dependency{}
	}
	return resultcache.Dependency{Key: function.Key, Digest: link.Combine(a.results.Function(function).SummaryHash, function.Surroundings)}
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
