package cases

import (
	"context"
	"errors"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// Gate is what --new-from-rev said of one change.
type Gate struct {
	Stopped  bool
	Findings []Finding
}

// Replay takes a case as two pull requests: one that puts the bug back into the fixed tree, and the fix.
func (s Scorer) Replay(ctx context.Context, c Case) (bug, fix Gate, err error) {
	h, err := s.history(ctx, c)
	if err != nil {
		return bug, fix, err
	}
	if bug, err = s.gate(ctx, c, h.fixed, h.buggy); err != nil {
		return bug, fix, err
	}
	fix, err = s.gate(ctx, c, h.buggy, h.fixed)
	return bug, fix, err
}

func (s Scorer) gate(ctx context.Context, c Case, base, proposed string) (Gate, error) {
	runner := s.Runner.With("--format", "sarif", "--lang", c.Language(), "--new-from-rev", "HEAD")
	return runs.Fill(runner.Slot("replays", c.ID, base, proposed, s.paths(c), c.Target), func() (Gate, error) {
		tree, err := s.checkOut(ctx, c, base)
		if err != nil {
			return Gate{}, err
		}
		defer tree.Unlock()
		if err := trees.CommitAll(ctx, tree.Dir); err != nil {
			return Gate{}, err
		}
		if err := tree.Export(ctx, c.Repo, proposed, s.paths(c)); err != nil {
			return Gate{}, err
		}
		if _, err := trees.Git(ctx, tree.Dir, "add", "--all", "--force"); err != nil {
			return Gate{}, err
		}
		out, err := runner.Run(ctx, tree.Dir, c.Target)
		if err := errors.Join(err, out.Failure()); err != nil {
			return Gate{}, err
		}
		findings, err := readSARIF(out.Report, tree.Dir, c.Module)
		return Gate{out.Status == 1, findings}, err
	})
}
