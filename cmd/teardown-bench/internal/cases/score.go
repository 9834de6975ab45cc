package cases

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// Outcome is what became of a case.
type Outcome string

// The outcomes.
const (
	Caught Outcome = "caught"
	Missed Outcome = "missed"
	Sticks Outcome = "sticks" // reported both before and after the fix
	Failed Outcome = "error"
	Absent Outcome = "absent" // no clone
)

// Result is the score of one case.
type Result struct {
	Case    Case
	Outcome Outcome
	Detail  string
	// Findings are those on the buggy tree.
	Findings []Finding
	// left counts the findings in the sites' files after the fix, if the fixed tree was analyzed.
	left *int
}

// Scorer runs one binary on cases.
type Scorer struct {
	Farm   trees.Farm
	Runner runs.Runner
	// Whole takes all of a C tree, and not only the case's paths.
	Whole bool
}

const group = "cases"

// history is the two commits of a case.
type history struct {
	clone        trees.Clone
	buggy, fixed string
}

func (s Scorer) history(ctx context.Context, c Case) (h history, err error) {
	if h.clone, err = trees.FindClone(s.Farm.Clones, c.Repo); err != nil {
		return h, err
	}
	if h.fixed, err = h.clone.Resolve(ctx, c.Fix); err != nil {
		return h, err
	}
	h.buggy, err = h.clone.Resolve(ctx, h.fixed+"^")
	return h, err
}

func (s Scorer) paths(c Case) []string {
	if s.Whole {
		return nil
	}
	return c.Paths
}

// checkOut locks the case's tree and makes it hold the commit.
// Both commits take turns in one folder, so that what one run has cached serves the next.
func (s Scorer) checkOut(ctx context.Context, c Case, commit string) (*trees.Tree, error) {
	tree, err := s.Farm.Lock(group, c.ID)
	if err != nil {
		return nil, err
	}
	if err = tree.Export(ctx, c.Repo, commit, s.paths(c)); err == nil {
		err = os.RemoveAll(filepath.Join(tree.Dir, ".git")) // left by a replay
	}
	if err != nil {
		tree.Unlock()
	}
	return tree, err
}

// Export leaves the buggy or the fixed tree of a case on disk, and returns its path.
func (s Scorer) Export(ctx context.Context, c Case, fixed bool) (string, error) {
	h, err := s.history(ctx, c)
	if err != nil {
		return "", err
	}
	commit := h.buggy
	if fixed {
		commit = h.fixed
	}
	tree, err := s.checkOut(ctx, c, commit)
	if err != nil {
		return "", err
	}
	tree.Unlock()
	return tree.Dir, nil
}

func (s Scorer) analyze(ctx context.Context, c Case, commit string) ([]Finding, error) {
	runner := s.Runner.With("--format", "sarif", "--lang", c.Language())
	return runs.Fill(runner.Slot(group, c.ID, commit, s.paths(c), c.Target), func() ([]Finding, error) {
		tree, err := s.checkOut(ctx, c, commit)
		if err != nil {
			return nil, err
		}
		defer tree.Unlock()
		out, err := runner.Run(ctx, tree.Dir, c.Target)
		if err := errors.Join(err, out.Failure()); err != nil {
			return nil, err
		}
		return readSARIF(out.Report, tree.Dir, c.Module)
	})
}

// Score calls a case caught when some rule has more findings at its sites before the fix than after.
func (s Scorer) Score(ctx context.Context, c Case) Result {
	result := Result{Case: c}
	if err := s.score(ctx, &result); errors.Is(err, trees.ErrNoClone) {
		result.Outcome, result.Detail = Absent, err.Error()
	} else if err != nil {
		result.Outcome, result.Detail = Failed, err.Error()
	}
	return result
}

func (s Scorer) score(ctx context.Context, r *Result) error {
	h, err := s.history(ctx, r.Case)
	if err != nil {
		return err
	}
	if r.Findings, err = s.analyze(ctx, r.Case, h.buggy); err != nil {
		return err
	}
	sites := r.Case.sites()
	hits, total := atSites(r.Findings, sites)
	elsewhere := fmt.Sprintf("%d findings elsewhere", len(r.Findings)-total)
	if total == 0 {
		r.Outcome, r.Detail = Missed, elsewhere
		return nil
	}
	after, err := s.analyze(ctx, r.Case, h.fixed)
	if err != nil {
		return err
	}
	r.left = new(0)
	for _, f := range after {
		if len(f.Places) > 0 && sites[f.Places[0].File] != nil {
			*r.left++
		}
	}
	if sites, err = h.carry(ctx, sites); err != nil {
		return err
	}
	remaining, _ := atSites(after, sites)
	rules := slices.Sorted(maps.Keys(hits))
	gone := slices.DeleteFunc(slices.Clone(rules), func(rule string) bool { return hits[rule] <= remaining[rule] })
	if len(gone) == 0 {
		r.Outcome, r.Detail = Sticks, strings.Join(rules, ", ")+" still reported after the fix"
	} else {
		r.Outcome, r.Detail = Caught, strings.Join(gone, ", ")+"; "+elsewhere
	}
	return nil
}

// carry turns lines of the buggy tree into those of the fixed one.
func (h history) carry(ctx context.Context, sites map[string]lines) (map[string]lines, error) {
	moved := map[string]lines{}
	for file, numbers := range sites {
		before, errBefore := h.clone.ReadFile(ctx, h.buggy, file)
		after, errAfter := h.clone.ReadFile(ctx, h.fixed, file)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		moved[file] = numbers.carry(string(before), string(after))
	}
	return moved, nil
}

func atSites(findings []Finding, sites map[string]lines) (byRule map[string]int, total int) {
	byRule = map[string]int{}
	for _, f := range findings {
		if slices.ContainsFunc(f.Places, func(p runs.Place) bool { return sites[p.File][p.Line] }) {
			byRule[f.Rule]++
			total++
		}
	}
	return byRule, total
}
