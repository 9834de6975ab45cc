package checks

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// hookedByEachCall reports an exported function that sets a finalizer on an object of its caller's, where another
// function sets one on that type too, and nothing in the package ever clears one.
func hookedByEachCall(on *event.Bus) {
	type setter struct {
		typ      string
		found    *docket.Candidate
		supplied bool // by the caller, whatever its state
	}
	var setters []setter
	cleared := map[string]bool{}
	on.Hook.Do(func(p event.Path, e event.Hook) {
		object, typ := e.Object.Unbox(), shape.TypeKey(e.Object.Type)
		if cleared[typ] = cleared[typ] || e.Clears; e.Clears || e.Cleanup || !e.Certain || typ == "" || p.InTest() ||
			slices.ContainsFunc(setters, func(known setter) bool { return known.found.Pos == e.Pos }) {
			return
		}
		here := p.Controls(true)
		found := hookCandidate(p, e.Hooking, rules.Finalizer,
			fmt.Sprintf("%s may have a finalizer already, and setting a second aborts the program", describe(p, object)),
			"Clear it first, with `runtime.SetFinalizer(x, nil)`.")
		supplied := slices.Contains(p.Parameters(), object) && p.Function().Parent() == nil && token.IsExported(p.Function().Name()) &&
			!here.OfState && !slices.ContainsFunc(here.Guards, func(guard summary.Guard) bool { return summary.Within(guard.Path, object.Path) })
		setters = append(setters, setter{typ, found, supplied})
	})
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, one := range setters {
			at := slices.IndexFunc(setters, func(other setter) bool {
				return other.supplied && other.typ == one.typ && other.found.Function != one.found.Function && other.found.Inner == (summary.Site{})
			})
			if one.supplied && at >= 0 && !cleared[one.typ] && one.found.Inner.Line == 0 {
				other := setters[at].found
				one.found.Related = []docket.Step{step(p.Site(other.Pos), "`"+other.Function.Name()+"` sets one too, and nothing clears it")}
				candidates = append(candidates, one.found)
			}
		}
		return candidates
	})
}
