package render

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/english"
)

// skipKinds gives each kind its name in JSON and SARIF, and its words in text.
var skipKinds = map[finding.SkipKind]struct{ id, verb, noun string }{
	finding.SkippedFile:     {"skipped-file", "skipped", "file"},
	finding.SkippedPackage:  {"skipped-package", "skipped", "package"},
	finding.SkippedFunction: {"skipped-function", "skipped", "function"},
	finding.PartialFunction: {"partial-function", "analyzed only some paths of", "function"},
	finding.ExcludedFile:    {"excluded-file", "left out", "file"},
}

// briefSkips is how many skips of each kind are named without --stats.
var briefSkips = map[finding.SkipKind]int{finding.SkippedFile: 20, finding.SkippedPackage: 20, finding.SkippedFunction: 5}

// DescribeSkip says what was skipped, and why.
func DescribeSkip(skip finding.Skip) string {
	kind := skipKinds[skip.Kind]
	subject := kind.noun
	if skip.Name != "" {
		subject += " " + skip.Name
	}
	return fmt.Sprintf("%s %s: %s", kind.verb, subject, strings.Join(strings.Fields(skip.Reason), " "))
}

// Detail is how much of what was skipped the summary names.
type Detail uint8

// Stats also gives the unknown code that hides the most, and the time of each stage.
const (
	Brief Detail = iota
	AllFailures
	Stats
)

// Summary is for standard error: the warnings, what was skipped, and a closing line.
func (r Report) Summary(detail Detail) string {
	var out strings.Builder
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "teardown: %s\n", r.describeWarning(warning))
	}
	counts := map[finding.SkipKind]int{}
	for _, skip := range r.Skips {
		counts[skip.Kind]++
		if detail == Stats || skip.Kind.IsFailure() && (detail == AllFailures || counts[skip.Kind] <= briefSkips[skip.Kind]) {
			fmt.Fprintf(&out, "teardown: %s: %s\n", r.place(skip.Location), Printable(DescribeSkip(skip)))
		}
	}
	if detail == Stats {
		for _, unknown := range r.Unknowns {
			fmt.Fprintf(&out, "teardown: %s\n", describeUnknown(unknown))
		}
		for _, stage := range r.Stages {
			fmt.Fprintf(&out, "teardown: %8.3f s  %s\n", stage.Elapsed.Round(time.Millisecond).Seconds(), stage.Name)
		}
	}
	if byRule := tallies(r.Issues, ruleOf); len(r.Issues) >= longReport {
		for _, rule := range byRule {
			fmt.Fprintf(&out, "%*d  %s\n", len(strconv.Itoa(byRule[0].Count))+2, rule.Count, rule.Name)
		}
	}
	out.WriteString(strings.TrimSuffix(r.closingLine(), "."))
	if len(r.Skips) > 0 && detail != Stats {
		out.WriteString(" (--stats lists them)")
	}
	return out.String() + ".\n"
}

func describeUnknown(u finding.Unknown) string {
	text := fmt.Sprintf("unknown %s %s is given pointers by %s in %s", u.Kind, Printable(u.Name), english.Count(u.Calls, "call"), english.Count(u.Callers, "function"))
	if u.Release {
		text += ", and is named as a release"
	}
	return text
}

// longReport is the number of findings from which the summary counts them by rule.
const longReport = 10

func (r Report) describeWarning(warning finding.Warning) string {
	if warning.Location.File == "" {
		return "warning: " + Printable(warning.Message)
	}
	return r.place(warning.Location) + ": warning: " + Printable(warning.Message)
}

func (r Report) closingLine() string {
	counts := map[finding.SkipKind]int{}
	for _, skip := range r.Skips {
		counts[skip.Kind]++
	}
	return fmt.Sprintf("%s%s. Analyzed %s and %s; %s.", r.verdict(), r.hiddenNote(),
		english.Count(r.Files, "file"), english.Count(r.Functions, "function"), gaps(counts))
}

func (r Report) verdict() string {
	switch {
	case len(r.Issues) > 0:
		return r.paint(red, english.Count(len(r.Issues), "finding"))
	case len(r.Failures) > 0:
		return r.paint(yellow, "Incomplete run")
	default:
		return r.paint(green, "No findings")
	}
}

func (r Report) hiddenNote() string {
	fixable := 0
	for _, issue := range r.Issues {
		if issue.Fix != nil {
			fixable++
		}
	}
	var notes []string
	note := func(count int, text string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%d %s", count, text))
		}
	}
	note(fixable, "fixable with --fix")
	note(r.Hidden.Ignored, "ignored by comments")
	note(r.Hidden.Baselined, "in the baseline")
	note(r.Hidden.Old, "in unchanged code")
	note(r.Hidden.LowConfidence, "more with --min-confidence low")
	if notes == nil {
		return ""
	}
	return " (" + strings.Join(notes, ", ") + ")"
}

func gaps(counts map[finding.SkipKind]int) string {
	var skipped []string
	for _, kind := range []finding.SkipKind{finding.SkippedFile, finding.SkippedPackage, finding.SkippedFunction} {
		if counts[kind] > 0 {
			skipped = append(skipped, english.Count(counts[kind], skipKinds[kind].noun))
		}
	}
	text := "skipped none"
	if skipped != nil {
		text = "skipped " + strings.Join(skipped, ", ")
	}
	for _, kind := range []finding.SkipKind{finding.PartialFunction, finding.ExcludedFile} {
		if counts[kind] > 0 {
			text += "; " + skipKinds[kind].verb + " " + english.Count(counts[kind], skipKinds[kind].noun)
		}
	}
	return text
}
