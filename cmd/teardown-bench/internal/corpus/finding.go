package corpus

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// Finding is a finding in a project.
type Finding struct {
	Project Project
	runs.Finding
}

// Findings returns what the run reports, doubtful findings included.
func (r Run) Findings() ([]Finding, error) {
	report, err := r.Parse()
	return r.Place(report.Findings), err
}

// Place puts findings of the run's report in its project.
func (r Run) Place(reported []runs.Finding) []Finding {
	findings := make([]Finding, len(reported))
	for i, f := range reported {
		findings[i] = Finding{r.Project, f}
	}
	return findings
}

// Confident returns the findings that a default run shows.
func Confident(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !f.IsConfident() })
}

// Fault is what identifies a finding from one binary to the next. Places are written file:line.
type Fault struct {
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
	At     string `json:"at"`
	Rule   string `json:"rule"`
	// Related has the cause first, then the calls and callee's lines that join it to the misuse.
	Related []string `json:"related,omitempty"`
}

// Fault returns the finding's identity.
func (f Finding) Fault() Fault {
	if fault, inDependency := f.dependencyFault(); inDependency {
		return fault
	}
	fault := Fault{Repo: f.Project.Repo, Commit: f.Project.Commit, At: f.Location.String(), Rule: f.Rule}
	for _, step := range f.Related {
		// A place outside the tree has a path that differs between machines.
		if !strings.HasPrefix(step.Location.File, "/") {
			fault.Related = append(fault.Related, step.Location.String())
		}
	}
	return fault
}

// Equal reports whether the two have all their places in common.
func (a Fault) Equal(b Fault) bool {
	return a.isBeside(b) && a.At == b.At && slices.Equal(a.Related, b.Related)
}

func (a Fault) isBeside(b Fault) bool {
	return a.Commit == b.Commit && a.Rule == b.Rule && strings.EqualFold(a.Repo, b.Repo)
}

// Same reports whether two findings tell of one fault, though perhaps not in the same way.
// They need a cause in common. Then either they are at one line and do not reach it through
// different calls, or each is at a line that the other relates: one in a helper, one at its caller.
// So a finding in a helper stands for the caller that it names, and for no other.
func (a Fault) Same(b Fault) bool {
	if !a.isBeside(b) {
		return false
	}
	if len(a.Related) == 0 || len(b.Related) == 0 {
		return a.At == b.At
	}
	if !slices.Contains(a.Related, b.Related[0]) && !slices.Contains(b.Related, a.Related[0]) {
		return false
	}
	if a.At != b.At {
		return slices.Contains(a.Related, b.At) && slices.Contains(b.Related, a.At)
	}
	return containsAll(a.Related, b.Related) || containsAll(b.Related, a.Related)
}

func containsAll(places, some []string) bool {
	return !slices.ContainsFunc(some, func(place string) bool { return !slices.Contains(places, place) })
}

// ID is a short name for the finding, the same for every binary that reports it alike.
func (f Finding) ID() string {
	return fmt.Sprintf("%s:%.4x", f.Project.Name, sha256.Sum256(fmt.Appendf(nil, "%q", f.Fault())))
}

// String gives the finding in one line.
func (f Finding) String() string {
	line := fmt.Sprintf("%s %s [%s] %s", f.ID(), f.Location, f.Rule, f.Message)
	if !f.IsConfident() {
		line += " (" + strings.Join(append([]string{"low"}, f.Doubts...), ", ") + ")"
	}
	return line
}

// Lookup finds a finding by its ID in the stored runs of all binaries.
func Lookup(farm trees.Farm, id string) (Finding, error) {
	if name, _, ok := strings.Cut(id, ":"); ok && trees.IsName(name) {
		for _, language := range Languages {
			stored, err := runs.Stored[Run](farm, language, name)
			if err != nil {
				return Finding{}, err
			}
			for _, run := range stored {
				findings, err := run.Findings()
				if err != nil {
					return Finding{}, err
				}
				if at := slices.IndexFunc(findings, func(f Finding) bool { return f.ID() == id }); at >= 0 {
					return findings[at], nil
				}
			}
		}
	}
	return Finding{}, fmt.Errorf("no run stored in %s has a finding %q", farm.Dir, id)
}

// Sample is a random draw. A bound of 0 is none.
type Sample struct {
	Seed, Size, PerProject uint
}

// Draw returns the sample in the order of findings. Each finding's rank comes from a hash of it and the seed,
// so that a draw stays much the same when other findings come and go.
func (s Sample) Draw(findings []Finding) []Finding {
	ranks, order := make([][sha256.Size]byte, len(findings)), make([]int, len(findings))
	for i, f := range findings {
		ranks[i], order[i] = sha256.Sum256(fmt.Appendf(nil, "%d %s", s.Seed, f.ID())), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return bytes.Compare(ranks[a][:], ranks[b][:]) })
	var taken []int
	counts := map[string]uint{}
	for _, i := range order {
		name := findings[i].Project.Name
		if (s.Size == 0 || uint(len(taken)) < s.Size) && (s.PerProject == 0 || counts[name] < s.PerProject) {
			counts[name]++
			taken = append(taken, i)
		}
	}
	slices.Sort(taken)
	drawn := make([]Finding, len(taken))
	for n, i := range taken {
		drawn[n] = findings[i]
	}
	return drawn
}
