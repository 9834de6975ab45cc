package render

import (
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
)

const (
	contextLines = 2
	// Steps further apart than this get a listing each.
	listingGap = 12
	// The page draws no more of a path than this.
	maxPageSteps = 40
)

// listing is a run of lines of one file, with the steps that lie on them.
type listing struct {
	File  string
	Lines []listedLine
}

type listedLine struct {
	Number                int
	Before, Marked, After string
	IsFault               bool
	Steps                 []listedStep
}

type listedStep struct {
	Number  int // 0 for a finding that has no path
	Message []phrase
}

// numbered is a step and its place in the whole story, from 1.
type numbered struct {
	finding.Step
	number int
}

// listings draws an issue's path on its source. A step that goes back up, or far on, starts a new listing.
func (r Report) listings(issue finding.Issue) (listings []listing) {
	steps := shortStory(issue, maxPageSteps)
	if !slices.ContainsFunc(steps, func(step numbered) bool { return sameLine(step.Location, issue.Location) }) {
		steps = append(steps, numbered{Step: finding.Step{Location: issue.Location, Message: issue.Message}})
	}
	for start, end := 0, 1; end <= len(steps); end++ {
		if end < len(steps) {
			last, next := steps[end-1].Location, steps[end].Location
			if next.File == last.File && next.Line >= last.Line && next.Line <= last.Line+listingGap {
				continue
			}
		}
		listings, start = append(listings, r.listing(steps[start:end], issue.Location)), end
	}
	return listings
}

func sameLine(a, b finding.Location) bool { return a.File == b.File && a.Line == b.Line }

func (r Report) listing(steps []numbered, fault finding.Location) listing {
	first, last := steps[0].Location, steps[len(steps)-1].Location
	out := listing{File: Printable(r.path(first.File))}
	from, to := first.Line, last.Line
	if file := r.Source(first.File); file != nil && from > 0 {
		from, to = max(from-contextLines, 1), max(to, min(to+contextLines, file.LineCount()-1))
	}
	for number := from; number <= to; number++ {
		line, marked := listedLine{Number: number}, finding.Location{File: first.File, Line: number, EndLine: number}
		for _, step := range steps {
			if step.Location.Line == number {
				line.Steps, marked = append(line.Steps, listedStep{step.number, phrases(step.Message)}), step.Location
			}
		}
		if line.IsFault = sameLine(marked, fault); line.IsFault {
			marked = fault
		}
		code, _ := r.excerptFrom(marked, true)
		line.Before, line.Marked, line.After = code.before, code.marked, code.after
		out.Lines = append(out.Lines, line)
	}
	return out
}

// shortStory numbers the steps of an issue's story and keeps at most so many. Its ends, the causes, the finding's own
// line and what has changed matter most; then the steps in the file that has to change, and then those nearest to an end.
func shortStory(issue finding.Issue, most int) []numbered {
	var steps []numbered
	for i, step := range story(issue) {
		steps = append(steps, numbered{step, i + 1})
	}
	count := len(steps)
	if count <= most+1 {
		return steps
	}
	distance := func(step numbered) int {
		isAt := func(other finding.Step) bool { return other.Location == step.Location }
		toEnd := min(step.number-1, count-step.number)
		switch {
		case toEnd == 0, step.Location == issue.Location, slices.ContainsFunc(issue.Related, isAt), issue.Changed != nil && isAt(*issue.Changed):
			return toEnd
		case step.Location.File == issue.Location.File:
			return count + toEnd
		}
		return 2*count + toEnd
	}
	slices.SortStableFunc(steps, func(a, b numbered) int { return distance(a) - distance(b) })
	steps = steps[:most]
	slices.SortFunc(steps, func(a, b numbered) int { return a.number - b.number })
	return steps
}
