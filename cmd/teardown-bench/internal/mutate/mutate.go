// Package mutate measures how well a C project's own release functions are understood,
// by making one slip in every function that allows it and counting those reported.
package mutate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// Kinds are the slips: a release made twice, and one left out.
var Kinds = []string{"repeat", "drop"}

// Slip is one planted bug.
type Slip struct {
	At       runs.Place
	Callee   string
	Reported bool
}

// Measure plants slips of one kind in a copy of the project, and says which are reported.
func Measure(ctx context.Context, bench corpus.Bench, p corpus.Project, kind string) ([]Slip, error) {
	p, err := corpus.Pin(ctx, bench.Farm, p)
	if err != nil {
		return nil, err
	}
	runner := bench.Runner.With("--no-cache", "--format", "json", "--lang", "c")
	return runs.Fill(runner.Slot("mutants", p.Name, p, kind), func() ([]Slip, error) {
		original, err := corpus.Export(ctx, bench.Farm, p)
		if err != nil {
			return nil, err
		}
		tree, err := os.MkdirTemp(bench.Farm.Dir, ".mutant-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(tree) }()
		if err := copyOwnCode(tree, original); err != nil {
			return nil, err
		}
		functions, err := listFunctions(ctx, tree)
		if err != nil {
			return nil, err
		}
		slips, err := plant(tree, functions, kind)
		if err != nil {
			return nil, err
		}
		out, err := runner.Run(ctx, tree, runs.Target{})
		if err := errors.Join(err, out.Failure()); err != nil {
			return nil, err
		}
		report, err := out.Parse()
		markReported(slips, report.Findings)
		return slips, err
	})
}

// copyOwnCode leaves out the folders on which teardown does not report.
func copyOwnCode(to, from string) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	return filepath.WalkDir(to, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"vendor", "third_party", "testdata"}, entry.Name()) {
			return cmp.Or(os.RemoveAll(path), fs.SkipDir)
		}
		return err
	})
}

func listFunctions(ctx context.Context, tree string) ([]function, error) {
	// --options=NONE keeps a .ctags.d in the analyzed tree from configuring the run.
	command := exec.CommandContext(ctx, "ctags", "--options=NONE", "-R", "--languages=C", "--kinds-C=f", "--fields=+neS", "--links=no", "--output-format=json", "-f", "-")
	command.Dir = tree
	tags, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("this needs Universal Ctags: %w", err)
	}
	var functions []function
	for line := range bytes.Lines(tags) {
		var f function
		if err := json.Unmarshal(line, &f); err != nil {
			return nil, fmt.Errorf("cannot read the output of ctags: %w", err)
		}
		if f.End > f.Line {
			functions = append(functions, f)
		}
	}
	slices.SortFunc(functions, func(a, b function) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return functions, nil
}

func plant(tree string, functions []function, kind string) ([]Slip, error) {
	texts, definitions := map[string][]string{}, map[string]int{}
	for _, f := range functions {
		definitions[f.Name]++
		if texts[f.Path] == nil {
			text, err := os.ReadFile(filepath.Join(tree, f.Path))
			if err != nil {
				return nil, err
			}
			texts[f.Path] = strings.Split(string(text), "\n")
		}
	}
	// Ctags also ends a line at a lone carriage return.
	functions = slices.DeleteFunc(functions, func(f function) bool { return f.End > len(texts[f.Path]) })
	releasers := map[string]bool{}
	for _, f := range functions {
		releasers[f.Name] = definitions[f.Name] == 1 && f.freesItsParameter(texts[f.Path])
	}
	slip := function.repeat
	if kind == "drop" {
		slip = function.drop
	}
	var slips []Slip
	for _, f := range functions {
		if filepath.Ext(f.Path) != ".c" {
			continue
		}
		if line, callee := slip(f, texts[f.Path], releasers); line > 0 {
			slips = append(slips, Slip{At: runs.Place{File: f.Path, Line: line}, Callee: callee})
			if err := os.WriteFile(filepath.Join(tree, f.Path), []byte(strings.Join(texts[f.Path], "\n")), 0o644); err != nil {
				return nil, err
			}
		}
	}
	return slips, nil
}

func markReported(slips []Slip, findings []runs.Finding) {
	reported := map[runs.Place]bool{}
	for _, f := range findings {
		for _, step := range f.Steps() {
			reported[step.Location] = true
		}
	}
	for i := range slips {
		slips[i].Reported = reported[slips[i].At]
	}
}

// BlindSpots returns the slips that were not reported, grouped by callee, the largest group first.
func BlindSpots(slips []Slip) [][]Slip {
	var groups [][]Slip
	for _, slip := range slips {
		if slip.Reported {
			continue
		}
		if at := slices.IndexFunc(groups, func(group []Slip) bool { return group[0].Callee == slip.Callee }); at >= 0 {
			groups[at] = append(groups[at], slip)
		} else {
			groups = append(groups, []Slip{slip})
		}
	}
	slices.SortStableFunc(groups, func(a, b []Slip) int { return len(b) - len(a) })
	return groups
}
