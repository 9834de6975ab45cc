package check

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/novelty"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
)

// causedByNamedFiles returns those of the findings that a hook's files have brought in, though they have no place there.
func (r *run) causedByNamedFiles(ctx context.Context, commit string, candidates []int) ([]finding.Issue, error) {
	if candidates != nil && commit == "" {
		commit = git.Head(ctx, r.Root)
	}
	if commit == "" {
		return nil, nil
	}
	return r.newSince(ctx, commit, candidates, r.Names)
}

// newSince returns the candidates, by their index in r.findings, that go away when the chosen files are as a commit has them.
func (r *run) newSince(ctx context.Context, commit string, candidates []int, chosen func(path string) bool) (issues []finding.Issue, err error) {
	if candidates == nil {
		return nil, nil
	}
	defer r.timed("compare with the base", time.Now())
	difference, err := git.Compare(ctx, r.Root, commit)
	defer func() { err = errors.Join(err, difference.Close()) }()
	if err != nil {
		return nil, err
	}
	overlay := r.overlayOf(difference, chosen)
	all := r.issuesOf(candidates)
	base := r.baseRun(overlay, difference.Origins, all)
	edit := &novelty.Edit{Before: base.sources.File, After: r.sources.File, Origin: func(path string) (string, bool) {
		origin := cmp.Or(difference.Origins[path], path)
		if project.Contains(r.Root, path) && (!overlay.IsRegular(origin) || chosen(path) && !r.Tracks(path) && overlay.OnDisk(path)) {
			return "", true
		}
		return origin, origin != path || !overlay.OnDisk(path)
	}}
	if overlay == nil {
		base.findings = r.findings
	} else if err := base.analyzeAsBase(ctx); err != nil {
		return nil, err
	}
	// What git ignores stays in the base, since the code may need it, but no commit has its findings.
	before := slices.DeleteFunc(slices.Clone(base.findings), func(found finding.Finding) bool {
		return chosen(found.Location.File) && project.Contains(r.Root, found.Location.File) && overlay.OnDisk(found.Location.File) && !r.Tracks(found.Location.File)
	})
	old := edit.Old(before, r.findings)
	for i, issue := range all {
		places := issue.Places()
		touched := slices.IndexFunc(places, func(step finding.Step) bool { return edit.Touches(step.Location) })
		if old[candidates[i]] || touched < 0 && r.isUnknownAt(base, issue.Finding, edit) {
			continue
		}
		if touched > 0 {
			issue.Changed = &places[touched]
		}
		issues = append(issues, issue)
	}
	return issues, nil
}

// overlayOf takes the chosen files back to the commit, and removes those that git does not track yet.
func (r *run) overlayOf(difference *git.Difference, chosen func(path string) bool) *source.FS {
	maps.DeleteFunc(difference.Origins, func(now, _ string) bool { return !chosen(now) })
	changes := map[string]source.Change{}
	for _, file := range r.listing.Files {
		if chosen(file) && !r.Tracks(file) && !r.Gitignores(file) {
			changes[file] = source.Change{}
		}
	}
	for path, change := range difference.Changes {
		if chosen(path) {
			changes[path] = change
		}
	}
	for _, then := range difference.Origins {
		changes[then] = difference.Changes[then]
	}
	return source.Overlay(changes)
}

// baseRun prepares the analysis, under the overlay, of whatever can hold the earlier twins of the issues.
func (r *run) baseRun(overlay *source.FS, origins map[string]string, issues []finding.Issue) *run {
	options := r.options
	options.C, options.Go = false, false
	var named []string
	for _, issue := range issues {
		record, _ := rules.Lookup(issue.Rule)
		isComment := record.Language == rules.AnySource
		options.C = options.C || r.options.C && (record.Language == rules.C || isComment)
		options.Go = options.Go || r.options.Go && (record.Language == rules.Go || isComment && project.IsGo(issue.Location.File))
		if file := cmp.Or(origins[issue.Location.File], issue.Location.File); record.Language != rules.ELF && project.Contains(r.Root, file) {
			named = append(named, file)
		}
	}
	p, listing := r.Under(overlay, origins, r.listing, named)
	base := newRun(p, options, project.NewSources(p))
	base.listing, base.detail = listing, finding.NoDetail
	return base
}

func (r *run) analyzeAsBase(ctx context.Context) error {
	if err := r.analyzeC(ctx); err != nil {
		return err
	}
	// A pattern may name a package that the base lacks. Its findings are then new, as they should be.
	if err := r.analyzeGo(ctx); err != nil && !errors.Is(err, errNoPackage) {
		return err
	}
	r.sift()
	return ctx.Err()
}

// isUnknownAt reports whether the base could not be analyzed where the finding is, so that only changed lines can tell.
func (r *run) isUnknownAt(base *run, found finding.Finding, edit *novelty.Edit) bool {
	if found.Rule == rules.ELFIntegrity {
		return true
	}
	file, _ := edit.Origin(found.Location.File)
	at := slices.IndexFunc(base.skips, func(skip finding.Skip) bool {
		switch skip.Kind {
		case finding.SkippedPackage:
			return project.IsGo(file) && skip.Location.File == filepath.Dir(file)
		case finding.SkippedFunction:
			return skip.Location.File == file && skip.Name == found.Function
		}
		return skip.Kind == finding.SkippedFile && skip.Location.File == file
	})
	if at >= 0 {
		r.warnings = append(r.warnings, finding.Warning{
			Location: finding.Location{File: found.Location.File},
			Message:  "the base could not be analyzed here, so a finding counts as new only if its lines have changed: " + base.skips[at].Reason,
		})
	}
	return at >= 0
}
