package render

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/english"
)

//go:embed page
var pageFiles embed.FS

type page struct {
	Project, Version, Verdict string
	Policy                    string
	Style                     template.CSS
	Script                    template.JS
	Rules, Folders            []tally
	Severities                []tally
	Findings                  []pageFinding
	Remarks                   []string
}

// tally is how many findings have one value.
type tally struct {
	Name  string
	Count int
}

type pageFinding struct {
	Rule, Folder, Place, Function string
	Severity                      rules.Severity
	Message, Advice, Fix          []phrase
	Doubts                        []string
	IsDoubtful                    bool
	Listings                      []listing
}

// phrase is a part of a message: prose, or what stood in backticks.
type phrase struct {
	Text   string
	IsCode bool
}

func phrases(message string) (parts []phrase) {
	for i, text := range strings.Split(Printable(message), "`") {
		if text != "" {
			parts = append(parts, phrase{text, i%2 == 1})
		}
	}
	return parts
}

// tallies counts the issues by a property, the commonest value first.
func tallies(issues []finding.Issue, of func(finding.Issue) string) []tally {
	counts := map[string]int{}
	for _, issue := range issues {
		counts[of(issue)]++
	}
	all := convert(slices.Collect(maps.Keys(counts)), func(name string) tally { return tally{name, counts[name]} })
	slices.SortFunc(all, func(a, b tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return all
}

func ruleOf(issue finding.Issue) string { return issue.Rule }

func (r Report) folderOf(issue finding.Issue) string {
	return Printable(path.Dir(r.path(issue.Location.File)))
}

// html writes one page that needs nothing else. The template keeps analyzed code as text,
// and the page's policy lets no script or style but its own run, and nothing be fetched.
func (r Report) html() ([]byte, error) {
	r.Display, r.Color = nil, false
	layout, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return nil, err
	}
	style, _ := pageFiles.ReadFile("page/report.css") // embedded
	script, _ := pageFiles.ReadFile("page/report.js")
	p := page{
		Project: Printable(filepath.Base(r.Root)), Version: r.Version, Verdict: r.closingLine(),
		Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", allowance(style), allowance(script)),
		Rules:  tallies(r.Issues, ruleOf), Folders: tallies(r.Issues, r.folderOf),
		Severities: tallies(r.Issues, func(issue finding.Issue) string { return string(issue.Severity) }),
		Findings:   convert(r.Issues, r.pageFinding), Remarks: r.remarks(),
	}
	var out bytes.Buffer
	err = layout.Execute(&out, p)
	return out.Bytes(), err
}

func allowance(inline []byte) string {
	digest := sha256.Sum256(inline)
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

func (r Report) pageFinding(issue finding.Issue) pageFinding {
	out := pageFinding{
		Rule: issue.Rule, Folder: r.folderOf(issue), Place: r.place(issue.Location), Function: Printable(issue.Function),
		Severity: issue.Severity, Message: phrases(issue.Message), Advice: phrases(advice(issue)),
		IsDoubtful: issue.Confidence == finding.Low, Doubts: convert(issue.Doubts, reasonOf), Listings: r.listings(issue),
	}
	if issue.Fix != nil {
		out.Fix = phrases(issue.Fix.Message)
	}
	return out
}

// mostRemarks keeps the page about its findings.
const mostRemarks = 200

// remarks lists the errors, the warnings and what was skipped.
func (r Report) remarks() []string {
	remarks := convert(r.Failures, func(failure string) string { return "error: " + Printable(failure) })
	remarks = append(remarks, convert(r.Warnings, r.describeWarning)...)
	for _, skip := range r.Skips {
		if skip.Kind.IsFailure() {
			remarks = append(remarks, r.place(skip.Location)+": "+Printable(DescribeSkip(skip)))
		}
	}
	if more := len(remarks) - mostRemarks; more > 0 {
		remarks = append(remarks[:mostRemarks], english.Count(more, "more remark")+", which --stats lists")
	}
	return remarks
}
