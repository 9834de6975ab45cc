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

// patchAll does what fixAll does, in memory.
func patchAll(outcome *check.Outcome, projects []*project.Project, analyze func() (*check.Outcome, error)) ([]byte, error) {
	read := func(files *source.FS) {
		for _, p := range projects {
			p.FS = files
		}
	}
	defer read(nil)
	name := func(path string) string { return project.Relative(outcome.Root, path) }
	leftOut := map[string]bool{}
	open := func(path string) *source.File {
		file := outcome.Editable(path)
		if file == nil || fix.FitsPatch(file) {
			return file
		}
		if !leftOut[path] {
			warn("the patch leaves out " + render.Printable(name(path)) + ", since a patch cannot hold UTF-16 or zero bytes; --fix can change it")
		}
		leftOut[path] = true
		return nil
	}
	patch := fix.Patch{}
	for range maxFixRounds {
		plan := fix.NewPlan(outcome.Issues, open)
		if plan.Fixed == 0 {
			break
		}
		err := patch.Add(plan)
		if err != nil {
			return nil, err
		}
		read(patch.Overlay())
		if outcome, err = analyze(); err != nil {
			return nil, err
		}
	}
	return patch.Unified(name), nil
}

func (f *outputFlags) writePatch(patch []byte) error {
	// A patch for a program has to keep every byte.
	if f.toTerminal() {
		return writeStdout(printableLines(string(patch)))
	}
	return f.write(patch)
}
