package checks

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// lostOutput reports a writer that still holds data back when what it writes to is closed, read or returned.
func lostOutput(on *event.Bus) {
	on.Flush.Do(checkLateFlush)
	on.Read.Do(checkEarlyRead)
	on.Return.Do(checkUnflushed)
}

func checkLateFlush(p event.Path, e event.Flush) {
	closed := state.ClosedBelow(e.Writer)
	if closed == nil {
		return
	}
	below, above := describe(p, closed.Term), describe(p, e.Writer)
	found := candidate(p, rules.CloseOrder,
		fmt.Sprintf("%s is %s before %s, which writes to it, is %s, so the end of the output is lost", below, verb(closed), above, finishing(e.Writer)),
		fmt.Sprintf("Call %s first, and check its error. Deferred calls run last first.", finisher(p, e.Writer)))
	found.Inner, found.When = e.How.Inner, docket.IfSucceeds
	addRelease(p, found, closed, fmt.Sprintf("%s is %s here", below, verb(closed)))
	found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
	p.Report(found)
}

func checkEarlyRead(p event.Path, e event.Read) {
	writer := e.Writer
	below, above := describe(p, e.Buffer), describe(p, writer)
	found := candidate(p, rules.CloseOrder,
		fmt.Sprintf("%s is read before %s, which writes to it, is %s, so the end of the output is missing", below, above, finishing(writer)),
		fmt.Sprintf("Call %s before the read. A deferred call runs too late.", finisher(p, writer)))
	found.Related = []docket.Step{step(writer.Life.LinkedAt, fmt.Sprintf("%s is put over %s here", above, below))}
	found.When = docket.IfSucceeds
	if !writer.Life.Dirty {
		// A stream may be flushed and read piece by piece, but one piece alone is no archive.
		found.When, found.Subject = docket.IfLost, writer
		inLoop := p.Now().Frame.Caller != nil || shape.IsInLoop(p.Now().Block)
		found.LateDoubts = func() (late doubt.Set) {
			late.AddIf(doubt.GoStreamed, inLoop && p.Looped())
			late.AddIf(doubt.GoFailingPath, p.Now().Failing)
			return late
		}
	}
	found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
	found.Doubts.AddIf(doubt.GoWholeLines, slices.Contains(names.GoLineWriters, shape.TypeKey(writer.Type)))
	// A request keeps the buffer and only notes its length, which a test that never sends it does not need.
	found.Doubts.AddIf(doubt.GoTestOutput, p.InTest() && (e.Measures || !writer.Life.Dirty || writer.Life.Buffers == model.UntilFlush || wasAsked(p)))
	p.Report(found)
}

// wasAsked reports whether this path depends on a flag parameter, by which a test asks its helper for broken output.
func wasAsked(p event.Path) bool {
	return slices.ContainsFunc(p.Parameters(), func(t *state.Term) bool { return shape.IsBasic(t.Type, types.IsBoolean) && (t.NonZero || t.IsZero()) })
}

// checkUnflushed reports a writer that is dropped with data in it, while what it writes to is closed or returned.
func checkUnflushed(p event.Path, e event.Return) {
	if !e.MaySucceed() {
		return
	}
	for _, writer := range p.Now().Writers {
		if !writer.HoldsBack() || writer.Path != "" || p.Survives(writer, e.Results) {
			continue
		}
		closed, target := state.ClosedBelow(writer), writer.Life.Wraps.Unbox()
		pos, fate, result := p.Now().Pos, "returned", "missing"
		if closed != nil {
			target, pos, fate, result = closed.Term, closed.Pos, verb(closed), "lost"
		} else if shape.TypeKey(target.Type) != "bytes.Buffer" || !slices.ContainsFunc(e.Results, func(t *state.Term) bool { return t.Unbox() == target }) {
			continue
		}
		below, above := describe(p, target), describe(p, writer)
		found := candidateAt(p, pos, rules.CloseOrder,
			fmt.Sprintf("%s is %s, but %s, which writes to it, is never %s, so the end of the output is %s", below, fate, above, finishing(writer), result),
			fmt.Sprintf("Call %s first, and check its error.", finisher(p, writer)))
		found.Related = []docket.Step{step(writer.Life.LinkedAt, fmt.Sprintf("%s is put over %s here", above, below))}
		found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
		found.Doubts.AddIf(doubt.GoTestOutput, p.InTest())
		p.Report(found)
	}
}

func finishing(writer *state.Term) string {
	if writer.Life.Buffers == model.UntilFlush {
		return "flushed"
	}
	return "closed"
}

func finisher(p event.Path, writer *state.Term) string {
	if writer.Life.Buffers == model.UntilFlush {
		return "`Flush` on " + describe(p, writer)
	}
	return "`Close` on " + describe(p, writer)
}
