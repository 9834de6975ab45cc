package check

import (
	"maps"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/rules"
)

// applyComments parts the findings that comments silence from the others, to which it adds those about the comments themselves.
func (r *run) applyComments(findings []finding.Finding) (kept, silenced []finding.Finding) {
	scanned, used := map[string]ignore.Comments{}, ignore.Used{}
	silences := func(as finding.Identity) bool {
		path := as.Location.File
		if _, known := scanned[path]; !known && as.Location.Line > 0 {
			scanned[path] = ignore.Scan(path, r.sources.File(path))
		}
		return scanned[path].Silence(finding.Finding{Rule: as.Rule, Location: as.Location}, used)
	}
	present := map[finding.Identity]bool{}
	for _, found := range findings {
		present[found.Identity()] = true
	}
	for _, found := range findings {
		// A comment at a finding that still stands there is about that one alone, and hides no other caller.
		former := found.FormerIdentity()
		here, unmoved, formerly := silences(found.Identity()), silences(found.UnmovedIdentity()), !present[former] && silences(former)
		if here || unmoved || formerly || slices.ContainsFunc(found.Siblings, silences) {
			silenced = append(silenced, found)
		} else {
			kept = append(kept, found)
		}
	}
	return finding.Normalize(append(kept, r.commentProblems(used)...)), finding.Normalize(silenced)
}

func (r *run) commentProblems(used ignore.Used) (problems []finding.Finding) {
	// Where a function was skipped, a comment may be about a finding that was lost with it.
	incomplete := map[string]bool{}
	for _, skip := range r.skips {
		incomplete[skip.Location.File] = true
	}
	analyzed := maps.Clone(r.analyzedC)
	maps.Copy(analyzed, r.analyzedGo)
	for path := range analyzed {
		if !r.Covers(path) {
			continue
		}
		file, _ := r.FS.Read(path) // not through the sources, which would keep the whole project in memory
		comments, misses := ignore.Scan(path, file), ignore.NearMisses(path, file)
		if comments == nil && misses == nil || project.Real(path) != path || !r.ReportsOn(path) {
			continue
		}
		for _, miss := range misses {
			r.warnings = append(r.warnings, miss.Warning)
		}
		if r.ConfigOf(path).Enabled(rules.UnusedIgnore) {
			problems = append(problems, comments.Problems(used, func(rule string) bool { return !incomplete[path] && r.checked(rule, path) })...)
		}
	}
	return problems
}

// checked reports whether any finding that a rule has in a file is known.
func (r *run) checked(rule, path string) bool {
	record, _ := rules.Lookup(rule)
	switch {
	case !r.ConfigOf(path).Enabled(rule):
		return false
	case record.Language == rules.C:
		return r.analyzedC[path]
	case record.Language == rules.Go && project.IsGo(path):
		return r.analyzedGo[path]
	default:
		return true // it can have none
	}
}
