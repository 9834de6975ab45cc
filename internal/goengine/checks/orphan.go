package checks

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// orphanedFinalizer reports a finalizer that hands C the handle of a parent which can have been closed by hand.
func orphanedFinalizer(on *event.Bus) {
	var finalizers []finalizer
	on.Hooked.Do(func(p event.Path, e event.Hooked) {
		if e.Owns && e.Effects != nil && !e.Cleanup {
			finalizers = append(finalizers, finalizer{e.Object.Type, e.Effects, shape.Outermost(p.Function()), e.Pos})
		}
	})
	on.End = append(on.End, func(p event.Package) []*docket.Candidate { return checkOrphans(p, finalizers) })
}

// finalizer is a finalizer whose function is known.
type finalizer struct {
	typ      types.Type
	effects  *summary.Function
	function *ssa.Function // that sets it
	pos      token.Pos
}

func checkOrphans(p event.Package, finalizers []finalizer) []*docket.Candidate {
	var candidates []*docket.Candidate
	for _, h := range finalizers {
		fields, _ := shape.StructAt(h.typ)
		for _, use := range h.effects.Uses {
			field, rest, ok := strings.Cut(strings.TrimPrefix(string(use.Path), "p0."), "*")
			at := slices.IndexFunc(slices.Collect(fields.Fields()), func(v *types.Var) bool { return v.Name() == field })
			if !ok || at < 0 || summary.DirectField(summary.Path("p0"+rest)) == "" || slices.ContainsFunc(use.Guards, func(guard summary.Guard) bool {
				return strings.HasPrefix(string(guard.Path), "p0."+field+"*.")
			}) {
				continue
			}
			for _, closer := range closers(p) {
				effects := p.SummaryOfBody(closer)
				frees := slices.IndexFunc(effects.Releases, func(release summary.Release) bool {
					return release.Path == summary.Path("p0"+rest) && release.Kind == model.Memory && release.On != 0
				})
				if receiverKey(closer) != shape.TypeKey(fields.Field(at).Type()) || frees < 0 {
					continue
				}
				found := &docket.Candidate{
					Rule: rules.Finalizer, Pos: h.pos, Function: h.function,
					Message: fmt.Sprintf("this finalizer gives C the handle of `%s`, which its `%s` may have freed by then", field, closer.Name()),
					Advice:  "Let the parent close its children, or have them check its state under a lock.",
					Related: []docket.Step{step(effects.Releases[frees].Site, "the parent's handle is freed here"), step(use.Site, "the finalizer uses it here")},
				}
				found.Doubts.AddIf(doubt.GoBusyClose, len(effects.Escapes) > 0 || len(closer.Blocks) > 5)
				candidates = append(candidates, found)
			}
		}
	}
	return candidates
}
