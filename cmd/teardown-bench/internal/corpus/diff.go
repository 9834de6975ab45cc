package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// ChangeKind is what happened to a finding between two runs.
type ChangeKind string

// The kinds of change.
const (
	Appeared ChangeKind = "appeared"
	Vanished ChangeKind = "vanished"
	Raised   ChangeKind = "raised" // to high confidence
	Lowered  ChangeKind = "lowered"
	Moved    ChangeKind = "moved"
)

// Change is a finding that two runs do not report alike: as the later run has it, unless it vanished.
type Change struct {
	Kind    ChangeKind
	Finding Finding
}

// Changes pairs the findings that tell of one fault, and returns those that are left over or differ.
func Changes(before, after []Finding) []Change {
	partners := make([]*Finding, len(after))
	left := slices.Clone(before)
	for _, matches := range []func(a, b Fault) bool{Fault.Equal, Fault.Same} {
		faults := make([]Fault, len(left))
		for i, f := range left {
			faults[i] = f.Fault()
		}
		for i, f := range after {
			fault := f.Fault()
			if partners[i] != nil {
				continue
			}
			if at := slices.IndexFunc(faults, func(old Fault) bool { return matches(old, fault) }); at >= 0 {
				partners[i] = new(left[at])
				left, faults = slices.Delete(left, at, at+1), slices.Delete(faults, at, at+1)
			}
		}
	}
	var changes []Change
	for _, f := range left {
		changes = append(changes, Change{Vanished, f})
	}
	for i, f := range after {
		switch old := partners[i]; {
		case old == nil:
			changes = append(changes, Change{Appeared, f})
		case f.IsConfident() && !old.IsConfident():
			changes = append(changes, Change{Raised, f})
		case !f.IsConfident() && old.IsConfident():
			changes = append(changes, Change{Lowered, f})
		case f.Location != old.Location:
			changes = append(changes, Change{Moved, f})
		}
	}
	return changes
}

// SkipChanges describes what only one of two runs skipped.
func SkipChanges(before, after Run) ([]string, error) {
	earlier, errBefore := before.Parse()
	later, errAfter := after.Parse()
	var lines []string
	list := func(change string, skips, others []runs.Skip) {
		for _, s := range skips {
			if !slices.Contains(others, s) {
				lines = append(lines, fmt.Sprintf("%s %s %s %s [%s] %s", change, after.Project.Name, s.Location, s.Name, s.Kind, s.Reason))
			}
		}
	}
	list("no longer skipped", earlier.Skipped, later.Skipped)
	list("newly skipped", later.Skipped, earlier.Skipped)
	return lines, errors.Join(errBefore, errAfter)
}

// ExactDiff returns a patch between two reports, which is empty if they are the same but for the names of doubts.
func ExactDiff(labelBefore, labelAfter string, before, after Run) (string, error) {
	earlier, errBefore := withoutDoubts(before)
	later, errAfter := withoutDoubts(after)
	return udiff.Unified(labelBefore, labelAfter, earlier, later), errors.Join(errBefore, errAfter)
}

func withoutDoubts(r Run) (string, error) {
	var report map[string]any
	if err := json.Unmarshal(r.Report, &report); err != nil {
		return "", err
	}
	findings, _ := report["findings"].([]any)
	for _, f := range findings {
		fields, _ := f.(map[string]any)
		delete(fields, "doubts")
	}
	text, err := json.MarshalIndent(report, "", " ")
	return fmt.Sprintf("exit status %d\n%s\n", r.Status, text), err
}
