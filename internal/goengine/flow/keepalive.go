package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// rawUse is a use of a raw handle, which is safe if any path goes on to use its owner.
type rawUse struct {
	owner  *term
	name   string
	pos    token.Pos
	inner  summary.Site
	callee string
	kept   bool
	moved  bool // the way to it from its root has been written to
}

// sinkRaw notes that a call of C or the system, or a read of memory if c is nil, works on a raw value.
func (r *run) sinkRaw(raw *term, c *call, releases bool) {
	if raw.kind == constant || releases {
		return
	}
	owner := r.ownerOf(raw)
	if owner == nil {
		if raw.isEntry() && c != nil && raw.kind != member && loadCount(raw.path) <= 2 {
			r.effects.Raws = addEffect(r.effects.Raws, raw.path)
		}
		return
	}
	// A pointer into the owner itself keeps it alive for the call.
	if raw.object() == owner.object() {
		return
	}
	// The compiler keeps Go memory alive for a system call, but not for C.
	if !isFile(owner) && r.program.owner(typeKey(owner.typ)) == nil && (c == nil || !IsCgoGlue(c.name)) {
		return
	}
	r.needAlive(owner.object(), c, summary.Site{})
}

// storeRaw treats a raw handle that is put into C memory as still to be used by the next call that is given that memory.
func (r *run) storeRaw(address, value *term) {
	if !r.program.hasOwners() || value.typ == nil || !isCPointer(value.typ) || address.anchor() != nil || address.object().kind == allocation {
		return
	}
	if owner := r.ownerOf(value); owner != nil {
		r.path.staged = appended(r.path.staged, owner.object())
	}
}

// borrowFor demands that what a closure borrows outlives the call to which it is passed, if that only calls it.
func (r *run) borrowFor(c *call) {
	if c.target == nil || c.target.function == nil || !r.program.hasOwners() || r.canInline(c.target.function) {
		return
	}
	parameters := origin(c.target.function).Params
	for i, arg := range c.args {
		if arg.function == nil || arg.function.Parent() == nil || i >= len(parameters) || !isOnlyCalled(parameters[i]) {
			continue
		}
		effects := r.program.summaryOfBody(arg.function)
		if effects == nil {
			continue
		}
		a := &application{run: r, call: &call{args: r.argumentsOf(arg, nil)}}
		for _, borrow := range effects.Borrows {
			owner := a.resolve(borrow.Owner).object()
			if !slices.ContainsFunc(c.args, func(other *term) bool { return other != arg && r.keepsAlive(other, owner) }) {
				r.needAlive(owner, c, borrow.Site)
			}
		}
	}
}

// isOnlyCalled reports whether a function parameter is called once, outside any loop, and so is dead from then on.
func isOnlyCalled(parameter *ssa.Parameter) bool {
	users := *parameter.Referrers()
	if len(users) != 1 {
		return false
	}
	call, ok := users[0].(*ssa.Call)
	return ok && call.Call.Value == parameter && call.Block().Index == 0
}

// needAlive demands a later use of owner.
func (r *run) needAlive(owner *term, c *call, inner summary.Site) {
	if owner.kind == constant || owner.life.disarmed || owner.life.givenAway || owner.root().kind == global || r.inTest() {
		return
	}
	if isFile(owner) && owner.kind != opaque && owner.path == "" {
		return // it was read from something that is out of sight
	}
	if known := r.program.owner(typeKey(owner.typ)); known != nil && slices.ContainsFunc(known.Locks, func(key string) bool { return slices.Contains(r.path.locks, key) }) {
		return
	}
	callee := "this read"
	if c != nil {
		callee = r.path.callee
		// Through an argument, the callee can keep it alive; and a pointer argument is kept alive for a C call.
		if inner.Line == 0 && slices.ContainsFunc(c.args, func(arg *term) bool { return r.keepsAlive(arg, owner) }) {
			return
		}
	}
	if owner.anchor() == nil && slices.ContainsFunc(r.entryObjects(), func(object *term) bool { return r.reaches(object, owner) }) {
		return
	}
	// What a call returned without setting a hook may well come from a table that keeps it.
	if root := owner.root(); root.kind == opaque && root.path == "" && root.life.hook == nil && owner.life.hook == nil && r.program.owner(typeKey(owner.typ)) != nil {
		return
	}
	name := strings.ReplaceAll(r.describe(owner), "[0]", "[i]") // the turns of a loop are one use
	at := slices.IndexFunc(r.raws, func(known *rawUse) bool { return known.pos == r.path.pos && known.name == name })
	if at < 0 {
		at = len(r.raws)
		r.raws = append(r.raws, &rawUse{name: name, pos: r.path.pos, inner: inner, callee: callee, owner: owner})
	}
	for t := owner; t.kind == loaded || t.kind == member; t = t.base {
		r.raws[at].moved = r.raws[at].moved || t.kind == loaded && peek(t.base) != t
	}
	if use := r.raws[at]; !use.kept {
		r.path.unkept = appended(r.path.unkept, pendingUse{use, owner})
	}
}

// pendingUse is a rawUse on the current path.
type pendingUse struct {
	*rawUse
	object *term
}

func (r *run) touchOperands(f *frame, instruction ssa.Instruction) {
	var buffer [8]*ssa.Value
	for _, operand := range instruction.Operands(buffer[:0]) {
		if *operand != nil {
			r.touch(r.value(f, *operand))
			if field := r.lateField(*operand, instruction); field != nil {
				r.touch(r.value(f, field.X))
			}
		}
	}
}

// lateField returns the field that an operand is read from, if that is in the same expression.
// SSA reads it in source order, but the compiler does so after the calls among the other operands.
func (r *run) lateField(operand ssa.Value, user ssa.Instruction) *ssa.FieldAddr {
	load, ok := operand.(*ssa.UnOp)
	if !ok || len(*load.Referrers()) != 1 {
		return nil
	}
	field, ok := load.X.(*ssa.FieldAddr)
	if fset := r.function.Prog.Fset; !ok || fset.Position(field.Pos()).Line != fset.Position(user.Pos()).Line {
		return nil
	}
	return field
}

// touch notes a use of a value, which keeps alive all that it points to.
func (r *run) touch(value *term) {
	for _, use := range r.path.unkept {
		if value != nil && !use.kept && r.keepsAlive(value, use.object) {
			use.kept = true
		}
	}
}

// keepsAlive reports whether value points to owner, or to something that owner was reached through.
func (r *run) keepsAlive(value, owner *term) bool {
	found := false
	r.walk(value, throughAll, func(t *term) bool {
		if !isReference(t.typ) {
			return false
		}
		for holder := owner; !found; holder = holder.base.object() {
			found = same(t.object(), holder) || holder.life.wraps != nil && t == holder.life.wraps
			if holder.kind != loaded {
				break
			}
		}
		return !found
	})
	return found
}

// checkKeptAlive reports the first raw use after which no path uses the owner.
// A function whose callers are all known leaves that to them.
func (r *run) checkKeptAlive() {
	if r.truncated {
		return
	}
	_, callersKnown := r.program.callSites(r.function)
	var report *Report
	for _, use := range r.raws {
		if use.kept || slices.ContainsFunc(r.reports, func(other *Report) bool { return other != report && !other.Low && other.Pos == use.pos }) {
			continue
		}
		site := use.inner
		if site.Line == 0 {
			site = r.program.Site(use.pos)
		}
		// Whoever passes in a file is expected to close it later.
		if path := use.owner.path; path != "" && (callersKnown || r.function.Parent() != nil || isFile(use.owner)) {
			r.effects.Borrows = addEffect(r.effects.Borrows, summary.Borrow{Owner: path, Site: site})
			continue
		}
		if report == nil {
			report = r.keepAliveReport(use)
			r.report(report)
		} else if report.Pos != use.pos {
			report.Related = append(report.Related, Step{r.program.Site(use.pos), "the same holds for " + use.name + " here"})
		}
		// Only a parameter is sure to be in scope, and to mean the same, at the top of the function.
		root := use.owner.root()
		if at := slices.Index(r.parameters[:len(r.function.Params)], root); at >= 0 && !is[*types.Struct](root.typ) && !use.moved {
			if !slices.Contains(report.Parameters, r.function.Params[at]) {
				report.Parameters = append(report.Parameters, r.function.Params[at])
			}
		} else {
			report.Fix = NoFix
		}
	}
}

func (r *run) keepAliveReport(use *rawUse) *Report {
	message := fmt.Sprintf("%s is given the address of %s as an integer after its last use, so the collector can free it during the call", use.callee, use.name)
	owner := r.program.owner(typeKey(use.owner.typ))
	if owner != nil || typeKey(use.owner.typ) == "os.File" {
		noun := "finalizer"
		if owner != nil && owner.Cleanup {
			noun = "cleanup"
		}
		message = fmt.Sprintf("%s works on the raw handle of %s after its last use, so its %s can free the handle meanwhile", use.callee, use.name, noun)
	}
	report := r.newReportAt(use.pos, rules.KeepAlive, message, "Call `runtime.KeepAlive` on "+use.name+" afterwards, or defer it.")
	report.Inner, report.Fix = use.inner, DeferKeepAlive
	if owner != nil {
		report.Related = []Step{{owner.Site, "the hook is set here"}}
	}
	return report
}

// isGoMemory reports whether a pointer points into memory that the collector manages.
func isGoMemory(pointer *term) bool {
	object := pointer.object()
	for hops := 0; object.life.wraps != nil && hops < maxDispatch; hops++ {
		object = object.life.wraps.object()
	}
	if object.typ == nil || isNative(object.typ) && object.kind != allocation || object.root().kind == global {
		return false
	}
	return object.kind == allocation || pointer.kind == member && is[*types.Slice](object.typ)
}

// lock notes that a mutex is taken or given back. Mutexes are told apart only by where they are declared.
func (r *run) lock(mutex *term, take bool) {
	key := mutex.name
	if _, field, ok := syncField(mutex); ok {
		key = field.typ + "." + field.field
	}
	if !take {
		r.path.locks = slices.DeleteFunc(slices.Clone(r.path.locks), func(held string) bool { return held == key })
		return
	}
	r.path.locks = appended(r.path.locks, key)
	r.effects.Locks = addEffect(r.effects.Locks, key)
}
