package render

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// Fewer findings of one type than this are each shown in full.
const minFolded = 3

// fold groups the issues that differ only in the method of a type where they lie. A group stands where its first does.
func fold(issues []finding.Issue) (groups [][]finding.Issue) {
	type key struct {
		rule, group string
		severity    rules.Severity
	}
	keyOf := func(issue finding.Issue) (key, bool) {
		return key{issue.Rule, issue.Group, issue.Severity}, issue.Group != "" && len(issue.Doubts) == 0
	}
	sizes, places := map[key]int{}, map[key]int{}
	for _, issue := range issues {
		if k, folds := keyOf(issue); folds {
			sizes[k]++
		}
	}
	for _, issue := range issues {
		k, folds := keyOf(issue)
		if at, started := places[k]; folds && started {
			groups[at] = append(groups[at], issue)
			continue
		}
		if folds && sizes[k] >= minFolded {
			places[k] = len(groups)
		}
		groups = append(groups, []finding.Issue{issue})
	}
	return groups
}

// writeFolded gives one line to each of the issues that follow the first of a group.
func (r Report) writeFolded(out *bytes.Buffer, issues []finding.Issue) {
	if len(issues) == 0 {
		return
	}
	someFixed := slices.ContainsFunc(issues, func(issue finding.Issue) bool { return issue.Fix != nil })
	fmt.Fprintf(out, "  %s the same holds for `%s` in %d more places:\n", r.paint(cyan, "also:"), Printable(path.Base(issues[0].Group)), len(issues))
	for _, issue := range issues {
		note := ""
		if someFixed && issue.Fix == nil {
			note = r.paint(faint, " (no --fix)")
		}
		fmt.Fprintf(out, "    %s: %s%s\n", r.place(issue.Location), Printable(issue.Function), note)
	}
}
