// Package render writes a result in each of the formats.
package render

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
)

// Report is a result and what is needed to show it.
type Report struct {
	*finding.Result
	// Source returns nil for a file that may not be quoted.
	Source  func(path string) *source.File
	Version string
	Color   bool
	// Display, if set, gives the paths of text meant for a person, in place of root-relative ones.
	Display func(path string) string
	// Warn is told what a format could not hold.
	Warn func(message string)
}

// Formats are the values of --format.
var Formats = []string{"text", "sarif", "json", "github", "line", "gitlab", "html"}

// Render returns the report in one of the Formats.
func (r Report) Render(format string) ([]byte, error) {
	switch format {
	case "sarif":
		return r.sarif(githubLimits)
	case "json":
		return r.json()
	case "github":
		return r.github(), nil
	case "line":
		return r.line(), nil
	case "gitlab":
		return r.gitlab()
	case "html":
		return r.html()
	default:
		return r.text(), nil
	}
}

func (r Report) path(file string) string { return project.Relative(r.Root, file) }

// place is file:line:column, or as much of it as is known.
func (r Report) place(at finding.Location) string {
	text := r.path(at.File)
	if r.Display != nil {
		text = filepath.ToSlash(r.Display(at.File))
	}
	// A path can start a line, where "::" would start a workflow command.
	text = strings.ReplaceAll(Printable(text), "::", `:\x3a`)
	if at.Line > 0 {
		text += ":" + strconv.Itoa(at.Line)
		if at.Column > 0 {
			text += ":" + strconv.Itoa(at.Column)
		}
	}
	return text
}

// Printable makes text from the analyzed code safe for a terminal and for a CI
// log: it is one line, with no control character and no logging command.
func Printable(text string) string {
	var safe strings.Builder
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == utf8.RuneError && size == 1, r < ' ', r == 0x7f,
			r == '[' && (strings.HasSuffix(text[:at], "##") || strings.HasSuffix(text[:at], "##vso")):
			fmt.Fprintf(&safe, `\x%02x`, text[at])
		case r >= 0x80 && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&safe, `\u%04x`, r)
		default:
			safe.WriteRune(r)
		}
		at += size
	}
	return safe.String()
}

func advice(issue finding.Issue) string {
	if issue.Advice != "" {
		return issue.Advice
	}
	rule, _ := rules.Lookup(issue.Rule)
	return rule.Advice
}

// annotated is where a pull request shows the issue: on a changed line, and in the project if it can be.
func (r Report) annotated(issue finding.Issue) finding.Location {
	if issue.Changed != nil {
		return issue.Changed.Location
	}
	for _, step := range issue.Places() {
		if project.Contains(r.Root, step.Location.File) {
			return step.Location
		}
	}
	return issue.Location
}

// story returns the steps to show: the trace, after any cause that it leaves out, and then where other paths start.
func story(issue finding.Issue) []finding.Step {
	told := map[finding.Location]bool{}
	lineOf := func(at finding.Location) finding.Location { return finding.Location{File: at.File, Line: at.Line} }
	for _, step := range issue.Trace {
		told[lineOf(step.Location)] = true
	}
	var causes, otherPaths []finding.Step
	for _, cause := range issue.Related {
		switch {
		case told[lineOf(cause.Location)]:
		case slices.Index(issue.Causes, cause.Location) > 0:
			otherPaths = append(otherPaths, cause)
		default:
			causes = append(causes, cause)
		}
	}
	return slices.Concat(causes, issue.Trace, otherPaths)
}
