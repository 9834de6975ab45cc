package record

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// lending is what one path leaves behind of borrowed values. Callers hear only of what all paths agree on.
type lending struct {
	leases []summary.Link
	ends   []summary.End
	scopes []summary.Scope // one for each call of a parameter
}

// Step notes that an entry value takes a step, if it does so whatever it is called with.
func (r *Recorder) Step(step *state.Closing) {
	if step.Kind != state.Step || !step.Term.IsEntry() {
		return
	}
	if here := r.state.Controls(false); !here.Hidden && len(here.Guards) == 0 {
		Add(r, &r.Ends, summary.End{Path: step.Term.Path, Kind: step.Kind, Site: r.SiteOr(step.Inner)})
	}
}

// noteLeases records the lenders, of those that a caller can name, of a value in a result.
func (s *survey) noteLeases(t *state.Term, name summary.Path) {
	if root, _ := name.Split(); name[0] != 'r' || !s.r.state.Now.Lent || state.ExpiryOf(t, true) != nil || s.r.isChosen(root) {
		return
	}
	var follow func(t *state.Term, depth int)
	follow = func(t *state.Term, depth int) {
		if t = t.Object(); depth >= state.MaxWrappers {
			return
		}
		for _, lease := range t.Life.Leases {
			if held := s.nameOf(lease.Lender); held != "" {
				s.exit.leases = append(s.exit.leases, summary.Link{Holder: name, Held: held, Borrows: true, Steps: lease.Steps})
			} else {
				follow(lease.Lender, depth+1)
			}
		}
		if inner := t.Life.Wraps; inner != nil && s.nameOf(inner) == "" && (depth == 0 || state.IsMemory(t)) {
			follow(inner, depth+1)
		}
	}
	follow(t, 0)
}

// isChosen reports whether a result is one of several values, of which paths that were joined may have had another.
func (r *Recorder) isChosen(result int) bool {
	instructions := r.state.Now.Block.Instrs
	exit, ok := instructions[len(instructions)-1].(*ssa.Return)
	if !ok || result >= len(exit.Results) {
		return true
	}
	_, chosen := exit.Results[result].(*ssa.Phi)
	return chosen
}

func (r *Recorder) noteEnds(e *exit, results []*state.Term) {
	for _, ended := range r.state.Now.Ended {
		// To return what has gone back is this function's fault, and not its callers'.
		if t := ended.Term; ended.Kind == model.Pooled && t.Path != "" && t.Life.Ended == ended && !slices.ContainsFunc(results, func(result *state.Term) bool {
			expiry := state.ExpiryOf(result, true)
			return expiry != nil && expiry.By.Pos == ended.Pos
		}) {
			e.ends = append(e.ends, summary.End{Path: t.Path, Kind: ended.Kind, Part: ended.MaySkip, Site: cmp.Or(ended.Inner, r.shape.Site(ended.Pos))})
		}
	}
	for _, call := range r.state.Now.Callbacks {
		scope := summary.Scope{Function: call.Function}
		for i, arg := range call.Args {
			end := arg.Unbox().Life.Closed
			if expiry := state.ExpiryOf(arg, true); expiry != nil {
				end = expiry.By
			}
			if end.Certain() && end.Kind != state.Channel && end.Kind != state.Cancel && arg.Unbox().Path == "" {
				scope.Lent, scope.Site = scope.Lent|1<<i, r.shape.Site(end.Pos)
			}
		}
		e.scopes = append(e.scopes, scope)
	}
}

func (r *Recorder) summarizeLending(result *summary.Function) {
	if r.state.Truncated {
		return
	}
	for _, e := range r.exits {
		for _, link := range e.leases {
			if !slices.ContainsFunc(r.exits, func(other exit) bool {
				return other.outcome != summary.Failure && other.gives(link.Holder) && !slices.Contains(other.leases, link)
			}) {
				Add(r, &result.Links, link)
			}
		}
		for _, end := range e.ends {
			same := func(other summary.End) bool { return other.Path == end.Path && other.Kind == end.Kind }
			if !slices.ContainsFunc(result.Ends, same) && (shape.OnlyTestsSizes(r.state.Function) || !slices.ContainsFunc(r.exits, func(other exit) bool {
				return !slices.ContainsFunc(other.ends, same) && !other.lacks(end.Path)
			})) {
				Add(r, &result.Ends, end)
			}
		}
		for _, scope := range e.scopes {
			r.summarizeScope(result, scope)
		}
	}
}

// summarizeScope keeps the arguments of a callback that no path leaves alive.
func (r *Recorder) summarizeScope(result *summary.Function, scope summary.Scope) {
	for _, e := range r.exits {
		for _, other := range e.scopes {
			if other.Function == scope.Function {
				scope.Lent &= other.Lent
			}
		}
	}
	if scope.Lent != 0 && !slices.ContainsFunc(result.Scopes, func(known summary.Scope) bool { return known.Function == scope.Function }) {
		result.Scopes = append(result.Scopes, scope)
	}
}

// lacks reports whether the path has found that there is nothing at path.
func (e exit) lacks(path summary.Path) bool {
	return slices.ContainsFunc(e.assumed, func(fact summary.Guard) bool { return fact.Equal && fact.Value == 0 && summary.Within(path, fact.Path) })
}
