package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

const (
	channel model.Kind = "channel"
	harmful            = model.RepeatHarmful
)

// releasing describes a release.
type releasing struct {
	kind        model.Kind
	repeat      model.Repeat
	by          string
	dynamic     bool
	owner       bool
	perhaps     bool // it can silence a finding, but not ground one
	maySkip     bool // a flag that is out of sight may keep it from happening again
	throughFile bool // of a descriptor, by closing the os.File made from it
	async       bool // by a goroutine, so it may come before or after any use
	onFailure   bool // made by a callee that failed
	blamed      bool // the callee has a finding for the hook that it leaves armed
	fate        summary.Fate
	inner       summary.Site
	guards      []summary.Guard
	callee      *summary.Function // that made it
}

// closing is a release that has happened on this path.
type closing struct {
	releasing
	term      *term
	pos       token.Pos
	deferred  bool
	picked    bool
	onState   bool  // under a test of a field, or of data that is not followed
	usedAt    int32 // when the handle was last given to a call that was not deferred
	countedBy []*ssa.BasicBlock
}

func (c *closing) certain() bool { return c != nil && !c.perhaps && !c.owner && !c.async }

// crashes reports whether a use afterwards does more than return an error.
func (c *closing) crashes() bool { return c.kind == model.Memory || c.kind == model.Mapping }

func (c *closing) verb() string {
	switch {
	case c.kind == model.Memory || c.by == "Free":
		return "freed"
	case c.kind == model.Mapping:
		return "unmapped"
	case c.by == "Commit":
		return "committed"
	case c.by == "Rollback":
		return "rolled back"
	case c.by == "Delete":
		return "deleted"
	case c.by == "Release":
		return "released"
	}
	return "closed"
}

// using describes a use.
type using struct {
	method  string
	dynamic bool
	flushes bool
	racy    bool
	inner   summary.Site
	guards  []summary.Guard
}

func (r *run) release(handle *term, how releasing) {
	t := handle.unbox()
	if t.kind == constant || t.isZero() {
		return
	}
	if r.path.inOnce {
		how.maySkip = true
	}
	if r.path.retained && how.kind == model.Memory && how.by != "C.free" {
		how.perhaps = true // it may drop only the reference that was taken
	}
	if earlier := t.life.closed; earlier != nil && !earlier.owner {
		if !earlier.perhaps && !how.perhaps && !how.owner {
			r.checkRepeat(earlier, how)
		}
		r.excuseRounds(earlier, how)
		if !earlier.perhaps || how.perhaps {
			return
		}
	}
	if t.life.buffers != "" {
		if !how.perhaps {
			r.flush(t, using{method: how.by, inner: how.inner}, t.life.buffers == model.UntilClose && !t.life.inferred)
		}
		r.disown(t)
	}
	closed := &closing{releasing: how, term: t, pos: r.path.pos, deferred: r.path.deferring, picked: r.path.picked, usedAt: t.activeAt, countedBy: r.counterTests()}
	here := r.controls(true)
	closed.onState = here.ofState || here.onField
	r.changeLife(t).closed = closed
	r.path.closings = appended(r.path.closings, closed)
	if how.async {
		return
	}
	r.recordRelease(closed)
	if how.perhaps {
		return
	}
	r.checkLoans(closed)
	if how.kind == model.Descriptor {
		r.checkSecondOwner(closed)
	}
	if t.life.adopts != nil {
		r.closeAdopted(t, how)
	}
}

func (r *run) revive(handle *term) {
	t := handle.unbox()
	if t.life.closed != nil {
		r.changeLife(t).closed = nil
	}
	r.escape(t)
	r.effects.revived(t)
}

// excuseRounds doubts the uses between two explicit closes of a value that is known only by its interface.
// Such code takes Close for the end of a round, and relies on an implementation that allows it.
func (r *run) excuseRounds(earlier *closing, how releasing) {
	if !earlier.dynamic || !how.dynamic || earlier.deferred || r.path.deferring || earlier.pos == r.path.pos {
		return
	}
	for _, report := range r.reports {
		report.Low = report.Low || report.Rule == rules.UseAfterClose && report.cause == earlier.pos
	}
}

// checkRepeat reports a second release if it does harm.
func (r *run) checkRepeat(earlier *closing, how releasing) {
	if how.maySkip || earlier.kind == model.Memory && earlier.by != how.by && earlier.by != "C.free" {
		return // another C function may be the second of two steps
	}
	if here := r.controls(true); earlier.onState && (here.ofState || here.rereads) {
		return // the two tests may exclude each other
	}
	name := r.describe(earlier.term)
	report := r.newReport(rules.DoubleClose, "", "Give it one owner, and close it once on every path.")
	r.addRelease(report, earlier, fmt.Sprintf("%s is first %s here", name, earlier.verb()))
	report.Inner = how.inner
	if earlier.onFailure {
		report.Rule = rules.FailedInit
		report.Advice = "Leave closing it on failure to either the callee or its caller."
	}
	again := fmt.Sprintf("%s is %s twice", name, earlier.verb())
	if r.path.deferring {
		again = fmt.Sprintf("%s is %s again by a deferred call", name, earlier.verb())
	}
	switch {
	case how.repeat == harmful:
		if r.inTest() && (how.kind == "" || how.kind == channel || r.path.failing) || how.kind == channel && r.recovers() {
			return
		}
		report.Message = again + consequenceOfRepeat(how.kind)
		r.report(report)
	case how.repeat == model.RepeatFails && how.fate != summary.Dropped && !r.path.failing && !r.inTest():
		report.Message = again + ", and the error that this causes is not ignored"
		report.repeated = true
		r.path.onSuccess = appended(r.path.onSuccess, report)
	}
}

func consequenceOfRepeat(kind model.Kind) string {
	switch kind {
	case channel:
		return ", which panics"
	case model.Descriptor:
		return ", by when its number may belong to another file"
	case model.Memory:
		return ", which corrupts the C heap"
	}
	return ", and that cannot safely be repeated"
}

// recovers reports whether the function has a closure that recovers from a panic.
func (r *run) recovers() bool {
	return slices.ContainsFunc(r.function.AnonFuncs, func(inner *ssa.Function) bool { return r.program.info(inner).recovers })
}

// use works with a handle, and through it with all that it wraps.
func (r *run) use(handle *term, how using) {
	t := handle.unbox()
	if t.kind == constant || how.method == rebuffers && t.path == "" && typeKey(t.typ) != "bufio.Writer" || r.checkClosed(t, how) {
		return
	}
	if file := t.life.rawOf; isFile(file) && !isReference(t.typ) && r.checkClosed(file, how) {
		return
	}
	if how.inner.Line > 0 && len(r.path.writers) > 0 && typeKey(t.typ) == "bytes.Buffer" && hasWord(how.method, "read", "bytes") {
		r.readBuffer(t) // in a callee
	}
	r.recordUse(t, how)
	if t.drained && how.method == "Seek" {
		r.change(t).drained = false
	}
	if !t.used && !onlyPrepares(how.method) {
		r.change(t).used = true
	}
	switch {
	case how.flushes && t.life.buffers != "":
		r.flush(t, how, false)
	case t.life.wraps != nil:
		if t.life.buffers != "" && !t.life.dirty {
			r.changeLife(t).dirty = true
		}
		r.useThrough(t, how)
	}
}

// onlyPrepares reports whether a method checks or sets up a handle, and leaves its work still to be done.
func onlyPrepares(method string) bool {
	return method == "Stat" || strings.HasPrefix(method, "Ping") || strings.HasPrefix(method, "SetMax") || strings.HasPrefix(method, "SetConn")
}

// useThrough passes a use of a wrapper on to what it wraps.
func (r *run) useThrough(wrapper *term, how using) {
	if r.dispatches >= 2*maxDispatch {
		return
	}
	r.dispatches++
	defer func() { r.dispatches-- }()
	inner := wrapper.life.wraps
	if closed := inner.unbox().life.closed; closed.certain() {
		r.reportUse(closed, how, wrapper)
		return
	}
	method := "Read"
	if wrapper.life.buffers != "" || hasWord(how.method, "write", "encode", "flush", "close") {
		method = "Write"
	}
	if inner.kind != box || !r.callMethod(inner, method, summary.Dropped, how.inner, how.guards) {
		r.use(inner, using{method: method, dynamic: isInterface(inner.typ), inner: how.inner, guards: how.guards})
	}
}

// checkClosed reports a use of a closed handle, and whether it is one.
func (r *run) checkClosed(handle *term, how using) bool {
	closed := handle.unbox().life.closed
	if closed.certain() {
		r.reportUse(closed, how, nil)
	}
	return closed.certain()
}

func (r *run) reportUse(closed *closing, how using, wrapper *term) {
	if r.inTest() && !closed.crashes() && !closed.deferred || closed.kind == channel && r.recovers() {
		return // most likely a test of the error
	}
	tidiesUp := r.path.deferring && wrapper == nil && (how.flushes || hasWord(how.method, "deadline"))
	if (r.path.failing || tidiesUp) && r.path.ignoresError && closed.kind == "" {
		return // a best effort, after or in case something else goes wrong
	}
	name := r.describe(closed.term)
	subject := r.path.callee + " uses " + name
	if wrapper != nil {
		subject += ", through " + r.describe(wrapper) + ","
	}
	report := r.newReport(rules.UseAfterClose, fmt.Sprintf("%s after it was %s", subject, closed.verb()),
		"Close it after its last use, or open it again first.")
	switch {
	case closed.kind == channel:
		report.Message = fmt.Sprintf("%s on %s comes after it was closed, which panics", r.path.callee, name)
		report.Advice = "Close a channel only after its last send."
		if how.inner.Line > 0 {
			report.Message = fmt.Sprintf("%s sends on %s after it was closed, which panics", r.path.callee, name)
		}
	case closed.crashes():
		report.Advice = "Release it after its last use, or copy what is needed first."
	case how.inner.Line > 0 && (IsCloseName(r.path.callee[1:len(r.path.callee)-1]) || r.path.callee == "`Flush`"):
		r.blameOrder(report, closed)
	}
	report.Inner = how.inner
	r.addRelease(report, closed, fmt.Sprintf("%s is %s here", name, closed.verb()))
	r.report(report)
	r.weaken(closed) // one finding for one release
}

// blameOrder rewords the report of a use that is made by the Close of something else.
func (r *run) blameOrder(report *Report, closed *closing) {
	report.Rule = rules.CloseOrder
	report.Message = fmt.Sprintf("%s still needs %s, which was %s first", r.path.callee, r.describe(closed.term), closed.verb())
	report.Advice = "Close in the reverse order of opening. Deferred calls run last first."
}

func (r *run) weaken(closed *closing) {
	weakened := *closed
	weakened.perhaps = true
	r.changeLife(closed.term).closed = &weakened
}

// access reads or writes memory, which matters if it is mapped or belongs to C.
func (r *run) access(address *term) {
	t := address.object()
	for hops := 0; t.life.wraps != nil && t.life.closed == nil && hops < maxDispatch && !is[*types.Struct](pointee(t.typ)); hops++ {
		t = t.life.wraps.object()
	}
	if t.kind == constant || t.kind == allocation && t.life.closed == nil {
		return
	}
	native := t.typ != nil && (isNative(t.typ) || isBytes(t.typ))
	if closed := t.life.closed; closed.certain() && (closed.crashes() || native) {
		r.path.callee = "this code"
		r.reportUse(closed, using{}, nil)
	} else if native {
		if t.kind == loaded {
			r.recordUse(t, using{})
		}
		r.sinkRaw(t, nil, false)
	}
}

// notePoison marks a constant that a Close stores in its receiver, by which other methods will know that it is closed.
func (r *run) notePoison(address, value *term) {
	if value.kind == constant && address.path != "" && address.kind == member && IsCloseName(outermost(r.function).Name()) {
		r.poison(address, &closing{term: address.object(), pos: r.path.pos}, nil)
	}
}

func (r *run) poison(address *term, by *closing, guards []summary.Guard) {
	r.changeLife(address).poisoned = by
	if address.path != "" {
		r.path.poisons = appended(r.path.poisons, address)
		r.recordPoison(address, guards)
	}
}

func outermost(function *ssa.Function) *ssa.Function {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function
}
