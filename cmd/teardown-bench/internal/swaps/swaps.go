// Package swaps measures how well the order of shutdown is checked, by exchanging two steps that depend on each other.
package swaps

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// Swap is two lines of a C project, of which the first has to run first.
type Swap struct {
	Name   string `json:"name"`
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
	File   string `json:"file"`
	Lines  [2]int `json:"lines"`
	Why    string `json:"why"`
}

// Validate says what the swap lacks.
func (s Swap) Validate() error {
	switch {
	case !filepath.IsLocal(s.File):
		return errors.New("file must be inside the repository")
	case s.Lines[0] < 1 || s.Lines[0] >= s.Lines[1]:
		return errors.New("lines must be two line numbers, the lower first")
	}
	return s.Project().Validate()
}

// Project returns the tree that the swap is made in.
func (s Swap) Project() corpus.Project {
	return corpus.Project{Name: s.Name, Language: "c", Repo: s.Repo, Commit: s.Commit}
}

// Measure makes each swap of one project in turn, and returns the findings that each brings to its two lines.
func Measure(ctx context.Context, bench corpus.Bench, all []Swap) ([][]runs.Finding, error) {
	p, err := corpus.Pin(ctx, bench.Farm, all[0].Project())
	if err != nil {
		return nil, err
	}
	runner := bench.Runner.With("--format", "json", "--lang", "c")
	return runs.Fill(runner.Slot("swaps", p.Name, p, all), func() (found [][]runs.Finding, err error) {
		scratch, err := os.MkdirTemp(bench.Farm.Dir, ".swap-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		farm := bench.Farm
		farm.Dir = scratch
		tree, err := corpus.Export(ctx, farm, p)
		if err != nil {
			return nil, err
		}
		run := func() ([]runs.Finding, error) {
			out, err := runner.Run(ctx, tree, runs.Target{}, "TEARDOWN_CACHE="+filepath.Join(scratch, "cache"))
			if err := errors.Join(err, out.Failure()); err != nil {
				return nil, err
			}
			report, err := out.Parse()
			return report.Findings, err
		}
		before, err := run()
		if err != nil {
			return nil, err
		}
		for _, s := range all {
			after, err := s.during(tree, run)
			if err != nil {
				return nil, err
			}
			found = append(found, s.added(before, after))
		}
		return found, nil
	})
}

// during calls run while the lines are exchanged.
func (s Swap) during(tree string, run func() ([]runs.Finding, error)) ([]runs.Finding, error) {
	path := filepath.Join(tree, s.File)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines, first, second := bytes.Split(text, []byte("\n")), s.Lines[0]-1, s.Lines[1]-1
	if second >= len(lines) {
		return nil, fmt.Errorf("%s has no line %d", s.File, s.Lines[1])
	}
	lines[first], lines[second] = lines[second], lines[first]
	if err := os.WriteFile(path, bytes.Join(lines, []byte("\n")), 0o644); err != nil {
		return nil, err
	}
	findings, err := run()
	return findings, errors.Join(err, os.WriteFile(path, text, 0o644))
}

// added returns the findings that have a step at one of the lines, and that the tree did not have before.
func (s Swap) added(before, after []runs.Finding) []runs.Finding {
	return slices.DeleteFunc(after, func(f runs.Finding) bool {
		return slices.ContainsFunc(before, func(old runs.Finding) bool { return old.Message == f.Message && old.Function == f.Function }) ||
			!slices.ContainsFunc(f.Steps(), func(step runs.Step) bool {
				return step.Location.File == s.File && slices.Contains(s.Lines[:], step.Location.Line)
			})
	})
}
