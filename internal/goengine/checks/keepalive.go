package checks

import (
	"fmt"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/rules"
)

// unkeptOwner reports the first use of a raw handle after which no path uses its owner. The other uses in the function
// go with it, if they raise the same doubts.
func unkeptOwner(on *event.Bus) { on.Done.Do(checkKeptAlive) }

func checkKeptAlive(p event.Path, e event.Done) {
	var candidates []*docket.Candidate
	for _, use := range e.Unkept {
		if owner := p.Owner(shape.TypeKey(state.TypeOfTerm(use.Owner))); owner != nil && owner.Pinned || p.HasFindingAt(use.Pos) {
			continue
		}
		name := strings.ReplaceAll(describe(p, use.Owner), "[0]", "[i]")
		at := slices.IndexFunc(candidates, func(found *docket.Candidate) bool { return found.Doubts == use.Doubts })
		if at < 0 {
			at, candidates = len(candidates), append(candidates, unkeptUse(p, use, name))
		}
		found := candidates[at]
		if found.Pos != use.Pos {
			found.Related = append(found.Related, step(p.Site(use.Pos), "the same holds for "+name+" here"))
		}
		// Only a parameter is sure to be in scope, and to mean the same, at the top of the function.
		root, declared := use.Owner.Root(), p.Function().Params
		if i := slices.Index(p.Parameters()[:len(declared)], root); i < 0 || shape.Is[*types.Struct](root.Type) || use.Moved {
			found.Fix = docket.NoFix
		} else if !slices.Contains(found.Parameters, declared[i]) {
			found.Parameters = append(found.Parameters, declared[i])
		}
	}
	for _, found := range candidates {
		p.Report(found)
	}
}

func unkeptUse(p event.Path, use *state.RawUse, name string) *docket.Candidate {
	user := actor(use.Actor)
	if use.Actor.Kind == state.Access {
		user = "this read"
	}
	message := fmt.Sprintf("%s is given the address of %s as an integer after its last use, so the collector can free it during the call", user, name)
	owner := p.Owner(shape.TypeKey(state.TypeOfTerm(use.Owner)))
	if owner != nil || state.IsFile(use.Owner) {
		noun := "finalizer"
		if owner != nil && owner.Cleanup {
			noun = "cleanup"
		}
		typeName := strings.TrimPrefix(path.Base(shape.TypeKey(use.Owner.Type)), path.Base(p.Shape().Types.Path())+".")
		message = fmt.Sprintf("%s works on the raw handle of %s after its last use, so the %s of `%s` can free the handle meanwhile", user, name, noun, typeName)
	}
	found := candidateAt(p, use.Pos, rules.KeepAlive, message, "Call `runtime.KeepAlive` on "+name+" afterwards, or defer it.")
	found.Inner, found.Fix, found.Doubts = use.Inner, docket.DeferKeepAlive, use.Doubts
	if owner != nil {
		found.Related, found.Group = []docket.Step{step(owner.Site, "the hook is set here")}, shape.TypeKey(use.Owner.Type)
	}
	return found
}
