package render

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

var (
	githubLevels    = map[rules.Severity]string{rules.Error: "error", rules.Warning: "warning", rules.Note: "notice"}
	escapeProperty  = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	escapeAnnotated = strings.NewReplacer("%", "%25", "\n", "%0A")
)

// github writes a workflow command per issue.
func (r Report) github() []byte {
	r.Display = nil
	var out bytes.Buffer
	for _, issue := range r.Issues {
		at := r.annotated(issue)
		fmt.Fprintf(&out, "::%s file=%s", githubLevels[issue.Severity], escapeProperty.Replace(Printable(r.path(at.File))))
		if at.Line > 0 {
			at = r.inUTF16(at)
			fmt.Fprintf(&out, ",line=%d,endLine=%d", at.Line, at.EndLine)
			if at.EndLine == at.Line { // GitHub takes columns only within one line
				fmt.Fprintf(&out, ",col=%d,endColumn=%d", at.Column, at.EndColumn)
			}
		}
		fmt.Fprintf(&out, ",title=teardown (%s)::%s\n", issue.Rule, escapeAnnotated.Replace(r.annotation(issue)))
	}
	return out.Bytes()
}

// annotation starts with the place, since the job's log shows only the message.
func (r Report) annotation(issue finding.Issue) string {
	lines := []string{r.place(issue.Location) + ": " + Printable(issue.Message)}
	for i, step := range story(issue) {
		lines = append(lines, fmt.Sprintf("%d. %s: %s", i+1, r.place(step.Location), Printable(step.Message)))
	}
	return strings.Join(append(lines, "help: "+Printable(advice(issue))), "\n")
}
