// Package fix applies the edits that findings offer.
package fix

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/support/atomicfile"
)

// Plan is a set of fixes that do not overlap.
type Plan struct {
	// Fixed counts the findings whose fixes are in the plan.
	Fixed int

	files map[string]*source.File
	edits map[string][]udiff.Edit
}

// NewPlan takes each fix whole or not at all. open returns nil for a file that may not be edited.
func NewPlan(issues []finding.Issue, open func(path string) *source.File) *Plan {
	plan := &Plan{files: map[string]*source.File{}, edits: map[string][]udiff.Edit{}}
	for _, issue := range issues {
		if issue.Fix != nil && len(issue.Fix.Edits) > 0 {
			plan.add(issue.Fix, open)
		}
	}
	return plan
}

func (p *Plan) add(fix *finding.Fix, open func(string) *source.File) {
	merged := map[string][]udiff.Edit{}
	for _, edit := range fix.Edits {
		path := edit.Location.File
		file := open(path)
		if file == nil {
			return
		}
		p.files[path] = file
		next, ok := toOffsets(file, edit)
		if !ok {
			return
		}
		if merged[path] == nil {
			merged[path] = slices.Clone(p.edits[path])
		}
		if slices.Contains(merged[path], next) {
			continue // two findings with one remedy
		}
		if slices.ContainsFunc(p.edits[path], func(other udiff.Edit) bool { return conflict(next, other) }) {
			return // a later round may take it
		}
		merged[path] = append(merged[path], next)
	}
	maps.Copy(p.edits, merged)
	p.Fixed++
}

// conflict is also true of two insertions at one point, whose order would be arbitrary.
func conflict(a, b udiff.Edit) bool { return a.Start < b.End && b.Start < a.End || a.Start == b.Start }

func toOffsets(file *source.File, edit finding.Edit) (udiff.Edit, bool) {
	at := edit.Location
	start := file.Offset(at.Line, at.Column)
	end := start
	if at.EndLine > 0 {
		end = file.Offset(at.EndLine, at.EndColumn)
	}
	text := strings.ReplaceAll(edit.NewText, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\n", lineEnding(file, at.Line))
	return udiff.Edit{Start: start, End: end, New: text}, at.Line > 0 && at.Line <= file.LineCount() && start <= end
}

// lineEnding is that of the line itself, since files can mix them, or of the one before the last.
func lineEnding(file *source.File, line int) string {
	line = min(line, file.LineCount()-1)
	if line < 1 {
		return "\n"
	}
	return string(file.Text[file.Offset(line, 1)+len(file.Line(line)) : file.Offset(line+1, 1)])
}

// change is a file's text before and after.
type change struct {
	path  string
	file  *source.File
	after []byte
}

func (p *Plan) changes() ([]change, error) {
	var changes []change
	for _, path := range slices.Sorted(maps.Keys(p.edits)) {
		file := p.files[path]
		after, err := udiff.ApplyBytes(file.Text, p.edits[path])
		if err != nil {
			return nil, fmt.Errorf("cannot fix %s: %w", path, err)
		}
		changes = append(changes, change{path, file, after})
	}
	return changes, nil
}

// Apply writes the files. It writes none if one was modified after the analysis
// began, since the edits' positions would then be stale.
func (p *Plan) Apply(analyzed time.Time) error {
	changes, err := p.changes()
	if err != nil {
		return err
	}
	for _, change := range changes {
		info, err := os.Stat(change.path)
		if err != nil {
			return err
		}
		if modified := info.ModTime(); modified.After(analyzed) && modified.Before(time.Now()) {
			return fmt.Errorf("%s changed while it was being analyzed; run again to fix it", change.path)
		}
	}
	for _, change := range changes {
		if err := atomicfile.Write(change.path, change.file.Encode(change.after)); err != nil {
			return err
		}
	}
	return nil
}
