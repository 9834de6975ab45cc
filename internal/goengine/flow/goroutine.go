package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// loan is a handle that a goroutine uses, which nothing has waited for yet.
type loan struct {
	handle *term
	pos    token.Pos
	use    summary.Use
	at     int32
	block  *ssa.BasicBlock
	gaveUp *term // if set, the loan stands only where this is true
}

// spawn starts a goroutine, in a group if that is not nil.
func (r *run) spawn(c *call, group *term) {
	args := c.args
	var effects *summary.Function
	if c.target != nil && c.target.function != nil {
		function := origin(c.target.function)
		if object, ok := function.Object().(*types.Func); ok && function.Synthetic == "" || ok && len(function.FreeVars) == 0 {
			effects = r.program.summaryOf(object.Origin())
			if known := r.program.models[r.program.key(object.Origin())]; known != nil {
				i, _, ok := known.Adopts.Argument()
				if i += int(bit(object.Signature().Recv() != nil)); ok && 0 < i && i < len(args) {
					r.adopt(args[0], args[i])
				}
			}
			if r.program.isTabled(object.Pkg()) && hasWord(object.Name(), "serve") {
				for _, arg := range args {
					if hasMethod(arg.typ, "Accept") {
						r.path.loans = appended(r.path.loans, loan{handle: arg.unbox(), pos: r.path.pos, at: r.clock, block: r.path.block})
					}
				}
			}
		} else {
			effects, args = r.program.summaryOfBody(function), r.argumentsOf(c.target, args)
		}
	}
	if effects != nil {
		a := &application{run: r, call: &call{args: args}, callee: effects}
		handles, uses := r.usesOf(effects, args)
		for i, handle := range handles {
			r.path.callee = "the goroutine"
			if closed := handle.life.closed; !closed.certain() {
				r.path.loans = appended(r.path.loans, loan{handle: handle, pos: r.path.pos, use: uses[i], at: r.clock, block: r.path.block})
			} else if len(uses[i].Guards) == 0 && !uses[i].Racy {
				r.reportUse(closed, using{inner: uses[i].Site}, nil)
			}
		}
		r.noteWorkers(effects, args, group)
		for _, release := range effects.Releases {
			if release.Repeat == harmful && release.On == summary.Always && len(release.Guards) == 0 && release.Path[0] == 'p' {
				r.release(a.resolve(release.Path), releasing{kind: release.Kind, repeat: harmful, by: release.By, inner: release.Site, async: true})
			}
		}
		for _, link := range effects.Links {
			if link.Adopts {
				r.adopt(a.resolve(link.Holder), a.resolve(link.Held))
			}
		}
	}
	for _, t := range append(slices.Clone(c.args), c.target) {
		if t == nil {
			continue
		}
		if effects != nil && effects.Blocks {
			r.lend(t)
		}
		r.giveAway(t)
		r.escape(t)
	}
}

// leaveLoop takes a loop to have collected the goroutines that were started before it, even on a path that skips it.
func (r *run) leaveLoop(done *ssa.BasicBlock) {
	head := done.Idom()
	r.path.loans = slices.DeleteFunc(slices.Clone(r.path.loans), func(lent loan) bool {
		return lent.gaveUp == nil && (lent.block == head || lent.block.Parent() != head.Parent() || !head.Dominates(lent.block))
	})
}

// abandon keeps the channels that goroutines send on lent, in the cases of a select that give up waiting.
func (r *run) abandon(loans []loan, choice *ssa.Select, chosen *term) {
	for i, option := range choice.States {
		if !isDeadline(option.Chan) {
			continue
		}
		for _, lent := range loans {
			if is[*types.Chan](lent.handle.typ) && lent.gaveUp == nil {
				lent.gaveUp = r.compare(chosen, r.constant(int64(i)))
				r.path.loans = appended(r.path.loans, lent)
			}
		}
	}
}

// isDeadline reports whether a channel is a timer's, or a context's.
func isDeadline(channel ssa.Value) bool {
	if call, ok := channel.(*ssa.Call); ok && call.Call.IsInvoke() && typeKey(call.Call.Value.Type()) == "context.Context" {
		return true
	}
	typ, ok := channel.Type().Underlying().(*types.Chan)
	return ok && typeKey(typ.Elem()) == "time.Time"
}

// checkSenders reports the close of a channel on which a goroutine may have yet to send.
func (r *run) checkSenders(closed *closing) {
	for _, lent := range r.path.loans {
		if lent.handle != closed.term || len(lent.use.Guards) > 0 || lent.gaveUp != nil && !lent.gaveUp.nonZero {
			continue
		}
		name := r.describe(closed.term)
		report := r.newReport(rules.UseAfterClose,
			fmt.Sprintf("%s is closed while a goroutine may still send on it, which panics", name),
			"Leave the channel open, or close it only after the senders have finished.")
		report.Related = []Step{{r.program.Site(lent.pos), "the goroutine starts here"}, {lent.use.Site, "it sends here"}}
		r.report(report)
		return
	}
}

// checkLoans reports a deferred release of what a goroutine is still using.
func (r *run) checkLoans(closed *closing) {
	if closed.kind == channel && !r.inTest() {
		r.checkSenders(closed)
		return
	}
	if !closed.deferred || r.path.failing || r.inTest() {
		return
	}
	for _, lent := range r.path.loans {
		if lent.handle != closed.term || wakes(closed) && r.path.calledAt > lent.at {
			continue
		}
		name := r.describe(closed.term)
		report := r.newReport(rules.UseAfterClose,
			fmt.Sprintf("%s is %s by a deferred call while a goroutine that nothing waits for still uses it", name, closed.verb()),
			"Wait for the goroutine before returning, or let it do the closing.")
		report.Related = []Step{{r.program.Site(lent.pos), "the goroutine starts here"}, {lent.use.Site, "it uses " + name + " here"}}
		r.path.onSuccess = appended(r.path.onSuccess, report)
		return
	}
}

// worker is a goroutine that a WaitGroup or a channel in a struct waits for, and a field of that struct which it uses.
type worker struct {
	field        string
	started, use summary.Site
}

// fieldBelow returns the field of an object through which t was reached, or "".
func fieldBelow(t *term, isObject func(*term) bool) string {
	for ; t.kind == member || t.kind == loaded; t = t.base {
		if t.kind == member && isObject(t.base) {
			return t.name
		}
	}
	return ""
}

// syncField returns the field that is, or points to, a WaitGroup, a channel or a mutex.
func syncField(group *term) (object *term, key fieldKey, ok bool) {
	if group.kind == loaded {
		group = group.base
	}
	if group.kind != member {
		return nil, key, false
	}
	return group.base, fieldKey{typeKey(typeOfTerm(group.base)), group.name}, true
}

// noteWorkers records a goroutine under each field by which it is joined.
// It goes by types, since a constructor has put values in the fields that Close will know only by name.
func (r *run) noteWorkers(effects *summary.Function, args []*term, group *term) {
	if len(effects.Uses) == 0 {
		return
	}
	typed := make([]*term, len(args))
	for i, arg := range args {
		typed[i] = r.newTerm(opaque, arg.unbox().typ)
	}
	a := &application{run: r, call: &call{args: typed}, callee: effects}
	handles, uses := r.usesOf(effects, typed)
	if group != nil {
		r.noteWorker(group, handles, uses)
	}
	for _, path := range effects.Dones {
		r.noteWorker(a.resolve(path), handles, uses)
	}
	for _, release := range effects.Releases {
		if release.Kind == channel && release.On == summary.Always && release.Path[0] == 'p' {
			r.noteWorker(a.resolve(release.Path), handles, uses)
		}
	}
}

// noteWorker records what a goroutine writes to or queries. Closing what it only reads from is a way to stop it.
func (r *run) noteWorker(group *term, handles []*term, uses []summary.Use) {
	_, key, ok := syncField(group)
	if !ok || key.typ == "" || r.inTest() {
		return
	}
	for i, handle := range handles {
		field := fieldBelow(handle, func(object *term) bool { return typeKey(typeOfTerm(object)) == key.typ })
		known := func(w worker) bool { return w.field == field }
		if field != "" && len(uses[i].Guards) == 0 && !hasWord(uses[i].Method, "read", "accept", "recv", "next", "scan", "decode") &&
			!slices.ContainsFunc(r.program.workers[key], known) {
			r.program.workers[key] = append(r.program.workers[key], worker{field, r.site(), uses[i].Site})
			r.program.learned[key.typ] = true
		}
	}
}

func (r *run) done(group *term) {
	if group.path != "" {
		r.effects.Dones = addEffect(r.effects.Dones, group.path)
	}
}

// wait reports what has been closed while the goroutines that are only now waited for may still use it.
func (r *run) wait(group *term) {
	if group.path != "" {
		r.effects.Waits = addEffect(r.effects.Waits, group.path)
	}
	object, key, ok := syncField(group)
	if !ok || slices.Contains(r.path.waited, group) {
		return
	}
	r.path.waited = appended(r.path.waited, group)
	for _, closed := range r.path.closings {
		field := fieldBelow(closed.term, func(t *term) bool { return same(t, object) })
		at := slices.IndexFunc(r.program.workers[key], func(w worker) bool { return w.field == field })
		if at < 0 || closed.term == group || !closed.certain() || wakes(closed) || closed.kind == channel && closed.term.base.base != object || closed.kind == model.Descriptor {
			continue
		}
		name, found := r.describe(closed.term), r.program.workers[key][at]
		report := r.newReportAt(closed.pos, rules.CloseOrder,
			fmt.Sprintf("%s is %s before the goroutines that use it are waited for", name, closed.verb()), "Stop the goroutines and wait for them first.")
		report.Related = []Step{{found.started, "one starts here"}, {found.use, "it uses " + name + " here"}, {r.site(), "the wait comes only here"}}
		r.report(report)
	}
}

// wakes reports whether a release is of a connection or a pipe, which is how a goroutine that waits on one is stopped.
func wakes(closed *closing) bool {
	return hasMethod(closed.term.typ, "LocalAddr", "Accept", "CloseWithError") || closed.dynamic
}
