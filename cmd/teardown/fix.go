package main

import (
	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/output/fix"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/support/english"
)

// maxFixRounds ends a run whose fixes keep bringing up new ones.
const maxFixRounds = 8

// fixAll applies fixes and analyzes again until none is left, since one fix can
// overlap or uncover another, and what remains must be reported at its new lines.
func fixAll(outcome *check.Outcome, analyze func() (*check.Outcome, error)) (*check.Outcome, error) {
	for range maxFixRounds {
		plan := fix.NewPlan(outcome.Issues, outcome.Editable)
		if plan.Fixed == 0 {
			break
		}
		if err := plan.Apply(outcome.Started); err != nil {
			return nil, err
		}
		warn("fixed " + english.Count(plan.Fixed, "finding"))
		var err error
		if outcome, err = analyze(); err != nil {
			return nil, err
		}
	}
	return outcome, nil
}

func (f *outputFlags) writeDiff(outcome *check.Outcome) error {
	leftOut := map[string]bool{}
	plan := fix.NewPlan(outcome.Issues, func(path string) *source.File {
		file := outcome.Editable(path)
		if file == nil || fix.FitsPatch(file) {
			return file
		}
		if !leftOut[path] {
			warn("the patch leaves out " + render.Printable(project.Relative(outcome.Root, path)) + ", since a patch cannot hold UTF-16 or zero bytes; --fix can change it")
		}
		leftOut[path] = true
		return nil
	})
	patch, err := plan.Diff(func(path string) string { return project.Relative(outcome.Root, path) })
	if err != nil {
		return err
	}
	if plan.Deferred > 0 {
		warn("for overlapping another, the patch leaves out the fix of " + english.Count(plan.Deferred, "finding"))
	}
	// A patch for a program has to keep every byte.
	if f.toTerminal() {
		return writeStdout(printableLines(string(patch)))
	}
	return f.write(patch)
}
