// Package corpus runs teardown on whole projects at pinned commits, and compares the results.
package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// Languages are those that a project can have.
var Languages = []string{"c", "go"}

// Project is one line of a list of projects.
type Project struct {
	Name     string `json:"name"`
	Language string `json:"language"`
	Repo     string `json:"repo"`
	// Commit is any revision; without one, the clone's head is taken.
	Commit string `json:"commit"`
	runs.Target
	// Dependencies has the Go packages that it imports reported on too.
	Dependencies bool `json:"dependencies,omitempty"`
	// Modules, if given, are the only dependencies that count.
	Modules []string `json:"modules,omitempty"`
}

// Validate says what the project lacks.
func (p Project) Validate() error {
	switch {
	case !trees.IsName(p.Name):
		return fmt.Errorf("the name %q cannot name a folder", p.Name)
	case p.Repo == "":
		return errors.New("a project needs a repo")
	case p.Module != "" && !filepath.IsLocal(p.Module):
		return errors.New("module must be a folder inside the repository")
	}
	return suggest.Check("language", p.Language, Languages)
}

// Choose returns the projects of a language and with the given names. An empty filter admits all.
func Choose(all []Project, language string, names []string) ([]Project, error) {
	var known []string
	for _, p := range all {
		if slices.Contains(known, p.Name) {
			return nil, fmt.Errorf("two projects are named %s", p.Name)
		}
		known = append(known, p.Name)
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(p Project) bool {
		return language != "" && p.Language != language || len(names) > 0 && !slices.Contains(names, p.Name)
	})
	for _, name := range names {
		if len(known) > 0 {
			if err := suggest.Check("project", name, known); err != nil {
				return nil, err
			}
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no project is chosen")
	}
	return chosen, nil
}

// Mode is how a run uses the cache and the cores. It must never change the report.
type Mode string

// The modes.
const (
	Cached Mode = "cached" // with the user's cache as it is: cheapest, but its time means nothing
	Cold   Mode = "cold"
	Warm   Mode = "warm" // the second run with a cache of its own
	OneJob Mode = "one-job"
)

// Modes names them all.
var Modes = []string{string(Cached), string(Cold), string(Warm), string(OneJob)}

// Run is one binary's result on one project, doubtful findings included.
type Run struct {
	Project Project `json:"project"`
	runs.Output
}

// Bench runs one binary on projects.
type Bench struct {
	Farm     trees.Farm
	Runner   runs.Runner
	Mode     Mode
	Progress io.Writer
}

// With returns a bench whose runs get more flags.
func (b Bench) With(flags ...string) Bench {
	b.Runner = b.Runner.With(flags...)
	return b
}

// Run returns the stored run, or makes it. One in which teardown could not do the job is an error, and is not stored.
func (b Bench) Run(ctx context.Context, p Project) (Run, error) {
	p, err := Pin(ctx, b.Farm, p)
	if err != nil {
		return Run{}, err
	}
	runner := b.Runner.With("--format", "json", "--min-confidence", "low", "--lang", p.Language)
	slot := runner.Slot(p.Language, p.Name, p, b.Mode)
	if cold := runner.Slot(p.Language, p.Name, p, Cold); b.Mode == Cached && !slot.IsFilled() && cold.IsFilled() {
		slot = cold
	}
	return runs.Fill(slot, func() (Run, error) {
		tree, err := Export(ctx, b.Farm, p)
		if err != nil {
			return Run{}, err
		}
		target := p.Target
		if p.Dependencies {
			if target, err = withDependencies(ctx, tree, target, p.Modules); err != nil {
				return Run{}, err
			}
		}
		out, err := runIn(ctx, b.Mode, runner, tree, target)
		if err == nil && (!p.Dependencies || !onlyLacksPackages(out)) {
			err = out.Failure()
		}
		if err != nil {
			return Run{}, fmt.Errorf("%s: %w", p.Name, err)
		}
		fmt.Fprintf(b.Progress, "ran %s, %s: %.1f CPU s\n", p.Name, b.Mode, out.CPU)
		return Run{p, out}, nil
	})
}

func runIn(ctx context.Context, mode Mode, runner runs.Runner, tree string, target runs.Target) (runs.Output, error) {
	switch mode {
	case Cold:
		runner = runner.With("--no-cache")
	case OneJob:
		runner = runner.With("--no-cache", "--jobs", "1")
	case Warm:
		cache, err := os.MkdirTemp("", "teardown-bench-")
		if err != nil {
			return runs.Output{}, err
		}
		defer func() { _ = os.RemoveAll(cache) }()
		if out, err := runner.Run(ctx, tree, target, "TEARDOWN_CACHE="+cache); err != nil {
			return out, err
		}
		return runner.Run(ctx, tree, target, "TEARDOWN_CACHE="+cache)
	}
	return runner.Run(ctx, tree, target)
}

// Pin gives the project's commit its full name, which verdicts and stored runs go by.
func Pin(ctx context.Context, farm trees.Farm, p Project) (Project, error) {
	if trees.IsFullCommit(p.Commit) {
		return p, nil
	}
	clone, err := trees.FindClone(farm.Clones, p.Repo)
	if err != nil {
		return p, err
	}
	if p.Commit == "" {
		p.Commit = "HEAD"
	}
	p.Commit, err = clone.Resolve(ctx, p.Commit)
	return p, err
}

// Export returns the folder that holds the project's tree.
func Export(ctx context.Context, farm trees.Farm, p Project) (string, error) {
	tree, err := farm.Lock(p.Language, p.Name)
	if err != nil {
		return "", err
	}
	defer tree.Unlock()
	return tree.Dir, tree.Export(ctx, p.Repo, p.Commit, nil)
}

// Findings runs the projects and returns all that they report.
func (b Bench) Findings(ctx context.Context, projects []Project) ([]Finding, error) {
	var all []Finding
	for _, p := range projects {
		run, err := b.Run(ctx, p)
		if err != nil {
			return nil, err
		}
		findings, err := run.Findings()
		if err != nil {
			return nil, err
		}
		all = append(all, findings...)
	}
	return onceEach(all), nil
}
