package render

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/english"
)

// The parameters of ANSI's "select graphic rendition".
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

var severityColors = map[rules.Severity]string{rules.Error: red, rules.Warning: yellow, rules.Note: cyan}

const (
	// An excerpt of a long line keeps this many bytes before and after the start of the range.
	excerptBefore, excerptAfter = 80, 120
	// A longer path keeps only the steps that matter most.
	maxTextSteps = 10
)

func (r Report) paint(color, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (r Report) text() []byte {
	var out bytes.Buffer
	for _, group := range fold(r.Issues) {
		r.writeIssue(&out, group[0])
		r.writeFolded(&out, group[1:])
		out.WriteByte('\n')
	}
	return out.Bytes()
}

func (r Report) writeIssue(out *bytes.Buffer, issue finding.Issue) {
	color := severityColors[issue.Severity]
	r.writeHeadline(out, issue)
	steps := shortStory(issue, maxTextSteps)
	gutter := len(strconv.Itoa(issue.Location.Line))
	for _, step := range steps {
		gutter = max(gutter, len(strconv.Itoa(step.Location.Line)))
	}
	gutter += len("  1. ")
	if code, ok := r.excerpt(issue.Location); ok {
		r.writeCode(out, gutter, issue.Location.Line, code.before+r.paint(color, code.marked)+code.after)
		underline := strings.Repeat(" ", columns(code.before)) + r.paint(color, strings.Repeat("^", max(columns(code.marked), 1)))
		fmt.Fprintf(out, "%*s %s %s\n", gutter, "", r.paint(faint, "|"), underline)
	}
	r.writeSteps(out, gutter, steps)
	if issue.Changed != nil {
		fmt.Fprintf(out, "  %s %s\n", r.paint(cyan, "changed:"), r.place(issue.Changed.Location))
	}
	for _, name := range issue.Doubts {
		fmt.Fprintf(out, "  %s %s %s\n", r.paint(yellow, "doubt:"), reasonOf(name), r.paint(faint, "["+name+"]"))
	}
	if text := advice(issue); text != "" {
		fmt.Fprintf(out, "  %s %s\n", r.paint(green, "help:"), Printable(text))
	}
	if issue.Fix != nil {
		fmt.Fprintf(out, "  %s %s\n", r.paint(green, "--fix:"), Printable(issue.Fix.Message))
	}
}

func reasonOf(name string) string {
	if id, ok := doubt.Lookup(name); ok {
		return id.Record().Reason
	}
	return ""
}

func (r Report) writeSteps(out *bytes.Buffer, gutter int, steps []numbered) {
	for i, step := range steps {
		if i > 0 && step.number > steps[i-1].number+1 {
			fmt.Fprintf(out, "     ... %s, which --format json lists\n", english.Count(step.number-steps[i-1].number-1, "more step"))
		}
		fmt.Fprintf(out, "%s %s: %s\n", r.paint(cyan, fmt.Sprintf("%3d.", step.number)), r.place(step.Location), Printable(step.Message))
		next := i + 1
		if next < len(steps) && steps[next].Location.File == step.Location.File && steps[next].Location.Line == step.Location.Line {
			continue // one excerpt serves both
		}
		if code, ok := r.excerpt(step.Location); ok {
			r.writeCode(out, gutter, step.Location.Line, code.before+r.paint(bold, code.marked)+code.after)
		}
	}
}

func (r Report) writeCode(out *bytes.Buffer, gutter, line int, code string) {
	fmt.Fprintf(out, "%s %s\n", r.paint(faint, fmt.Sprintf("%*d |", gutter, line)), code)
}

// excerpt is a printable line of code, split around a range.
type excerpt struct{ before, marked, after string }

// excerpt returns the first line of a location, without its indentation.
func (r Report) excerpt(at finding.Location) (excerpt, bool) { return r.excerptFrom(at, false) }

func (r Report) excerptFrom(at finding.Location, indented bool) (excerpt, bool) {
	if at.Line < 1 {
		return excerpt{}, false
	}
	file := r.Source(at.File)
	if file == nil {
		return excerpt{}, false
	}
	line := bytes.TrimRight(file.Line(at.Line), " \t")
	indent := len(line) - len(bytes.TrimLeft(line, " \t\f"))
	start := min(max(at.Column-1, indent), len(line))
	end := len(line)
	if at.EndLine <= at.Line {
		end = min(max(at.EndColumn-1, start), end)
	}
	from, to := runeStart(line, max(indent, start-excerptBefore)), runeStart(line, min(len(line), start+excerptAfter))
	start, end = runeStart(line, start), runeStart(line, min(end, to))

	// Escaping each prefix, not each part, also catches a sequence that straddles two parts.
	through := func(end int) string { return Printable(strings.ReplaceAll(string(line[from:end]), "\t", " ")) }
	whole, first, second := through(to), len(through(start)), len(through(end))
	code := excerpt{whole[:first], whole[first:second], whole[second:]}
	if from > indent {
		code.before = "..." + code.before
	} else if indented {
		code.before = strings.Repeat(" ", min(indent+3*bytes.Count(line[:indent], []byte("\t")), excerptBefore)) + code.before
	}
	if to < len(line) {
		code.after += "..."
	}
	return code, len(line) > 0
}

func runeStart(text []byte, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// columns is the width of text on a terminal.
func columns(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}
