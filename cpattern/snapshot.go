package cpattern

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// snapshot is the latest run that linked the whole program. Most edits of a function change nothing that a finding
// rests on. A run on such a file has only to show that, and takes the rest of its report from here.
type snapshot struct {
	Files    front.State
	Analysis engine.State
	Plain    cache.Key
	// Placed says, for each file, whether some finding rests on its text or on a position in it.
	Placed []bool
	// Origins has for each plain finding the Order of the functions that its path starts in and is joined in.
	Origins  [][]int
	Modelled map[string]bool
	HasGo    bool
}

func (o *Options) snapshotKey() cache.Key { return sha256.Sum256([]byte("C snapshot " + o.settings())) }

// newSnapshot must follow the rules at once, as it takes all that has been read to matter. It returns nil if nothing is kept.
func newSnapshot(project *front.Project, analysis *engine.Analysis, sources *rules.Sources, origins [][]*link.Function, gaps []evidence.Gap) *snapshot {
	files, results := project.State(), analysis.State()
	if files == nil || results == nil {
		return nil
	}
	s := &snapshot{Files: *files, Analysis: *results, Placed: make([]bool, len(project.Files)), Origins: make([][]int, len(origins)), HasGo: slices.ContainsFunc(project.Files, isGo)}
	for i, file := range project.Files {
		s.Placed[i] = sources.WasRead(file.Path)
	}
	for i, functions := range origins {
		for _, function := range functions {
			s.Origins[i], s.Placed[function.Unit.Index] = append(s.Origins[i], function.Order), true
		}
	}
	for _, gap := range gaps {
		s.Placed[gap.Function.Unit.Index] = true
	}
	return s
}

func (o *Options) keepSnapshot(s *snapshot) {
	store := o.reading().Store()
	if old := o.recallSnapshot(); old != nil && old.Analysis.Chart != s.Analysis.Chart {
		store.Remove(old.Analysis.Chart) // it is large, and would in time displace what is in use
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(s) == nil {
		store.Put(o.snapshotKey(), data.Bytes())
	}
}

func (o *Options) recallSnapshot() *snapshot {
	var s snapshot
	if data, found := o.reading().Store().Get(o.snapshotKey()); !found || gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil {
		return nil
	}
	return &s
}

// mayAmend is false of a run that wants what only the whole program can give.
func (o *Options) mayAmend() bool {
	hasWildcard := func(m Model) bool { return slices.ContainsFunc(m.Names, model.HasWildcard) }
	return o.Focus != nil && o.Patterns == nil && !o.Unknowns && !slices.ContainsFunc(o.Models, hasWildcard)
}

// amend returns the report of a whole run, if the snapshot's findings still stand.
func (o *Options) amend(ctx context.Context, loader *front.Loader) (report Report, ok bool) {
	started := time.Now()
	s := o.recallSnapshot()
	if s == nil || s.HasGo && o.OnCgo != nil {
		return report, false
	}
	wanted := o.Focus
	if o.Detail == finding.NoDetail {
		wanted = nil
	}
	patch := loader.Patch(ctx, &s.Files, wanted, func(unit int) bool { return s.Placed[unit] })
	if patch == nil {
		return report, false
	}
	defer patch.Close()
	plain, amendment := o.readPlain(s.Plain), &engine.Amendment{}
	if plain != nil && patch.Fresh != nil {
		amendment = engine.Amend(ctx, &s.Analysis, engine.Edit{Paths: patch.Paths, Units: patch.Fresh, File: patch.File, Before: patch.Before}, o.analyzing(o.Models, patch.Damaged))
	}
	if plain == nil || amendment == nil || slices.ContainsFunc(patch.Fresh, func(unit int) bool { return o.changesMentions(patch.Before(unit), patch.File(unit)) }) {
		return report, false
	}
	if patch.Fresh != nil {
		o.keepPlain(patch.Digests, plain)
	}
	if o.Detail == finding.NoDetail {
		return o.plainly(patch.Skips, plain), true
	}

	report = Report{Files: len(patch.Paths), Functions: len(s.Analysis.Read) - len(plain.Lost), Skips: patch.Skips, Warnings: patch.Warnings, Modelled: s.Modelled}
	inFocus, sources := o.inFocus(), rules.NewSources(o.FS, o.Root)
	if report.Findings = s.reaching(plain.Findings, amendment.Chart, slices.DeleteFunc(slices.Clone(patch.Fresh), func(unit int) bool {
		return !inFocus(ir.Hash(patch.Paths[unit]))
	})); report.Findings != nil && o.Detail != finding.DetailInFocus {
		return report, false
	}
	report.Skips = append(report.Skips, skipsOf(amendment.Gaps, inFocus, sources)...)
	report.Stages = []finding.Stage{{Name: "amend", Elapsed: time.Since(started)}}
	return report, !patch.Damaged()
}

// reaching returns the findings on which the units have a bearing, though they have no place in them.
func (s *snapshot) reaching(all []finding.Finding, chart *link.Chart, units []int) (findings []finding.Finding) {
	if len(units) == 0 {
		return nil
	}
	reaches := chart.Spread(units, func(int) bool { return true })
	for i, found := range all {
		if slices.ContainsFunc(s.Origins[i], func(order int) bool { return reaches[order] }) {
			findings = append(findings, found)
		}
	}
	return findings
}

// settings are all that a report depends on besides the files.
func (o *Options) settings() string {
	return fmt.Sprintf("%s %s %#v %q %q %v %v\x00", cache.BinaryID(), o.reading().Scope(), o.Models, o.LinkUnits, o.Preview, o.Doubts, o.limits)
}

func isGo(file *ir.File) bool { return strings.HasSuffix(file.Path.String(), ".go") }
