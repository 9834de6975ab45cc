package checks

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// closedButHandedOn reports a handle that a function closes, and yet returns or stores for later.
func closedButHandedOn(on *event.Bus) {
	byFunction := map[*ssa.Function]*stores{}
	on.Begin.Do(func(p event.Path, _ event.Begin) { byFunction[p.Function()] = new(stores) })
	on.Return.Do(func(p event.Path, e event.Return) {
		if !e.MaySucceed() {
			return
		}
		for _, closed := range p.Now().Closings {
			if closed.Term.Life.Closed == closed && !closed.Perhaps && !closed.ThroughFile && closed.Kind != state.Channel &&
				byFunction[p.Function()].check(p, closed, e.Results) {
				return
			}
		}
	})
	on.Done.Do(func(p event.Path, _ event.Done) {
		known := byFunction[p.Function()]
		for _, found := range known.reported {
			found.Doubts.AddIf(doubt.GoScopedStore, slices.Contains(known.scoped, found.Pos))
		}
		delete(byFunction, p.Function())
	})
}

// stores is what the paths of one function have done with the handles that it stores and closes.
type stores struct {
	reported []*docket.Candidate
	scoped   []token.Pos // deferred releases of what some path stores only for the length of the call
}

// check reports whether a release has a candidate that stands.
func (s *stores) check(p event.Path, closed *state.Closing, results []*state.Term) bool {
	t := closed.Term
	if isReturned(p, closed, results) {
		found := handedOn(p, closed, "needed by what is returned")
		if slices.ContainsFunc(results, func(result *state.Term) bool { return result.Unbox() == t }) {
			found = handedOn(p, closed, "returned")
			found.Related[0].Message = describe(p, t) + " is returned here"
			found.Doubts.AddIf(doubt.GoDrained, t.Path == "" && t.Drained && !state.IsFile(t))
		}
		if p.Report(found) {
			return true
		}
	}
	if closed.Deferred && t.Anchor() == nil && isStored(p, t) {
		found := handedOn(p, closed, "stored for later")
		s.reported = append(s.reported, found)
		return p.Report(found)
	}
	if closed.Deferred && !p.Now().Failing && !slices.Contains(s.scoped, closed.Pos) && p.Survives(t, nil) {
		s.scoped = append(s.scoped, closed.Pos)
	}
	return false
}

func handedOn(p event.Path, closed *state.Closing, how string) *docket.Candidate {
	by := ""
	if closed.Deferred {
		by = " by a deferred call"
	}
	found := candidateAt(p, closed.Pos, rules.UseAfterClose,
		fmt.Sprintf("%s is %s, but is %s%s before anyone can use it", describe(p, closed.Term), how, verb(closed), by),
		"Close it only when the function fails, and leave the rest to whoever receives it.")
	found.Related = []docket.Step{step(p.Site(p.Now().Pos), "the function returns here")}
	found.Inner, found.Weakens = closed.Inner, closed
	found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
	found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && closed.Owner) // a mock is asked afterwards what it has seen
	return found
}

func isReturned(p event.Path, closed *state.Closing, results []*state.Term) bool {
	t := closed.Term
	for i, result := range results {
		if shape.IsError(p.Function().Signature.Results().At(i).Type()) {
			continue
		}
		direct := result.Unbox() == t
		if direct && isFinishedOutput(t, results) {
			return false
		}
		if direct && (closed.Deferred || closed.Crashes()) && t.Path == "" {
			return closed.Crashes() || p.Shape().CallersUse(p.Function(), i)
		}
		if !direct && (closed.Deferred || state.IsFile(t) && readsThrough(result.Unbox(), t)) && depends(p, result, t) {
			return true
		}
	}
	return false
}

// isFinishedOutput reports whether a writer is returned beside the buffer that its Close has completed.
func isFinishedOutput(writer *state.Term, results []*state.Term) bool {
	buffer := writer.Life.Wraps
	return buffer != nil && shape.TypeKey(buffer.Unbox().Type) == "bytes.Buffer" && shape.HasMethod(writer.Type, names.GoDescribingMethods...) &&
		slices.ContainsFunc(results, func(result *state.Term) bool { return result.Unbox() == buffer.Unbox() })
}

// readsThrough reports whether a holder that nothing has worked on yet is a reader over the handle.
func readsThrough(holder, handle *state.Term) bool {
	return holder.Life.Buffers == "" && !holder.Used && !holder.Clobbered && holder.Life.Wraps != nil && state.ClosedBelow(holder) == handle.Life.Closed
}

// depends reports whether holder leads to handle, and will need it.
func depends(p event.Path, holder, handle *state.Term) bool {
	holder = holder.Unbox()
	if !p.Reaches(holder, handle) {
		return false
	}
	for t, hops := holder, 0; t.Life.Wraps != nil && hops < state.MaxWrappers; hops++ {
		if t = t.Life.Wraps.Unbox(); t == handle {
			return shape.TypeKey(holder.Type) != "net/http.Request" || !handle.Used
		}
	}
	if shape.IsLazy(holder.Type) && holder.Dynamic == "" && slices.ContainsFunc(holder.Life.Keeps, func(kept *state.Term) bool { return kept.Unbox() == handle }) {
		return handle.Life.Closed.By == "Close" && !shape.HasMethod(handle.Type, "Read")
	}
	if holder.Kind == state.Closure {
		return closureUses(p, holder, handle)
	}
	if isKeptForGetters(holder, handle) {
		return false
	}
	// A stream may be kept after it was read to the end, or for its name. Anything else is kept to be used.
	isStream := handle.Type == nil || shape.HasMethod(handle.Type, names.GoDrainableMethods...) && !shape.HasMethod(handle.Type, "LocalAddr")
	idle := !handle.Used && !handle.Clobbered && p.Now().BlockedAt <= handle.Root().BornAt
	if closed := handle.Life.Closed; closed.Crashes() || handle.Path == "" && (idle || !closed.Owner && !closed.Dynamic && !isStream) {
		return true
	}
	return methodsUse(p, holder, handle) || state.IsFile(handle) && isWorkedOn(p, holder, handle)
}

// isWorkedOn reports whether a method passes on, or needs open, the field that holds a handle, under whatever condition.
func isWorkedOn(p event.Path, holder, handle *state.Term) bool {
	fields, ok := shape.StructAt(holder.Type)
	if !ok || handle.Path != "" {
		return false
	}
	for field := range fields.Fields() {
		if holdsIn(holder, field, handle) &&
			len(p.Shape().Census().On(field, census.Assign)) == 0 && slices.ContainsFunc(p.Shape().Census().On(field, census.Pass, census.Deref), needsOpen) {
			return true
		}
	}
	return false
}

func holdsIn(holder *state.Term, field *types.Var, handle *state.Term) bool {
	return slices.ContainsFunc(holder.Parts, func(cell *state.Term) bool { return cell.Name == field.Name() && state.HeldAt(cell) == handle })
}

func needsOpen(s *census.Step) bool {
	return s.Self && !names.MayEndGo(s.In.Func.Name()) && (s.Op == census.Pass || s.Method != nil && shape.NeedsOpenHandle(s.Method))
}

// isKeptForGetters reports whether a struct holds a handle as an interface whose methods only describe it.
func isKeptForGetters(holder, handle *state.Term) bool {
	fields, ok := shape.StructAt(holder.Type)
	if !ok {
		return false
	}
	kept := false
	for field := range fields.Fields() {
		if holdsIn(holder, field, handle) {
			if kept = shape.OnlyDescribes(field.Type()); !kept {
				break
			}
		}
	}
	return kept
}

func closureUses(p event.Path, function, handle *state.Term) bool {
	effects := p.SummaryOfBody(function.Function)
	if effects == nil {
		return false
	}
	handles := p.UsesOf(effects, p.ArgumentsOf(function, nil))
	return slices.ContainsFunc(handles, func(t *state.Term) bool { return state.IsPartOf(t, handle) })
}

// methodsUse reports whether an exported method of holder uses handle.
func methodsUse(p event.Path, holder, handle *state.Term) bool {
	typ := holder.Type
	if holder.Dynamic != "" {
		typ = p.Shape().TypeNamed(holder.Dynamic)
	}
	name := shape.NamedOf(typ)
	if name == nil {
		return false
	}
	for method := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		function := method.Obj().(*types.Func)
		if !function.Exported() || names.IsGoClose(function.Name()) {
			continue
		}
		if len(method.Index()) > 1 {
			fields, ok := name.Type().Underlying().(*types.Struct)
			embedded := state.Peek(p.Member(holder, fields.Field(method.Index()[0]).Name()))
			if ok && embedded != nil && shape.NeedsOpenHandle(function) && (embedded.Unbox() == handle || embedded.Unbox().Life.Wraps != nil && p.Reaches(embedded, handle)) {
				return true
			}
		} else if effects := p.SummaryOf(function.Origin()); effects != nil {
			handles := p.UsesOf(effects, []*state.Term{holder})
			if slices.ContainsFunc(handles, func(t *state.Term) bool { return state.IsPartOf(t, handle) }) {
				return true
			}
		}
	}
	return false
}

// isStored reports whether the last thing done with a handle was to leave it where the caller will find it.
func isStored(p event.Path, handle *state.Term) bool {
	var found bool
	var search func(object, address *state.Term)
	search = func(object, address *state.Term) {
		untouched := address.StoredAt > max(p.Now().BlockedAt, object.Root().ActiveAt, object.ActiveAt)
		if untouched && handle.Life.Closed.UsedAt < address.StoredAt {
			held := slices.Clip(address.Life.Keeps)
			if address.Written && address.Content != nil {
				held = append(held, address.Content)
			}
			found = found || slices.ContainsFunc(held, func(t *state.Term) bool { return p.Reaches(t, handle) })
		}
		for _, part := range address.Parts {
			if part.Kind == state.Member {
				search(object, part)
			}
		}
	}
	for _, object := range slices.Concat(p.EntryObjects(), p.Globals()) {
		// A variable of the enclosing function is that function's business.
		if !isCaptured(p, object) {
			search(object, object)
		}
	}
	return found
}

func isCaptured(p event.Path, t *state.Term) bool {
	return slices.Index(p.Parameters(), t) >= len(p.Function().Params)
}
