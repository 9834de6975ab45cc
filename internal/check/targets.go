package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
)

// targetFailures says which targets were asked for in vain. Source files that
// cannot be analyzed are often named by a glob or a script, so they fail the
// run only if nothing else was analyzed, and never under a hook.
func targetFailures(runs []*run, root string) []string {
	var failures, idleFiles []string
	analyzedSome := false
	for _, r := range runs {
		for _, name := range r.brokenPatterns {
			failures = append(failures, fmt.Sprintf("the package %s does not load", name))
		}
		for _, target := range r.Targets {
			problem := r.problem(target)
			if problem == "" {
				analyzedSome = true
				continue
			}
			problem = describe(target, root) + ": " + problem
			switch {
			case target.Kind == project.File && r.Hook:
			case target.Kind == project.File && project.IsSource(target.Path):
				idleFiles = append(idleFiles, problem)
			default:
				failures = append(failures, problem)
			}
		}
	}
	if !analyzedSome {
		failures = append(failures, idleFiles...)
	}
	slices.Sort(failures)
	return slices.Compact(failures)
}

func describe(target project.Target, root string) string {
	if target.Kind == project.Pattern {
		return target.Argument
	}
	return project.Relative(root, target.Path)
}

// problem returns "" for a target that was analyzed.
func (r *run) problem(target project.Target) string {
	skipped := func(matches func(finding.Skip) bool) bool {
		return slices.ContainsFunc(r.skips, func(skip finding.Skip) bool { return skip.Kind.IsFailure() && matches(skip) })
	}
	switch {
	case target.Kind == project.Pattern && !r.options.Go:
		return "no such file or folder"
	case target.Kind == project.Pattern && len(r.analyzedGo) == 0:
		return "no such file or folder, and no Go package that can be analyzed"
	case target.Kind == project.Pattern:
		return ""
	case r.Excludes(target.Path):
		return "nothing to analyze: the config excludes it"
	case target.Kind == project.Binary:
		return ""
	case target.Kind == project.Folder && target.Path != r.Root && skipped(func(skip finding.Skip) bool {
		return skip.Kind == finding.SkippedPackage && skip.Location.File == target.Path
	}):
		return "the Go package does not load"
	case r.analyzedBelow(target.Path):
		return ""
	case skipped(func(skip finding.Skip) bool {
		return project.Contains(target.Path, skip.Location.File) || project.Contains(skip.Location.File, target.Path)
	}):
		return "nothing could be analyzed"
	default:
		return "nothing to analyze: " + cmp.Or(r.WhyEmpty(r.listing, target.Path, func(path string) bool {
			return project.IsSource(path) && r.wantsLanguageOf(path)
		}), r.expected()+r.leftOut(target.Path))
	}
}

func (r *run) analyzedBelow(path string) bool {
	for _, analyzed := range []map[string]bool{r.analyzedC, r.analyzedGo} {
		if analyzed[path] {
			return true
		}
		for file := range analyzed {
			if project.Contains(path, file) {
				return true
			}
		}
	}
	return false
}

// leftOut says what a folder holds in place of code that can be analyzed.
func (r *run) leftOut(path string) string {
	var reasons []string
	for _, skip := range r.skips {
		if skip.Kind == finding.ExcludedFile && project.Contains(path, skip.Location.File) {
			reasons = append(reasons, skip.Reason)
		}
	}
	for _, file := range r.listing.Files {
		switch extension := filepath.Ext(file); {
		case !project.Contains(path, file):
		case extension == ".cc", extension == ".cpp", extension == ".cxx":
			reasons = append(reasons, "C++")
		case project.IsSource(file) && !r.wantsLanguageOf(file):
			reasons = append(reasons, "left out by --lang")
		case project.IsGo(file) && r.Disowns(file):
			reasons = append(reasons, "external")
		}
	}
	if reasons == nil {
		return ""
	}
	slices.Sort(reasons)
	return " (what is there is " + strings.Join(slices.Compact(reasons), ", or ") + ")"
}

func (r *run) expected() string {
	switch {
	case !r.options.Go:
		return "no C source"
	case !r.options.C:
		return "no Go source for this platform and these build tags"
	default:
		return "no C source, and no Go source for this platform and these build tags"
	}
}
