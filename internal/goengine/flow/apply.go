package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// application is a summary being applied to one call.
type application struct {
	*run
	call    *call
	callee  *summary.Function
	results []*term
}

func (a *application) resolve(path summary.Path) *term { return a.resolveNoting(path, nil) }

func (a *application) resolveNoting(path summary.Path, onLoad func(address, value *term)) *term {
	roots := a.call.args
	if path[0] == 'r' {
		roots = a.results
	}
	root, steps := path.Split()
	if root >= len(roots) {
		return a.unknown()
	}
	return a.follow(roots[root], steps, onLoad)
}

// test returns the condition of a guard.
func (a *application) test(guard summary.Guard) *term {
	condition := a.compare(a.resolve(guard.Path), a.constant(guard.Value))
	if !guard.Equal {
		return a.negate(condition)
	}
	return condition
}

// verdict is what a call makes of the guards of an effect.
type verdict struct {
	refuted bool
	open    []summary.Guard // undecided, as the callee has them
	passed  []summary.Guard // the same, for our own callers
	lost    bool            // some cannot be passed on
}

// weigh decides guards. That a handle is not nil on the way to subject is taken for granted.
func (a *application) weigh(guards []summary.Guard, subject summary.Path) verdict {
	v := verdict{passed: a.call.guards}
	for _, guard := range guards {
		condition := a.test(guard)
		value, known := truth(condition)
		if known && !value {
			return verdict{refuted: true}
		}
		if known || guard.Likely {
			continue
		}
		passed, expressible := guardOf(condition, true)
		if expressible {
			v.passed = appended(v.passed, passed)
		}
		if guard.Equal || !within(subject, guard.Path) {
			v.open = append(v.open, guard)
			v.lost = v.lost || !expressible
		}
	}
	return v
}

// apply runs a call by the summary of its callee.
func (r *run) apply(c *call, callee *summary.Function, next then) {
	a := &application{run: r, call: c, callee: callee}
	if c.site != nil && c.signature.Recv() != nil && !IsCloseName(c.name) {
		// The user's model of a Close covers the other methods of its type.
		if closed := c.args[0].unbox().life.closed; closed.certain() && r.program.handles[typeKey(c.typeOf(0))] {
			r.reportUse(closed, using{}, nil)
		}
	}
	for _, need := range callee.Needs {
		if !a.meets(need) {
			if !need.Panics {
				a.results = r.results(c, true)
				r.setZero(a.results[len(a.results)-1], false)
				next(a.results)
			}
			return
		}
	}
	a.applyUses()
	for _, path := range callee.Raws {
		r.sinkRaw(a.resolve(path), c, false)
	}
	for _, borrow := range callee.Borrows {
		r.needAlive(a.resolve(borrow.Owner).object(), c, borrow.Site)
	}
	for _, taken := range callee.Takes {
		r.takeDescriptor(a.resolve(taken.Owner), taken.Site)
	}
	for _, key := range callee.Locks {
		r.effects.Locks = addEffect(r.effects.Locks, key)
	}
	for _, path := range callee.Waits {
		r.wait(a.resolve(path))
	}
	for _, path := range callee.Dones {
		r.done(a.resolve(path))
	}
	r.effects.CallsC = r.effects.CallsC || callee.CallsC
	r.effects.Signals = r.effects.Signals || callee.Signals
	if callee.Stops {
		r.effects.Stops, r.path.stopped = true, true
	}
	if callee.Retains {
		r.effects.Retains, r.path.retained = true, true
	}
	if callee.NoReturn || isFatalName(c.name) {
		return
	}
	if callee.Blocks && !isLogName(c.name) {
		r.block()
	}
	r.path.unsure = r.path.unsure || c.signature.Results().Len() == 0 && !isLogName(c.name) && !IsCloseName(c.name)
	splits := slices.ContainsFunc(callee.Releases, func(release summary.Release) bool {
		return release.On == summary.Success || release.On == summary.Failure
	})
	if !splits || !returnsError(c.signature) {
		a.finish(summary.Always)
		next(a.results)
		return
	}
	if c.site == nil || c.site.Value() == nil || len(*c.site.Value().Referrers()) == 0 {
		a.finish(summary.Success)
		next(a.results)
		return
	}
	for _, outcome := range [...]summary.Outcome{summary.Success, summary.Failure} {
		r.try(func() {
			a.finish(outcome)
			next(a.results)
		})
	}
}

// meets reports whether the call gets past a need, and reports a Close that is the reason why not.
func (a *application) meets(need summary.Need) bool {
	v := a.weigh(need.Guards, need.Guard.Path)
	if v.refuted {
		return true
	}
	var poisoned *closing
	subject := a.resolveNoting(need.Guard.Path, func(address, _ *term) { poisoned = address.life.poisoned })
	if !need.Tested {
		subject = subject.unbox()
		if len(v.open) == 0 {
			closes := len(a.callee.Releases) > 0 || IsCloseName(a.call.name)
			if subject.failsWith != nil && a.call.site != nil {
				return a.dereference(subject, closes)
			}
			if subject.kind == constant && subject.isZero() && poisoned == nil && IsCloseName(a.call.name) && a.call.site != nil && need.Sure {
				a.checkUnset(need.Site)
				return true
			}
		}
	}
	condition := a.compare(subject, a.constant(need.Guard.Value))
	if !need.Guard.Equal {
		condition = a.negate(condition)
	}
	fails, known := truth(condition)
	if !known {
		if guard, ok := guardOf(condition, true); ok && (need.Panics || a.passesOn(need)) && !subject.stale && !v.lost {
			need.Guard, need.Inner = guard, !need.Panics
			a.need(need, v.passed)
		}
		if need.Panics && need.Tested && len(v.open) == 0 {
			a.assume(condition, false)
		}
		return true
	}
	if !fails || len(v.open) > 0 {
		return true
	}
	if poisoned != nil {
		a.reportPoisoned(need, poisoned)
	}
	// What is known of fields is too thin to end a path on, unless a Close set them.
	return need.Inner || poisoned == nil && loadCount(need.Guard.Path) > 0 || a.call.site == nil && poisoned == nil
}

// passesOn reports whether our callers should hear that the callee fails on a closed value which we hold.
func (a *application) passesOn(need summary.Need) bool {
	return need.Closed && !IsCloseName(a.call.name) && !a.path.ignoresError && !a.path.frame.info.excuses
}

// reportPoisoned reports a call that fails because of what a Close stored.
func (a *application) reportPoisoned(need summary.Need, poisoned *closing) {
	if a.inTest() {
		return
	}
	if IsCloseName(a.call.name) && (len(a.call.args) == 0 || isPartOf(poisoned.term, a.call.args[0].unbox()) && loadCount(need.Guard.Path) < 2 || poisoned.term == a.call.args[0].unbox()) {
		how := releasing{repeat: model.RepeatFails, fate: a.call.fate, inner: need.Site}
		if need.Panics {
			how.repeat = harmful
		}
		a.checkRepeat(poisoned, how)
		return
	}
	name, effect := a.describe(poisoned.term), "fails"
	if need.Panics {
		effect = "panics"
	}
	report := a.newReport(rules.UseAfterClose,
		fmt.Sprintf("%s uses %s after it was %s, and %s", a.path.callee, name, poisoned.verb(), effect),
		"Close it after its last use.")
	if report.Inner = need.Site; IsCloseName(a.call.name) {
		a.blameOrder(report, poisoned)
	}
	a.addRelease(report, poisoned, fmt.Sprintf("%s is %s here", name, poisoned.verb()))
	a.report(report)
}

func (a *application) applyUses() {
	for _, use := range a.callee.Uses {
		v := a.weigh(use.Guards, use.Path)
		if v.refuted {
			continue
		}
		handle := a.resolve(use.Path)
		if closed := handle.unbox().life.closed; closed != nil && closed.callee == a.callee && closed.kind == "" && IsCloseName(a.call.name) {
			continue // a repeated Close, which is judged as such
		}
		how := using{method: use.Method, dynamic: use.Dynamic, flushes: use.Flushes, racy: use.Racy, inner: use.Site, guards: v.passed}
		switch {
		case len(v.open) > 0 || use.Racy:
			if use.Flushes {
				a.disown(handle.unbox())
			}
			if !v.lost || use.Flushes {
				a.recordUse(handle.unbox(), how)
			}
		case !use.Dynamic || !a.callMethod(handle, use.Method, summary.Dropped, use.Site, v.passed):
			a.use(handle, how)
		}
	}
}

// finish makes the results, and the changes that the callee makes with this outcome.
func (a *application) finish(outcome summary.Outcome) {
	a.makeResults(outcome)
	// Paths mean what they meant on entry, so all are resolved before anything changes.
	var changes []func()
	var route []func()
	for _, release := range a.callee.Releases {
		handle := a.resolveNoting(release.Path, func(address, value *term) {
			route = append(route, func() { a.change(address).content = value })
		})
		if how, ok := a.releasing(release, outcome); ok {
			a.applyRelease(handle, how)
		}
	}
	for _, store := range a.callee.Stores {
		changes = append(changes, a.prepareStore(store))
	}
	for _, link := range a.callee.Links {
		changes = append(changes, a.prepareLink(link))
	}
	for _, hook := range a.callee.Hooks {
		changes = append(changes, a.prepareHook(hook))
	}
	for _, path := range a.callee.Pins {
		a.pin(a.resolve(path))
	}
	for _, path := range a.callee.Lent {
		a.lend(a.resolve(path))
	}
	var escaping []*term
	for _, path := range a.callee.Escapes {
		escaping = append(escaping, a.resolve(path))
	}
	for _, t := range escaping {
		a.escape(t)
	}
	a.forgetGlobals()
	// A closed handle stays where it was, unless the callee stores there.
	for _, restore := range route {
		restore()
	}
	for _, change := range changes {
		change()
	}
	a.markOwner()
}

func (a *application) makeResults(outcome summary.Outcome) {
	a.results = a.run.results(a.call, false)
	var err *term
	if returnsError(a.call.signature) {
		err = a.results[len(a.results)-1]
		if outcome != summary.Always {
			a.setZero(err, outcome == summary.Success)
		}
	}
	for i, known := range a.callee.Results {
		if i >= len(a.results) {
			break
		}
		result := a.results[i]
		switch {
		case known.Alias != "" && (result != err || outcome == summary.Always):
			a.results[i] = a.resolve(known.Alias)
			continue
		case known.NonNil == summary.Always:
			result.nonZero = true
		case known.Nil == summary.Always && result == err && !result.nonZero:
			a.results[i] = a.constant(0)
		case known.Nil&summary.Failure != 0 && result != err:
			result.failsWith = err
		}
		result.dynamic = known.Type
	}
}

// releasing returns how a release of the callee counts for this call, if it can happen at all.
func (a *application) releasing(release summary.Release, outcome summary.Outcome) (releasing, bool) {
	v := a.weigh(release.Guards, release.Path)
	if v.refuted || release.On != 0 && release.On&outcome == 0 && outcome == summary.Success {
		return releasing{}, false
	}
	how := releasing{
		kind: release.Kind, repeat: release.Repeat, by: release.By, dynamic: release.Dynamic, owner: release.Owner,
		blamed: release.Blamed, fate: release.Error, inner: release.Site, callee: a.callee, guards: v.passed,
		perhaps: release.On&outcome != outcome, onFailure: outcome == summary.Failure && release.On == summary.Failure,
	}
	if how.fate == summary.Returned {
		how.fate = a.call.fate
	}
	for _, guard := range v.open {
		how.maySkip = true
		how.perhaps = how.perhaps || !a.sets(guard)
	}
	return how, true
}

// sets reports whether the callee itself changes what a guard tests, as it does to a flag that says "closed".
// A flag that says whether it owns the handle may never have been set.
func (a *application) sets(guard summary.Guard) bool {
	flag := string(guard.Path[strings.LastIndexByte(strings.TrimSuffix(string(guard.Path), ".v*"), '.')+1:])
	return !hasWord(flag, "own", "owns", "owned", "has", "should", "need", "needs", "must", "mapped") && slices.ContainsFunc(a.callee.Stores, func(store summary.Store) bool {
		return store.Constant != nil && store.Path+"*" == guard.Path
	})
}

func (a *application) applyRelease(handle *term, how releasing) {
	if how.dynamic && handle.unbox().life.buffers == "" {
		if !how.perhaps && a.callMethod(handle, how.by, how.fate, how.inner, how.guards) {
			return
		}
		if handle.kind == box && how.perhaps {
			a.escape(handle)
		}
	}
	a.release(handle, how)
}

func (a *application) prepareStore(store summary.Store) func() {
	if store.Path[0] == 'r' {
		value := a.resolve(store.From)
		return func() { a.store(a.resolve(store.Path), value) }
	}
	address := a.resolve(store.Path)
	if store.From != "" {
		value := a.resolve(store.From)
		return func() { a.store(address, value) }
	}
	if store.Unset && returnsError(a.call.signature) && a.load(address).kind == constant {
		value := a.unknown()
		value.name, value.pos, value.failsWith = a.spell(address), a.call.pos, a.results[len(a.results)-1]
		return func() { a.store(address, value) }
	}
	v := a.weigh(store.Guards, store.Path+"*")
	certain := store.Constant != nil && !slices.ContainsFunc(v.open, func(guard summary.Guard) bool { return !a.sets(guard) })
	return func() {
		switch {
		case v.refuted:
		case certain:
			a.store(address, a.constant(*store.Constant))
			root, _ := store.Path.Split()
			by := &closing{term: a.call.args[root].unbox(), pos: a.path.pos, deferred: a.path.deferring}
			by.by = a.call.name
			a.poison(address, by, v.passed)
		default:
			a.wipe(address, true)
			a.effects.overwrote(address)
			if closed := address.object().life.closed; closed != nil && closed.owner {
				a.changeLife(address.object()).closed = nil
			}
		}
	}
}

func (a *application) prepareLink(link summary.Link) func() {
	var held *term
	if link.Held[0] == 'p' {
		held = a.resolve(link.Held)
	}
	return func() {
		if held == nil {
			held = a.resolve(link.Held)
		}
		switch holder := a.resolve(link.Holder).unbox(); {
		case holder.kind == constant:
		case link.Wraps:
			a.wrap(holder, held, link.Buffers)
		case link.Adopts:
			a.adopt(holder, held)
		case link.Owned:
			if holder.kind == opaque && typeOfTerm(held.unbox()) != nil {
				a.changeLife(holder).rawOf = held.unbox()
			}
		case link.Raw:
			a.markDescriptor(holder, held.unbox())
		default:
			a.keep(holder, held)
		}
	}
}

// markOwner notes that a value has had its own Close called, if that does anything.
func (a *application) markOwner() {
	if !IsCloseName(a.call.name) || a.call.signature.Recv() == nil || len(words(a.call.name)) > 1 {
		return
	}
	closes := slices.ContainsFunc(a.callee.Releases, func(release summary.Release) bool {
		v := a.weigh(release.Guards, release.Path)
		decided := !slices.ContainsFunc(v.open, func(guard summary.Guard) bool { return !a.sets(guard) })
		return release.On&summary.Success != 0 && release.Kind != channel && within(release.Path, "p0") && decided
	})
	// A Close may do no more than set what the other methods test.
	closes = closes || a.call.name == "Close" && !a.callee.Retains && slices.ContainsFunc(a.callee.Stores, func(store summary.Store) bool {
		return store.Constant != nil && *store.Constant != 0 && hasWord(string(store.Path), "closed") && within(store.Path, "p0")
	})
	if receiver := a.call.args[0].unbox(); closes && receiver.life.closed == nil {
		a.release(receiver, releasing{by: a.call.name, owner: true, inner: a.call.inner})
	}
}
