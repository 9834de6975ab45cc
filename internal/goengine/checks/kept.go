package checks

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/rules"
)

// keptArgument reports a method such as Write that keeps the bytes which its interface lends it only for the call.
func keptArgument(on *event.Bus) {
	on.Return.Do(func(p event.Path, e event.Return) {
		contract := shape.BorrowsArgument(p.Function().Object())
		if contract == "" || !e.MaySucceed() || p.InTest() {
			return
		}
		receiver, lent := p.Parameters()[0], p.Parameters()[1]
		report := func(found *docket.Candidate, how string) bool {
			found.Message = fmt.Sprintf("`%s` %s, but `%s` lets its caller overwrite it once the call returns", p.Function().Name(), how, contract)
			found.Cause = p.Function().Pos()
			return p.Report(found)
		}
		isLent := func(t *state.Term) bool { return t == lent || state.IsViewOf(t, lent) && state.IsMemory(t) }
		for _, handed := range p.Now().Handed {
			if handed.Happened() && state.Search(handed.Value, true, func(t *state.Term, _ state.Place) (found, descend bool) {
				return isLent(t), t.Path == ""
			}) {
				report(candidateAt(p, handed.Pos, rules.UseAfterClose, "", "Give it a copy."), "gives "+describe(p, lent)+" to another goroutine")
				return
			}
		}
		state.Search(receiver, false, func(t *state.Term, at state.Place) (found, descend bool) {
			if !isLent(t) {
				return false, t.Kind != state.Closure
			}
			// A field may be scratch space for the length of the call.
			if at.Keyed || !at.Listed && (at.Cell == nil || !at.Cell.Written || max(receiver.ActiveAt, at.Holder.ActiveAt, p.Now().BlockedAt) > at.Cell.StoredAt) ||
				at.Listed && p.Now().BlockedAt > at.Holder.StoredAt {
				return false, false
			}
			kept := candidateAt(p, p.Function().Pos(), rules.UseAfterClose, "", "Keep a copy.")
			kept.Related = []docket.Step{step(p.Site(p.Now().Pos), "it is still kept when the method returns here")}
			kept.Doubts.AddIf(doubt.GoCaptures, contract == "io.Writer" && onlyStores(p.Function()))
			return report(kept, "keeps "+describe(p, lent)), false
		})
	})
}

// onlyStores reports whether a method of a private type has no branch, and calls nothing but len.
func onlyStores(method *ssa.Function) bool {
	return !shape.NamedOf(method.Signature.Recv().Type()).Exported() && len(method.Blocks) == 1 &&
		!slices.ContainsFunc(method.Blocks[0].Instrs, func(instruction ssa.Instruction) bool {
			call, ok := instruction.(*ssa.Call)
			return ok && call.Call.Value.Name() != "len"
		})
}
