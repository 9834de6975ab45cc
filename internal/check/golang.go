package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/config"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/godriver"
	"github.com/teardownlint/teardown/internal/project"
)

func (r *run) analyzeGo(ctx context.Context) error {
	if !r.options.Go {
		return nil
	}
	onDisk, patterns := r.goOptions()
	if len(onDisk.Folders)+len(onDisk.Files) > 0 {
		report, err := r.forEachTagSet(ctx, onDisk)
		if err != nil {
			return err
		}
		r.add(report, "go: ", func(path string) bool { return !r.Disowns(path) })
	}
	if patterns.Patterns != nil {
		report, err := r.forEachTagSet(ctx, patterns)
		if err != nil {
			return fmt.Errorf("no such file or folder, and not a Go package: %w", err)
		}
		r.Import(report.Analyzed)
		for _, skip := range report.Skips {
			if skip.Kind == finding.SkippedPackage {
				r.brokenPatterns = append(r.brokenPatterns, skip.Name)
			}
		}
		r.add(report, "go: ", func(string) bool { return true })
	}
	return nil
}

// goOptions keeps patterns apart, since all that they match is named as a target.
func (r *run) goOptions() (onDisk, patterns godriver.Options) {
	onDisk = godriver.Options{
		Root: r.Root, Dir: r.Root, Models: r.Config.Go.Models,
		Jobs: r.options.Jobs, CacheDir: r.options.CacheDir, Progress: r.options.Progress,
	}
	patterns = onDisk
	for _, folder := range r.paths(project.Folder, project.Tree) {
		if slices.ContainsFunc(r.listing.Files, func(file string) bool { return project.IsGo(file) && project.Contains(folder, file) }) {
			onDisk.Folders = append(onDisk.Folders, folder)
		}
	}
	for _, file := range r.paths(project.File) {
		if _, readable := slices.BinarySearch(r.listing.Files, file); readable && project.IsGo(file) {
			onDisk.Files = append(onDisk.Files, file)
		}
	}
	for _, target := range r.Targets {
		if target.Kind == project.Pattern {
			patterns.Dir = target.Path
			patterns.Patterns = append(patterns.Patterns, target.Argument)
		}
	}
	return onDisk, patterns
}

// forEachTagSet merges the reports for all of the config's sets of build tags.
func (r *run) forEachTagSet(ctx context.Context, options godriver.Options) (finding.Report, error) {
	tagSets := r.Config.Go.Tags
	if len(tagSets) == 0 {
		tagSets = [][]config.BuildTag{nil}
	}
	var merged finding.Report
	for _, tags := range tagSets {
		options.Tags = config.Strings(tags)
		report, err := godriver.Analyze(ctx, options)
		if err != nil {
			return merged, err
		}
		merged.Findings = append(merged.Findings, report.Findings...)
		merged.Skips = append(merged.Skips, report.Skips...)
		merged.Stages = append(merged.Stages, report.Stages...)
		merged.Functions = max(merged.Functions, report.Functions) // the sets mostly overlap
		merged.Analyzed = append(merged.Analyzed, report.Analyzed...)
	}
	for i, file := range merged.Analyzed {
		if !project.Contains(r.Root, file) {
			merged.Analyzed[i] = project.Real(file) // GOROOT is often a link
		}
		r.analyzedGo[merged.Analyzed[i]] = true
	}
	slices.Sort(merged.Analyzed)
	merged.Analyzed = slices.Compact(merged.Analyzed)
	merged.Files = len(merged.Analyzed)
	merged.Skips = slices.DeleteFunc(merged.Skips, func(skip finding.Skip) bool {
		return skip.Kind == finding.ExcludedFile && r.analyzedGo[skip.Location.File]
	})
	return merged, nil
}
