package record

import (
	"go/token"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// A method that opens a field on demand uses the value that it found there only on the paths that skip the opening.
// No branch dominates such a use, so its guards are all that its path has assumed.

// renewal is a store, into what an entry value points to, of something that may be a new handle.
type renewal struct {
	address summary.Path
	pos     token.Pos
}

// usePath is the path on which a use was recorded.
type usePath struct {
	pos     token.Pos
	assumed []summary.Guard
}

// Renewed notes that an address may have been given a new handle.
func (r *Recorder) Renewed(address *state.Term) {
	if found := (renewal{address.Path, r.state.Now.Pos}); address.Path != "" && !r.state.Now.Deferring && !slices.Contains(r.renewals, found) {
		r.renewals = append(r.renewals, found)
	}
}

// isRenewed reports whether a value is one that the function has left in a field of an entry value.
// To a caller, the path of that field means what it held before.
func (s *survey) isRenewed(t *state.Term) bool {
	if t.Path == "" {
		return strings.HasPrefix(string(s.names[t]), "p")
	}
	return t.Stale && slices.ContainsFunc(s.r.renewals, func(made renewal) bool { return t.Path == made.address+"*" })
}

// guardRenewed gives the uses that come after a renewal the guards of their paths.
func (r *Recorder) guardRenewed() {
	for i := range r.Uses {
		use := &r.Uses[i]
		on, known := r.usePaths[use.Site]
		if !known || use.Flushes || !slices.ContainsFunc(r.renewals, func(made renewal) bool {
			return made.pos < on.pos && summary.Within(use.Path, made.address+"*")
		}) {
			continue
		}
		guards, few := r.guardsFor(state.Controls{Guards: use.Guards}, on.assumed)
		if few && len(guards) > len(use.Guards) {
			use.Guards = guards
		} else {
			use.Racy = true
		}
	}
}

// leavesRunning returns the uses of entry values by the goroutines that no path which succeeds has waited for.
func (r *Recorder) leavesRunning() []summary.Use {
	var running []summary.Use
	first := true
	for _, e := range r.exits {
		switch {
		case e.outcome == summary.Failure:
		case first:
			running, first = slices.Clone(e.running), false
		default:
			running = slices.DeleteFunc(running, func(use summary.Use) bool {
				return !slices.ContainsFunc(e.running, func(other summary.Use) bool { return other.Path == use.Path })
			})
		}
	}
	if r.state.Truncated || len(running) == 0 {
		return nil
	}
	return running[:min(len(running), r.state.Bounds.Effects)]
}

// running returns the uses of entry values by the goroutines that this path has not waited for.
func (r *Recorder) running() (uses []summary.Use) {
	for _, lent := range r.state.Now.Loans {
		if lent.Handle.IsEntry() && lent.GaveUp == nil && lent.Use.Site.Line > 0 && len(lent.Use.Guards) == 0 {
			uses = append(uses, summary.Use{Path: lent.Handle.Path, Method: lent.Use.Method, Site: lent.Use.Site})
		}
	}
	return uses
}
