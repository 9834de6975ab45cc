package render

import (
	"bytes"
	"fmt"

	"github.com/teardownlint/teardown/internal/finding"
)

// line writes the first line of each issue's text, which editors and grep can read.
func (r Report) line() []byte {
	var out bytes.Buffer
	for _, issue := range r.Issues {
		r.writeHeadline(&out, issue)
	}
	return out.Bytes()
}

func (r Report) writeHeadline(out *bytes.Buffer, issue finding.Issue) {
	tag := issue.Rule
	if issue.Confidence == finding.Low {
		tag += ", low confidence"
	}
	fmt.Fprintf(out, "%s %s %s %s\n", r.paint(bold, r.place(issue.Location)+":"), r.paint(severityColors[issue.Severity], string(issue.Severity)+":"),
		r.paint(bold, Printable(issue.Message)), r.paint(faint, "["+tag+"]"))
}
