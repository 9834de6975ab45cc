package engine

import (
	"context"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rehearse"
	"github.com/teardownlint/teardown/cpattern/internal/resultcache"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// What the timeline or the rules have read of a function, besides its notes. Their results stand while that is unchanged.
const (
	summaryRead byte = 1 << iota
	placesRead
	codeRead
	scriptRead // by a rehearsal, to which less of the code matters
)

// State is an analysis as one run has left it.
type State struct {
	Chart   cache.Key
	Results cache.Addresses
	Read    []byte // by Order
}

// State must follow the timeline and the rules. It is nil if the results are not kept.
func (a *Analysis) State() *State {
	if a.saving.Wait(); !a.options.Cache.Writable() || a.Damaged() {
		return nil
	}
	results, ok := a.results.Addresses()
	if !ok {
		return nil
	}
	a.takeReads(codeRead)
	return &State{Chart: a.results.KeepChart(), Results: results, Read: slices.Clone(a.read)}
}

// takeReads puts down the code that has been loaded since the last call, and returns the keys of the functions for which that is news.
func (a *Analysis) takeReads(how byte) (keys []ir.Name) {
	for order, function := range a.Program.Functions {
		if function.TakeRead() && a.read[order]&how == 0 {
			a.read[order], keys = a.read[order]|how, append(keys, function.Key)
		}
	}
	return keys
}

// Edit is a project in which some files have other code than a State was made from.
type Edit struct {
	Paths []string
	// Units are the indexes of the edited files.
	Units        []int
	File, Before func(unit int) *ir.File
}

// Amendment is the little that an edit has changed.
type Amendment struct {
	// Gaps are those in the edited files.
	Gaps []Gap
	// Chart is the program's.
	Chart *link.Chart
}

// mostAmended keeps the walks of an amendment, which take turns, well below the cost of linking all.
const mostAmended = 1024

// Amend walks the edited functions, and the callers of those whose summaries have changed. It returns nil unless that
// shows that the timeline and the rules would read the same as they did, but for positions in the edited files.
func Amend(ctx context.Context, state *State, edit Edit, options Options) (amendment *Amendment) {
	chart := resultcache.ReadChart(options.Cache, state.Chart)
	if chart == nil {
		return nil
	}
	a := &Analysis{Program: link.NewPart(chart, edit.Paths, edit.File, options.Options), options: options.withDefaults(), read: state.Read}
	a.results = resultcache.OpenPart(options.Cache, state.Results, a.Program, len(chart.Orders), a.options.Room)
	defer a.results.Close()
	defer func() {
		if a.Damaged() {
			_, amendment = recover(), nil // what is lost reads as empty, which its reader may not have survived
		}
	}()
	if slices.ContainsFunc(edit.Units, func(unit int) bool { return !a.linksAlike(a.Program.Unit(unit), edit.Before(unit)) }) {
		return nil
	}

	var w worker
	amendment, walked := &Amendment{Chart: chart}, 0
	chart.Spread(edit.Units, func(order int) bool {
		if walked++; amendment == nil || walked > mostAmended || ctx.Err() != nil {
			amendment = nil
			return false
		}
		function := a.Program.At(order)
		a.Program.Wire(function, a.results.References(function))
		a.analyze(&w, function)
		now, before, isEdited := a.results.Function(function), a.results.Earlier(function), slices.Contains(edit.Units, function.Unit.Index)
		isChanged := now.SummaryHash != before.SummaryHash
		switch {
		case isChanged && a.read[order]&summaryRead != 0, !now.ReadsAlike(before, a.read[order]&placesRead != 0, isEdited), lossOf(now) != lossOf(before):
			amendment = nil
		case isEdited && now.Reason != "":
			amendment.Gaps = append(amendment.Gaps, Gap{function, now.Gap, now.Reason})
		}
		return isChanged
	})
	if amendment == nil || slices.ContainsFunc(edit.Units, func(unit int) bool { return !a.results.BearsAlike(a.Program.Unit(unit)) }) {
		return nil
	}
	return amendment
}

func (a *Analysis) linksAlike(unit *link.Unit, before *ir.File) bool {
	return a.results.LinksAlike(unit, func() *link.Survey { return a.survey(unit, &link.Scope{}) }) &&
		!slices.ContainsFunc(unit.Functions, func(f *link.Function) bool { return a.hasReadEditOf(f, before.Functions[f.Index]) })
}

func (a *Analysis) hasReadEditOf(function *link.Function, before *ir.Function) bool {
	read := a.read[function.Order]
	if read&(codeRead|scriptRead) == 0 {
		return false
	}
	now, old := function.Load(), before.Load()
	return now.Digest() != old.Digest() && (read&codeRead != 0 || rehearse.Digest(a.Program, function, now) != rehearse.Digest(a.Program, function, old))
}

// lossOf says why a function was given up, if it was.
func lossOf(f *resultcache.Function) string {
	if f.Gap != finding.SkippedFunction {
		return ""
	}
	return f.Reason
}
