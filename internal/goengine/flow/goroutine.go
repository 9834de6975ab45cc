package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// loan is a handle that a goroutine uses, which nothing has waited for yet.
type loan struct {
	handle *term
	pos    token.Pos
	use    summary.Use
}

// spawn starts a goroutine, in a group if that is not nil.
func (r *run) spawn(c *call, group *term) {
	args := c.args
	var effects *summary.Function
	if c.target != nil && c.target.function != nil {
		function := origin(c.target.function)
		if object, ok := function.Object().(*types.Func); ok && function.Synthetic == "" || ok && len(function.FreeVars) == 0 {
			effects = r.program.summaryOf(object.Origin())
			if known := r.program.models[r.program.key(object.Origin())]; known != nil && known.Adopts != "" {
				r.adopt(args[0], args[1])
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
				r.path.loans = appended(r.path.loans, loan{handle, r.path.pos, uses[i]})
			} else if len(uses[i].Guards) == 0 {
				r.reportUse(closed, using{inner: uses[i].Site}, nil)
			}
		}
		if group != nil {
			r.noteWorker(group, handles, uses)
		}
		for _, path := range effects.Dones {
			r.noteWorker(a.resolve(path), handles, uses)
		}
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

// checkLoans reports a deferred release of what a goroutine is still using.
func (r *run) checkLoans(closed *closing) {
	if !closed.deferred || r.path.failing || r.inTest() {
		return
	}
	for _, lent := range r.path.loans {
		if lent.handle != closed.term || wakes(closed) {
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

// worker is a goroutine that a WaitGroup in a struct waits for, and a field of that struct which it uses.
type worker struct {
	field        string
	started, use summary.Site
}

// fieldBelow returns the field of object through which t was reached, or "".
func fieldBelow(t, object *term) string {
	for ; t.kind == member || t.kind == loaded; t = t.base {
		if t.kind == member && same(t.base, object) {
			return t.name
		}
	}
	return ""
}

// syncField returns the field that is, or points to, a WaitGroup or a mutex.
func syncField(group *term) (object *term, key fieldKey, ok bool) {
	if group.kind == loaded {
		group = group.base
	}
	if group.kind != member {
		return nil, key, false
	}
	return group.base, fieldKey{typeKey(group.base.typ), group.name}, true
}

// noteWorker records what a goroutine writes to or queries. Closing what it only reads from is a way to stop it.
func (r *run) noteWorker(group *term, handles []*term, uses []summary.Use) {
	object, key, ok := syncField(group)
	if !ok || key.typ == "" || r.inTest() {
		return
	}
	for i, handle := range handles {
		field := fieldBelow(handle, object)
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
		field := fieldBelow(closed.term, object)
		at := slices.IndexFunc(r.program.workers[key], func(w worker) bool { return w.field == field })
		if at < 0 || !closed.certain() || wakes(closed) || closed.kind == channel && closed.term.base.base != object || closed.kind == model.Descriptor {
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
