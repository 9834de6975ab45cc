package flow

import (
	"cmp"
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/model"
)

// library makes the calls of functions that have a model.
type library struct {
	*frame
	tracker *tracker
	extents *extents

	lengths map[term.ID]term.ID // of the mappings that the function has made
}

// callModel makes a call of a function that has a model.
func (lib *library) callModel(s *state.State, c *call, m *api.Function, states []*state.State) []*state.State {
	lib.useArguments(s, c, m)
	if lib.requireStreams(s, c, m); m.NoReturn || s.Dead {
		s.Dead = true
		return states
	}
	lib.extents.passOn(c, m.Extent)
	changes := m.Acquires.IsSet() || m.Releases.IsSet() || m.Destroys.IsSet() || m.Initializes.IsSet() || m.Writes != 0
	result := lib.terms.Fresh(term.ExprKey(c.id), 0)
	if !changes && m.Fails == "" {
		result = lib.unknownResult(c)
	}
	if m.Measures {
		lib.terms.At(result).Flags |= term.Length
	}
	failure, success := resultsOf(m)
	if m.OnlyFails {
		s.SetFact(result, failure)
		lib.finish(s, c, result)
		return states
	}
	waitsOnOutcome := m.On != "" || m.Initializes.IsSet() || m.Attaches.IsSet() || m.AtExit.IsSet()
	split := m.Fails.IsPossible() && !c.ignored && (waitsOnOutcome || m.Acquires.Indirect)
	if split {
		failed := s.Clone()
		code := lib.terms.Fresh(term.ExprKey(c.id), term.Failure)
		failed.SetFact(code, failure)
		failed.FailUnseen(code)
		lib.applyModel(failed, c, m, model.OnFailure, code)
		lib.finish(failed, c, code)
		states = append(states, failed)
		if waitsOnOutcome {
			lib.terms.At(result).Flags |= term.Success
		}
	} else if m.Fails != "" {
		success = success.Union(failure)
	}
	switch {
	case m.Acquires.Result:
		result = lib.acquire(s, c, m, term.ExprKey(c.id))
	case m.Retains.IsSet() && m.Retains == m.Borrows && m.Retains.Index() < len(c.values):
		result = c.values[m.Retains.Index()]
	case m.Borrows.IsSet() && !m.Borrower.IsSet() && m.Borrows.Index() < len(c.values) && lib.terms.IsWritable(c.values[m.Borrows.Index()]):
		result = lib.terms.Element(c.values[m.Borrows.Index()], result)
		lib.raise(s, event.Event{Kind: event.Borrow, Value: result, Site: trace.Site{Expr: c.id}})
	case lib.printsToMemory(c):
		success = lib.printedLength(c, result)
	case lib.asksForDescriptor(c):
		result, success = s.Load(lib.terms.Field(c.values[0], adoptedName)), term.NonNegative // an open stream has one
	}
	s.Assume(result, success)
	var decisive term.ID
	if split {
		decisive = result
	}
	lib.applyModel(s, c, m, model.OnSuccess, decisive)
	lib.finish(s, c, result)
	return states
}

func resultsOf(m *api.Function) (failure, success term.ValueSet) {
	switch m.Fails {
	case model.FailsNull:
		return term.Zero, term.Positive
	case model.FailsNegative:
		if m.Releases.IsSet() || m.Destroys.IsSet() {
			return term.Negative, term.Zero
		}
		return term.Negative, term.NonNegative
	case model.FailsNonzero:
		return term.Nonzero, term.Zero
	case model.FailsZero:
		return term.Zero, term.Positive
	case model.FailsMinusOne:
		return term.Exactly(-1), term.Between(0, math.MaxInt64)
	case model.FailsStatus:
		return term.Exactly(-1), term.Zero
	case model.FailsNever:
		return term.Zero, term.Zero
	default:
		if m.Acquires.Result && m.Kind != model.Descriptor {
			return term.AnyValue, term.Nonzero
		}
		return term.AnyValue, term.AnyValue
	}
}

func (lib *library) useArguments(s *state.State, c *call, m *api.Function) {
	resource := resourceOf(m.Kind)
	for i := range c.values {
		switch {
		case i == m.Releases.Index():
			use := access{Access: life.Access{Kind: life.Release, Resource: resource, AcceptsNull: m.AcceptsNull}, site: trace.Site{Expr: c.id, Subject: c.args[i]}}
			use.target = lib.operand(s, c, m.Releases)
			lib.tracker.use(s, &use)
			lib.useMembers(s, c, m, use.target)
			if descriptor := lib.adoptedBy(s, use.target, resource); descriptor != 0 && !s.IsEnded(use.target) {
				lib.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: life.Descriptor}, target: descriptor, site: trace.Site{Expr: c.id}})
			}
		case i == m.Reuses.Index():
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.HandOver})
			lib.reuse(s, c, m.Reuses)
		case i == m.Destroys.Index():
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.Destruction, Resource: resource, AcceptsNull: m.AcceptsNull, Once: m.Once})
			if !m.Releases.IsSet() {
				lib.useMembers(s, c, m, c.values[i])
			}
			lib.raise(s, event.Event{Kind: event.Destroy, Value: c.values[i], Site: trace.Site{Expr: c.id, Subject: c.args[i]}})
		case i == m.Initializes.Index(), i == 0 && c.symbol != nil && fillers[c.symbol.Name] && lib.isOrphan(s, c.values[0]):
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.Dereference})
		case m.Keeps.Has(i) && resource == life.Descriptor && i > 0: // dup2 brings a closed descriptor back
			s.Marks = slices.DeleteFunc(s.Marks, func(old state.Mark) bool { return old.Term == c.values[i] })
		case m.Ignores.Has(i), m.Format.IsSet() && i > m.Format.Index():
		case resource == life.Lock && i == 0 && !m.Initializes.IsSet():
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.LockUse, Resource: life.Lock})
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.Dereference})
		case resource == life.Descriptor && i == 0 && lib.code.TypeOf(c.args[i]).Shape == 0:
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.HandOver, Resource: life.Descriptor})
		case lib.mayPoint(c, i), i == 0 && m.NamesResource && lib.terms.IsWritable(c.values[i]):
			lib.tracker.useArgument(s, c, i, life.Access{Kind: life.HandOver})
		}
	}
}

// requireStreams ends the path on which the C library is given a stream that could not be opened, as the program ends there.
func (lib *library) requireStreams(s *state.State, c *call, m *api.Function) {
	if !model.IsSystemLibrary(m.Library) || m.Releases.IsSet() || c.symbol == nil || m.AcceptsNull {
		return
	}
	for i, value := range c.values {
		if t := lib.terms.At(value); t.Is(term.Acquired) && t.Resource == life.Stream && (!m.Format.IsSet() || i < m.Format.Index()) {
			s.Dead = s.Dead || !s.Assume(value, term.Nonzero)
		}
	}
}

// operand returns the value that a model names, or 0 when the call lacks it.
func (lib *library) operand(s *state.State, c *call, o api.Operand) term.ID {
	index := o.Index()
	switch {
	case index < 0 || index >= len(c.values):
		return 0
	case o.Indirect:
		return s.Load(c.values[index])
	}
	return c.values[index]
}

// reuse reads the buffer that a variable kept from an earlier call.
func (lib *library) reuse(s *state.State, c *call, place api.Operand) {
	buffer, variable := lib.operand(s, c, place), c.args[place.Index()]
	if e := lib.code.Expr(lib.code.Uncast(variable)); e.Op == ir.OpAddr {
		variable = e.X
	}
	if m := s.Mark(buffer); m != nil {
		m.Lapped = 0 // it is the same in every turn of a loop
	}
	lib.tracker.use(s, &access{Access: life.Access{Kind: life.HandOver}, target: buffer, site: trace.Site{Expr: c.id, Subject: variable}})
}

// ownedMembers visits the pointers that are released along with the object.
func (lib *library) ownedMembers(s *state.State, m *api.Function, object term.ID, visit func(term.ID)) {
	if object == 0 || !lib.terms.IsWritable(object) {
		return
	}
	for _, path := range m.Members {
		member := object
		for _, name := range path {
			member = s.Load(lib.terms.Field(member, name))
		}
		visit(member)
	}
}

func (lib *library) useMembers(s *state.State, c *call, m *api.Function, object term.ID) {
	lib.ownedMembers(s, m, object, func(member term.ID) {
		if s.IsEnded(member) {
			lib.tracker.use(s, &access{Access: life.Access{Kind: life.Release, Resource: life.Memory, AcceptsNull: true}, target: member, site: trace.Site{Expr: c.id}})
		}
	})
}

// endMembers releases an object's members as surely as the object itself has ended.
func (lib *library) endMembers(s *state.State, c *call, object state.Mark, members []term.ID) {
	if len(members) == 0 {
		return
	}
	if object.Status != life.Destroyed {
		object.Term = lib.terms.ReleasedObject(object.Term, object.Resource)
	}
	if owner := s.Mark(object.Term); owner != nil && owner.Tick == lib.terms.Tick+1 {
		ended := state.Mark{Certainty: owner.Certainty, Result: owner.Result, Resource: life.Memory, Site: lib.space.Site(trace.Site{Expr: c.id})}
		for _, ended.Term = range members {
			lib.tracker.end(s, ended)
		}
	}
}

func (lib *library) acquire(s *state.State, c *call, m *api.Function, key int64) term.ID {
	value := lib.terms.Fresh(key, term.Acquired)
	at := lib.space.Site(trace.Site{Expr: c.id})
	lib.terms.At(value).Resource, lib.terms.At(value).Site = resourceOf(m.Kind), at
	switch m.Contents {
	case "zeroed":
		s.SetCell(lib.terms.FillKey(value), lib.terms.NullFrom(at, term.ZeroFill))
	case "uninitialized":
		s.SetCell(lib.terms.FillKey(value), lib.unsetFrom(at))
	}
	if m.Acquires.Result && m.Extent.Result {
		lib.extents.allocated(value, c, m.Extent.Size)
	}
	lib.tieToParents(s, c, m, value)
	lib.noteOrigin(s, c, m, value)
	if m.Kind == model.Stream && m.Keeps.Has(0) && len(c.values) > 0 && !link.IsAddress(lib.code.TypeOf(c.args[0])) {
		s.SetCell(lib.terms.Field(value, adoptedName), c.values[0])
	}
	return value
}

var adoptedName = ir.Intern("descriptor")

// adoptedBy returns the descriptor that is closed along with a stream, or 0.
func (lib *library) adoptedBy(s *state.State, stream term.ID, resource life.Resource) term.ID {
	if resource != life.Stream || !lib.terms.At(stream).Is(term.HasMembers) {
		return 0
	}
	if descriptor := s.Peek(lib.terms.Field(stream, adoptedName)); !lib.terms.At(descriptor).Is(term.Blurred | term.ZeroFill | term.Unset) {
		return descriptor
	}
	return 0
}

func (lib *library) unsetFrom(at trace.SiteID) term.ID {
	unset := lib.terms.Fresh(term.CaseKey(int64(at)), term.Unset)
	lib.terms.At(unset).Site = at
	return unset
}

func (lib *library) tieToParents(s *state.State, c *call, m *api.Function, child term.ID) {
	for i, parent := range c.values {
		if m.Parents.Has(i) && lib.terms.IsWritable(parent) {
			lib.tracker.addTie(s, state.Tie{Child: child, Parent: lib.terms.ReleasedObject(parent, life.Handle), InPlace: m.Initializes.IsSet()}, trace.Site{Expr: c.id})
		}
	}
}

// applyModel applies the effects of one outcome. A result means that they hold only for that outcome.
func (lib *library) applyModel(s *state.State, c *call, m *api.Function, outcome model.Outcome, result term.ID) {
	happens := m.On == "" || m.On == outcome
	var members []term.ID // read before the call can overwrite them
	if happens && !m.Counted {
		lib.ownedMembers(s, m, lib.operand(s, c, cmp.Or(m.Releases, m.Destroys)), func(member term.ID) { members = append(members, member) })
	}
	lib.applyWrites(s, c, m, happens || result == 0)
	for _, ending := range []api.Operand{m.Releases, m.Destroys} {
		target := lib.operand(s, c, ending)
		if target == 0 {
			continue
		}
		ended := state.Mark{Term: target, Resource: resourceOf(m.Kind), Site: lib.space.Site(trace.Site{Expr: c.id, Subject: c.args[ending.Index()]})}
		switch {
		case !happens:
			if target = lib.terms.ReleasedObject(target, ended.Resource); s.Mark(target) == nil && !m.Acquires.IsSet() {
				s.SetMark(state.Mark{Term: target, Status: life.Refused})
			}
			continue
		case ending == m.Destroys:
			s.Overwrite(target, lib.terms.Forgotten(target))
			ended.Status, ended.Closing = life.Destroyed, m.Lingers
		case m.Counted:
			ended.Status = life.Dropped
		case ended.Resource == life.Mapping && lib.mayTrim(c, target) && lib.steers(doubt.CTrimmedMapping):
			// It may trim a larger mapping.
			if _, ended.HeadOnly = lib.lengths[target]; !ended.HeadOnly {
				ended.Certainty = life.Perhaps
			}
		}
		if m.On == model.OnFailure && result != 0 {
			ended.Certainty, ended.Result = life.Pending, result
		}
		lib.tracker.end(s, ended)
		lib.endMembers(s, c, ended, members)
		members = nil
		if descriptor := lib.adoptedBy(s, target, ended.Resource); descriptor != 0 {
			lib.tracker.end(s, state.Mark{Term: descriptor, Resource: life.Descriptor, Site: lib.space.Site(trace.Site{Expr: c.id})})
		}
		lib.tracker.forgetHolders(s, c, lib.terms.ReleasedObject(target, ended.Resource), 0)
		if ending.Indirect {
			s.Store(c.values[ending.Index()], lib.terms.Constant(0))
		}
	}
	if out := m.Acquires.Index(); out >= 0 && out < len(c.values) && lib.terms.IsWritable(c.values[out]) {
		if outcome == model.OnSuccess {
			value := lib.acquire(s, c, m, term.KeyOf(c.values[out]))
			if result != 0 && m.Kind != model.Descriptor {
				s.SetFact(value, term.Nonzero)
			}
			s.Overwrite(c.values[out], lib.terms.Forgotten(c.values[out]))
			s.Store(c.values[out], value)
		} else if old := s.Peek(c.values[out]); !m.LeavesUnset && (lib.terms.At(old).Is(term.Unset) || s.IsEnded(old)) {
			s.Store(c.values[out], lib.terms.Forgotten(c.values[out]))
		}
	}
	if lender, out := lib.operand(s, c, m.Borrows), m.Borrower.Index(); out >= 0 && out < len(c.values) && lib.terms.IsWritable(lender) && lib.terms.IsWritable(c.values[out]) {
		s.Store(c.values[out], lib.terms.Element(lender, lib.terms.Fresh(term.KeyOf(c.values[out]), 0)))
	}
	// No common system fails to make a lock, and destroying one that it failed to make does no harm there.
	if outcome == model.OnSuccess || m.Kind == model.Lock {
		lib.applyBookkeeping(s, c, m)
	}
}

func (lib *library) applyBookkeeping(s *state.State, c *call, m *api.Function) {
	if place := lib.operand(s, c, m.Initializes); place != 0 {
		s.Overwrite(place, lib.terms.Forgotten(place))
		s.Ties = slices.DeleteFunc(s.Ties, func(t state.Tie) bool { return t.Child == place })
		s.Marks = slices.DeleteFunc(s.Marks, func(old state.Mark) bool { return old.Term == place && old.Status == life.Orphaned })
		lib.tieToParents(s, c, m, place)
		if m.Kind == model.Lock {
			lib.tracker.initialize(s, place, trace.Site{Expr: c.id, Subject: c.args[m.Initializes.Index()]})
		}
	}
	if child := lib.operand(s, c, m.Attaches); child != 0 {
		lib.tieToParents(s, c, m, lib.terms.ReleasedObject(child, life.Handle))
	}
	if child := lib.operand(s, c, m.Detaches); child != 0 {
		child = lib.terms.ReleasedObject(child, life.Handle)
		lib.endLoan(s, child)
		lib.raise(s, event.Event{Kind: event.Untie, Value: child, Site: trace.Site{Expr: c.id}})
		s.Ties = slices.DeleteFunc(s.Ties, func(t state.Tie) bool { return t.Child == child })
	}
	if value := lib.operand(s, c, m.Retains); value != 0 {
		lib.tracker.retain(s, value)
	}
	if handler := lib.operand(s, c, m.AtExit); lib.terms.At(handler).Kind == term.Function || lib.terms.At(handler).Kind == term.Param {
		lib.tracker.register(s, handler, trace.Site{Expr: c.id, Subject: c.args[m.AtExit.Index()]})
	}
}

var fillers = map[ir.Name]bool{
	ir.Hash("memset"): true, ir.Hash("__builtin_memset"): true, ir.Hash("bzero"): true, ir.Hash("explicit_bzero"): true,
}

func (lib *library) applyWrites(s *state.State, c *call, m *api.Function, keeps bool) {
	for i, pointer := range c.values {
		switch {
		case keeps && m.Keeps.Has(i) && lib.mayPoint(c, i):
			s.Clobber(pointer)
		case !m.Writes.Has(i) && (!m.Format.IsSet() || i <= m.Format.Index() || lib.code.Expr(c.args[i]).Op != ir.OpAddr):
		case i == 0 && lib.writeMembers(s, c, m):
		case i == 0 && c.symbol != nil && fillers[c.symbol.Name] && (len(c.values) == 2 || len(c.values) == 3 && lib.terms.IsNull(c.values[1])):
			lib.zeroOut(s, c)
		default:
			if t := lib.terms.At(pointer); t.Kind == term.Element {
				s.BlurBlank(t.A)
			}
			s.Overwrite(pointer, lib.terms.Forgotten(pointer))
			lib.copyByCall(s, c)
		}
	}
}

func (lib *library) zeroOut(s *state.State, c *call) {
	pointer, size := c.values[0], lib.code.Expr(lib.code.Uncast(c.args[len(c.args)-1]))
	at := trace.Site{Expr: c.id, Subject: c.args[0]}
	measured := lib.code.Measured(size)
	if measured.Outer() == ir.Pointer && lib.code.TypeOf(lib.code.Uncast(c.args[0])).Shape == measured.Derive(ir.Pointer).Shape {
		lib.raise(s, event.Event{Kind: event.Wipe, Value: pointer, Site: at})
		s.Store(pointer, lib.terms.NullFrom(lib.space.Site(at), term.Wiped))
		return
	}
	fill := lib.terms.Forgotten(pointer)
	if size.Op == ir.OpSizeofExpr || size.Op == ir.OpSizeofType || size.Op == ir.OpMul {
		fill = lib.terms.NullFrom(lib.space.Site(at), term.ZeroFill)
	}
	s.Overwrite(pointer, fill)
}

func resourceOf(kind model.Kind) life.Resource {
	switch kind {
	case model.Memory:
		return life.Memory
	case model.Descriptor:
		return life.Descriptor
	case model.Stream:
		return life.Stream
	case model.Lock:
		return life.Lock
	case model.Mapping:
		return life.Mapping
	case model.Library:
		return life.Library
	default:
		return life.Handle
	}
}
