package flow

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// rebuffers marks the flush of a bufio.NewWriter, which is the writer that it was given if that is a bufio.Writer.
const rebuffers = "NewWriter"

func (r *run) wrap(wrapper, inner *term, buffers model.Buffering) {
	if inner.unbox() == wrapper {
		return
	}
	life := r.changeLife(wrapper)
	life.wraps, life.buffers, life.dirty, life.linkedAt = inner, buffers, false, r.site()
	inner.unbox().lastUse = forever
	if buffers != "" {
		r.path.writers = appended(r.path.writers, wrapper)
	}
}

// inferWriter treats the writers of other libraries, such as compressors, like those of the table.
// It returns next, extended to mark the result if callee makes one.
func (r *run) inferWriter(c *call, callee *types.Func, next then) then {
	for i, arg := range c.args {
		writer := arg.unbox()
		if !writer.life.inferred || writer.life.buffers == "" {
			continue
		}
		switch receives := i == 0 && callee.Signature().Recv() != nil; {
		case receives && (c.name == "Close" || c.name == "Flush"):
			r.flush(writer, using{method: c.name}, false)
			r.disown(writer)
		case receives && hasWord(c.name, "write") || arg.sealed:
			r.changeLife(writer).dirty = true
			return func(results []*term) {
				life := r.changeLife(writer) // whatever the call was taken to do to it
				life.buffers, life.dirty = model.UntilClose, true
				next(results)
			}
		default:
			r.disown(writer)
		}
	}
	made := firstResult(callee.Signature())
	at := slices.IndexFunc(c.args, func(arg *term) bool { return arg.sealed })
	if at < 0 || c.site == nil || typeKey(c.typeOf(at)) != "io.Writer" || !hasMethod(made, "Write") || !hasMethod(made, "Close") || !r.closeWrites(made, callee) {
		return next
	}
	return func(results []*term) {
		if writer := results[0].unbox(); writer.kind == opaque && writer.path == "" && writer.life.buffers == "" {
			r.wrap(writer, c.args[at], model.UntilClose)
			r.changeLife(writer).inferred = true
		}
		next(results)
	}
}

// closeWrites reports whether there is evidence that the Close of what a constructor makes still writes.
func (r *run) closeWrites(made types.Type, constructor *types.Func) bool {
	if isInterface(made) {
		return hasWord(constructor.Name(), "encrypt", "compress", "encode", "encoder")
	}
	method, _, _ := types.LookupFieldOrMethod(made, true, nil, "Close")
	effects := r.program.summaryOf(method.(*types.Func).Origin())
	return effects != nil && (len(effects.Escapes) > 0 && len(effects.Releases) == 0 ||
		slices.ContainsFunc(effects.Uses, func(use summary.Use) bool { return use.Flushes || use.Method == "Write" }))
}

func (r *run) adopt(holder, handle *term) {
	holder, handle = holder.unbox(), handle.unbox()
	life := r.changeLife(holder)
	life.adopts, life.linkedAt = handle, r.site()
	if holder.path != "" && handle.path != "" {
		r.effects.Links = addEffect(r.effects.Links, summary.Link{Holder: holder.path, Held: handle.path, Adopts: true})
	}
	r.noteRelation(holder, handle, relation{adopts: true, site: r.site()})
}

// flush makes a writer pass on what it holds. With trailer set, it writes even if it holds nothing.
func (r *run) flush(writer *term, how using, trailer bool) {
	if ends := how.method != "Flush"; writer.life.unended == ends && (ends || writer.life.dirty && needsTrailer(writer)) {
		r.changeLife(writer).unended = !ends
	}
	if !writer.life.dirty && !trailer || writer.life.wraps == nil {
		return
	}
	r.changeLife(writer).dirty = false
	closed := r.closedBelow(writer)
	if closed == nil {
		how.flushes = false
		r.useThrough(writer, how)
		if inner := writer.life.wraps.unbox(); inner.path != "" && typeKey(writer.typ) == "bufio.Writer" && isInterface(inner.typ) {
			r.recordUse(inner, using{method: rebuffers, flushes: true})
		}
		return
	}
	if r.path.failing {
		return // the output is thrown away
	}
	below, above := r.describe(closed.term), r.describe(writer)
	report := r.newReport(rules.CloseOrder,
		fmt.Sprintf("%s is %s before %s, which writes to it, is %s, so the end of the output is lost", below, closed.verb(), above, finishing(writer)),
		fmt.Sprintf("Call %s first, and check its error. Deferred calls run last first.", r.finisher(writer)))
	report.Inner = how.inner
	r.addRelease(report, closed, fmt.Sprintf("%s is %s here", below, closed.verb()))
	r.path.onSuccess = appended(r.path.onSuccess, report)
}

// needsTrailer reports whether readers reject a writer's output unless it was closed.
func needsTrailer(writer *term) bool {
	key := typeKey(writer.typ)
	return key == "compress/gzip.Writer" || key == "archive/zip.Writer"
}

// closedBelow returns the release of something that a writer writes through.
func (r *run) closedBelow(writer *term) *closing {
	for t, hops := writer.life.wraps, 0; t != nil && hops < 2*maxDispatch; t, hops = t.unbox().life.wraps, hops+1 {
		if closed := t.unbox().life.closed; closed.certain() {
			return closed
		}
	}
	return nil
}

func finishing(writer *term) string {
	if writer.life.buffers == model.UntilFlush {
		return "flushed"
	}
	return "closed"
}

func (r *run) finisher(writer *term) string {
	if writer.life.buffers == model.UntilFlush {
		return "`Flush` on " + r.describe(writer)
	}
	return "`Close` on " + r.describe(writer)
}

// readBuffer takes the contents of a buffer, which must not have a writer over it that still holds some back.
func (r *run) readBuffer(buffer *term) {
	buffer = buffer.unbox()
	for _, writer := range r.path.writers {
		unended := writer.life.unended && writer.life.buffers != ""
		if !writer.life.dirty && !unended || writer.life.wraps.unbox() != buffer || r.path.failing || r.inTest() && (writer.life.buffers == model.UntilFlush || r.wasAsked()) {
			continue
		}
		below, above := r.describe(buffer), r.describe(writer)
		report := r.newReport(rules.CloseOrder,
			fmt.Sprintf("%s is read before %s, which writes to it, is %s, so the end of the output is missing", below, above, finishing(writer)),
			fmt.Sprintf("Call %s before the read. A deferred call runs too late.", r.finisher(writer)))
		report.Related = []Step{{writer.life.linkedAt, fmt.Sprintf("%s is put over %s here", above, below)}}
		if writer.life.dirty {
			r.path.onSuccess = appended(r.path.onSuccess, report)
			r.disown(writer)
		} else if !r.inTest() {
			r.changeLife(writer).earlyUse = report
		}
	}
}

// wasAsked reports whether this path depends on a flag parameter, by which a test asks its helper for broken output.
func (r *run) wasAsked() bool {
	return slices.ContainsFunc(r.parameters, func(t *term) bool { return isBasic(t.typ, booleans) && (t.nonZero || t.isZero()) })
}

// checkUnflushed reports a writer that is dropped with data in it, after what it writes to was closed.
func (r *run) checkUnflushed(results []*term) {
	if r.path.failing || r.inTest() {
		return
	}
	for _, writer := range r.path.writers {
		// A stream may be flushed and read piece by piece, but one piece alone is no archive.
		if early := writer.life.earlyUse; early != nil && !r.looped && !r.survives(writer, results) {
			r.report(early)
		}
		unfinished := writer.life.dirty || writer.life.unended && writer.life.buffers != ""
		if !unfinished || writer.path != "" || r.survives(writer, results) {
			continue
		}
		closed := r.closedBelow(writer)
		if closed == nil {
			r.checkReturnedBuffer(writer, results)
			continue
		}
		below, above := r.describe(closed.term), r.describe(writer)
		report := r.newReportAt(closed.pos, rules.CloseOrder,
			fmt.Sprintf("%s is %s, but %s, which writes to it, is never %s, so the end of the output is lost", below, closed.verb(), above, finishing(writer)),
			fmt.Sprintf("Call %s first, and check its error.", r.finisher(writer)))
		report.Related = []Step{{writer.life.linkedAt, fmt.Sprintf("%s is put over %s here", above, below)}}
		r.report(report)
	}
}

// checkReturnedBuffer reports a buffer that is returned without what a dropped writer holds back.
func (r *run) checkReturnedBuffer(writer *term, results []*term) {
	buffer := writer.life.wraps.unbox()
	if typeKey(buffer.typ) != "bytes.Buffer" || !slices.ContainsFunc(results, func(result *term) bool { return result.unbox() == buffer }) {
		return
	}
	below, above := r.describe(buffer), r.describe(writer)
	report := r.newReport(rules.CloseOrder,
		fmt.Sprintf("%s is returned, but %s, which writes to it, is never %s, so the end of the output is missing", below, above, finishing(writer)),
		fmt.Sprintf("Call %s first, and check its error.", r.finisher(writer)))
	report.Related = []Step{{writer.life.linkedAt, fmt.Sprintf("%s is put over %s here", above, below)}}
	r.report(report)
}
