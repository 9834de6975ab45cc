package flow

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/rules"
)

// checkEscapes reports a handle that the function closes and yet hands on.
func (r *run) checkEscapes(results []*term) {
	for _, closed := range r.path.closings {
		t := closed.term
		if t.life.closed != closed || closed.perhaps || closed.throughFile || closed.kind == channel || r.path.failing {
			continue
		}
		how := ""
		switch {
		case r.isReturned(closed, results):
			how = "returned"
		case closed.deferred && t.anchor() == nil && r.isStored(t):
			how = "stored for later"
		default:
			if closed.deferred && r.survives(t, nil) {
				r.scoped = append(r.scoped, closed.pos)
			}
			continue
		}
		name, by := r.describe(t), ""
		if how == "returned" && !slices.ContainsFunc(results, func(result *term) bool { return result.unbox() == t }) {
			how = "needed by what is returned"
		}
		if closed.deferred {
			by = " by a deferred call"
		}
		report := r.newReportAt(closed.pos, rules.UseAfterClose,
			fmt.Sprintf("%s is %s, but is %s%s before anyone can use it", name, how, closed.verb(), by),
			"Close it only when the function fails, and leave the rest to whoever receives it.")
		report.Related = []Step{{r.site(), "the function returns here"}}
		if how == "returned" {
			report.Related[0].Message = name + " is returned here"
		}
		report.Inner, report.stored = closed.inner, how == "stored for later"
		r.report(report)
		r.weaken(closed) // callers need not be told again
		return
	}
}

// dropScoped withdraws the reports of a stored handle that another path puts to work before the function returns.
func (r *run) dropScoped() {
	r.reports = slices.DeleteFunc(r.reports, func(report *Report) bool { return report.stored && slices.Contains(r.scoped, report.Pos) })
}

func (r *run) isReturned(closed *closing, results []*term) bool {
	t := closed.term
	for i, result := range results {
		if isError(r.function.Signature.Results().At(i).Type()) {
			continue
		}
		direct := result.unbox() == t
		if direct && (closed.deferred || closed.crashes()) && t.path == "" {
			if t.drained && !isFile(t) {
				return false // it is returned for what else it knows
			}
			return closed.crashes() || r.program.callersUse(r.function, i)
		}
		if !direct && closed.deferred && r.depends(result, t) {
			return true
		}
	}
	return false
}

// depends reports whether holder leads to handle, and will need it.
func (r *run) depends(holder, handle *term) bool {
	holder = holder.unbox()
	if !r.reaches(holder, handle) {
		return false
	}
	for t, hops := holder, 0; t.life.wraps != nil && hops < 2*maxDispatch; hops++ {
		if t = t.life.wraps.unbox(); t == handle {
			return typeKey(holder.typ) != "net/http.Request" || !handle.used
		}
	}
	if isLazy(holder.typ) && holder.dynamic == "" && slices.ContainsFunc(holder.life.keeps, func(kept *term) bool { return kept.unbox() == handle }) {
		return handle.life.closed.by == "Close" && !hasMethod(handle.typ, "Read")
	}
	if holder.kind == closure {
		return r.closureUses(holder, handle)
	}
	// A stream may be kept after it was read to the end, or for its name. Anything else is kept to be used.
	isStream := handle.typ == nil || hasMethod(handle.typ, "Read", "Write", "Next") && !hasMethod(handle.typ, "LocalAddr")
	idle := !handle.used && !handle.clobbered && r.path.blockedAt <= handle.root().bornAt
	if closed := handle.life.closed; closed.crashes() || handle.path == "" && (idle || !closed.owner && !closed.dynamic && !isStream) {
		return true
	}
	return r.methodsUse(holder, handle)
}

// usesOf returns the handles that a call of function on args would use.
func (r *run) usesOf(function *summary.Function, args []*term) (handles []*term, uses []summary.Use) {
	a := &application{run: r, call: &call{args: args}, callee: function}
	for _, use := range function.Uses {
		if a.weigh(use.Guards, use.Path).refuted {
			continue
		}
		for t, hops := a.resolve(use.Path), 0; t != nil && hops < 2*maxDispatch; t, hops = t.unbox().life.wraps, hops+1 {
			handles, uses = append(handles, t.unbox()), append(uses, use)
		}
	}
	return handles, uses
}

// isPartOf reports whether t is handle, or was read from it.
func isPartOf(t, handle *term) bool {
	for ; t != handle; t = t.base {
		if t.kind != member && t.kind != loaded {
			return false
		}
	}
	return true
}

func (r *run) closureUses(function, handle *term) bool {
	effects := r.program.summaryOfBody(function.function)
	if effects == nil {
		return false
	}
	handles, _ := r.usesOf(effects, r.argumentsOf(function, nil))
	return slices.ContainsFunc(handles, func(t *term) bool { return isPartOf(t, handle) })
}

// argumentsOf returns args, filled up to the parameters of a closure, and then what it captures.
func (r *run) argumentsOf(function *term, args []*term) []*term {
	args = slices.Clone(args)
	for len(args) < len(function.function.Params) {
		args = append(args, r.unknown())
	}
	return append(args, function.items...)
}

// methodsUse reports whether an exported method of holder uses handle.
func (r *run) methodsUse(holder, handle *term) bool {
	typ := holder.typ
	if holder.dynamic != "" {
		typ = r.program.typeNamed(holder.dynamic)
	}
	name := namedOf(typ)
	if name == nil {
		return false
	}
	for method := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		function := method.Obj().(*types.Func)
		if !function.Exported() || IsCloseName(function.Name()) {
			continue
		}
		if len(method.Index()) > 1 {
			fields, ok := name.Type().Underlying().(*types.Struct)
			embedded := peek(r.member(holder, fields.Field(method.Index()[0]).Name()))
			if ok && embedded != nil && needsOpenHandle(function) && (embedded.unbox() == handle || embedded.unbox().life.wraps != nil && r.reaches(embedded, handle)) {
				return true
			}
		} else if effects := r.program.summaryOf(function.Origin()); effects != nil {
			handles, _ := r.usesOf(effects, []*term{holder})
			if slices.ContainsFunc(handles, func(t *term) bool { return isPartOf(t, handle) }) {
				return true
			}
		}
	}
	return false
}

// isStored reports whether the last thing done with a handle was to leave it where the caller will find it.
func (r *run) isStored(handle *term) bool {
	var found bool
	var search func(object, address *term)
	search = func(object, address *term) {
		untouched := address.storedAt > max(r.path.blockedAt, object.root().activeAt, object.activeAt)
		if untouched && handle.life.closed.usedAt < address.storedAt {
			held := slices.Clip(address.life.keeps)
			if address.written && address.content != nil {
				held = append(held, address.content)
			}
			found = found || slices.ContainsFunc(held, func(t *term) bool { return r.reaches(t, handle) })
		}
		for _, part := range address.parts {
			if part.kind == member {
				search(object, part)
			}
		}
	}
	for _, object := range slices.Concat(r.entryObjects(), r.touched) {
		// A variable of the enclosing function is that function's business.
		if !r.isCaptured(object) {
			search(object, object)
		}
	}
	return found
}

func (r *run) isCaptured(t *term) bool {
	return slices.Index(r.parameters, t) >= len(r.function.Params)
}

// callersUse reports whether result i of a function may be wanted for more than its name.
func (p *Program) callersUse(function *ssa.Function, i int) bool {
	sites, complete := p.callSites(function)
	return !complete || slices.ContainsFunc(sites, func(site ssa.CallInstruction) bool {
		var result ssa.Value = site.Value()
		if site.Value() == nil {
			return false
		}
		if function.Signature.Results().Len() > 1 {
			at := slices.IndexFunc(*result.Referrers(), func(user ssa.Instruction) bool {
				part, ok := user.(*ssa.Extract)
				return ok && part.Index == i
			})
			if at < 0 {
				return false
			}
			result = (*result.Referrers())[at].(*ssa.Extract)
		}
		return isWanted(result, 0)
	})
}

func isWanted(value ssa.Value, depth int) bool {
	return depth > 4 || slices.ContainsFunc(*value.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case ssa.CallInstruction:
			name := calleeName(user.Common())
			return name != "Name" && !IsCloseName(name)
		case *ssa.FieldAddr, *ssa.BinOp:
			return false
		case *ssa.Phi:
			return isWanted(user, depth+1)
		}
		return true
	})
}

func calleeName(common *ssa.CallCommon) string {
	if common.IsInvoke() {
		return common.Method.Name()
	}
	return common.Value.Name()
}
