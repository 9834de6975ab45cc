package novelty

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Edit describes a change to a tree.
type Edit struct {
	// Before and After return nil for a file that cannot be read.
	Before, After func(path string) *source.File
	// Origin returns the path that a file had before, or "" for a new one, and whether its text may differ.
	Origin func(path string) (before string, changed bool)

	histories map[string]*history
}

// history tells where the lines of a file come from.
type history struct {
	origin string
	// sources has an entry for each line. It is nil for a file that is new or unchanged.
	sources []lineSource
}

// lineSource is the earlier lines that a line is, or replaces. They count from 1, and end is exclusive.
type lineSource struct {
	start, end int
	kept       bool
	cutAfter   bool // lines that followed it were deleted
}

func (e *Edit) history(path string) *history {
	if known := e.histories[path]; known != nil {
		return known
	}
	origin, changed := e.Origin(path)
	h := &history{origin: origin}
	if origin != "" && changed {
		h.sources = trace(squeezedLines(e.Before(origin)), squeezedLines(e.After(path)))
	}
	if e.histories == nil {
		e.histories = map[string]*history{}
	}
	e.histories[path] = h
	return h
}

// squeeze drops white space: a formatter changes no finding.
func squeeze(line []byte) string { return string(bytes.Join(bytes.Fields(line), nil)) }

func squeezedLines(file *source.File) []string {
	if file == nil {
		return nil
	}
	lines := make([]string, file.LineCount())
	for i := range lines {
		lines[i] = squeeze(file.Line(i + 1))
	}
	return lines
}

func trace(before, after []string) []lineSource {
	sources := make([]lineSource, 0, len(after))
	keepUntil := func(end, shift int) {
		for line := len(sources) + 1; line <= end; line++ {
			sources = append(sources, lineSource{start: line + shift, end: line + shift + 1, kept: true})
		}
	}
	for _, hunk := range lcs.DiffLines(before, after) {
		keepUntil(hunk.ReplStart, hunk.Start-hunk.ReplStart)
		if hunk.ReplStart == hunk.ReplEnd && len(sources) > 0 {
			sources[len(sources)-1].cutAfter = true
		}
		for range hunk.ReplEnd - hunk.ReplStart {
			sources = append(sources, lineSource{start: hunk.Start + 1, end: hunk.End + 1})
		}
	}
	keepUntil(len(after), len(before)-len(after))
	return sources
}

func (e *Edit) sourceOf(at finding.Location) lineSource {
	switch h := e.history(at.File); {
	case h.origin == "":
		return lineSource{}
	case h.sources == nil:
		return lineSource{start: at.Line, end: at.Line + 1, kept: true}
	case at.Line < 1 || at.Line > len(h.sources):
		return lineSource{}
	default:
		return h.sources[at.Line-1]
	}
}

// descends reports whether the line at now is the line at then, or part of what replaced it.
func (e *Edit) descends(now, then finding.Location) bool {
	from := e.sourceOf(now)
	return e.history(now.File).origin == then.File && from.start <= then.Line && then.Line < from.end
}

// keeps reports whether a line was there before, as it is now.
func (e *Edit) keeps(at finding.Location) bool { return e.sourceOf(at).kept }

// Touches reports whether a line of the location has changed. A deletion right
// after it counts: that is how the clearing of a released pointer gets lost.
func (e *Edit) Touches(at finding.Location) bool {
	for last := max(at.Line, at.EndLine); at.Line <= last; at.Line++ {
		if from := e.sourceOf(at); !from.kept || from.cutAfter {
			return true
		}
	}
	return false
}
