package render

import (
	"crypto/sha256"
	"fmt"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/rules"
)

// gitlabIssue has the fields that GitLab's Code Quality report requires.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[rules.Severity]string{rules.Error: "major", rules.Warning: "minor", rules.Note: "info"}

func (r Report) gitlab() ([]byte, error) {
	// GitLab shows one issue for each fingerprint, and compares them with those of the target branch.
	occurrences := map[string]int{}
	return encodeJSON(convert(r.Issues, func(issue finding.Issue) gitlabIssue {
		key := baseline.KeyOf(issue.Finding, r.Root, r.Source).String()
		occurrences[key]++
		out := gitlabIssue{
			Description: Printable(issue.Message), CheckName: issue.Rule, Severity: gitlabSeverities[issue.Severity],
			Fingerprint: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, key, occurrences[key]))),
		}
		at := r.annotated(issue)
		out.Location.Path, out.Location.Lines.Begin = r.path(at.File), max(at.Line, 1)
		return out
	}), len(r.Issues))
}
