package check

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/rules"
)

func (r *run) analyzeC(ctx context.Context) error {
	if !r.options.C {
		return r.summarizeForGo(ctx)
	}
	var targeted []string
	for _, file := range r.listing.Files {
		if r.InTargets(file) && r.holdsC(file) {
			targeted = append(targeted, file)
		}
	}
	if targeted == nil {
		return r.summarizeForGo(ctx)
	}
	var focus []string
	if !r.IsWhole() {
		focus = r.relative(slices.DeleteFunc(slices.Clone(r.listing.Files), func(file string) bool { return !r.InTargets(file) }))
	}
	g := r.newCRegimes()
	for _, file := range targeted {
		r.analyzedC[file] = true
		g.add(r.ConfigOf(file))
	}
	for i := 0; i < len(g.configs); i++ {
		options := r.cOptions(g.configs[i])
		options.Focus, options.Detail, options.OnCgo = focus, r.detail, r.keepCBodies(&g, g.configs[i])
		report, err := cpattern.Analyze(ctx, options)
		if err != nil {
			return err
		}
		r.keepGoverned(&report, &g, g.configs[i])
		for _, skip := range report.Skips {
			if skip.Kind == finding.SkippedFile || skip.Kind == finding.ExcludedFile {
				delete(r.analyzedC, skip.Location.File)
			}
		}
		if i > 0 {
			report.Files, report.Functions = 0, 0 // each analysis reads the whole project
		}
		r.add(report, "c: ", r.Covers)
	}
	return nil
}

func (r *run) newCRegimes() regimes {
	return regimes{setUp: func(settings *config.Config) any {
		o := r.cSetUp(settings)
		return []any{o.Defines, o.IncludeDirs, o.Platform, o.LinkUnits, o.Models, o.Patterns, o.Preview}
	}}
}

// holdsC is true of C files, of Go files that use cgo, and of a named file that C includes.
func (r *run) holdsC(file string) bool {
	switch {
	case project.IsC(file):
		return true
	case project.IsGo(file):
		text, err := r.FS.Read(file)
		return err == nil && ignore.ImportsC(text.Text)
	default:
		return r.Names(file) && r.isIncluded(file)
	}
}

func (r *run) isIncluded(file string) bool {
	quoted, bracketed := []byte(filepath.Base(file)+`"`), []byte(filepath.Base(file)+">")
	return slices.ContainsFunc(r.listing.Files, func(includer string) bool {
		if !project.IsC(includer) {
			return false
		}
		text, err := r.FS.Read(includer)
		if err != nil || !bytes.Contains(text.Text, quoted) && !bytes.Contains(text.Text, bracketed) {
			return false
		}
		for line := range bytes.Lines(text.Text) {
			if _, name, ok := bytes.Cut(line, []byte("include")); ok && (bytes.Contains(name, quoted) || bytes.Contains(name, bracketed)) {
				return true
			}
		}
		return false
	})
}

func (r *run) relative(files []string) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = project.Relative(r.Root, file)
	}
	return names
}

func (r *run) cOptions(governor *config.Config) cpattern.Options {
	options := r.cSetUp(governor)
	options.FS, options.Root, options.Files = r.FS, r.Root, r.relative(r.listing.Files)
	options.Jobs, options.CacheDir, options.Doubts, options.Progress = r.options.Jobs, r.options.CacheDir, r.options.Doubts, r.options.Progress
	options.Unknowns = r.options.Unknowns
	options.MayBorrow = func(file string) bool {
		file = filepath.Join(r.Root, file)
		return r.Gitignores(file) && !r.Excludes(file)
	}
	return options
}

// cSetUp returns the options that a config decides.
func (r *run) cSetUp(governor *config.Config) cpattern.Options {
	settings, base := governor.C, project.Relative(r.Root, r.ConfigDir(governor))
	options := cpattern.Options{Defines: config.Strings(settings.Defines), Platform: string(settings.Platform), Models: settings.Models}
	for _, pattern := range settings.Patterns {
		if governor.Enabled(rules.PatternPrefix + pattern.ID) {
			options.Patterns, options.PatternsFile = append(options.Patterns, pattern), governor.Path
		}
	}
	options.Preview = governor.Previews(rules.C)
	for _, dir := range settings.IncludeDirs {
		options.IncludeDirs = append(options.IncludeDirs, path.Join(base, string(dir)))
	}
	for _, unit := range settings.LinkUnits {
		var globs []string
		for _, pattern := range unit {
			globs = append(globs, path.Join(base, pattern.Glob()))
		}
		options.LinkUnits = append(options.LinkUnits, globs)
	}
	return options
}
