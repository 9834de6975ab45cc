package flow

import (
	"cmp"
	"math"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/model"
)

// callModel makes a call of a function that has a model.
func (a *Analyzer) callModel(s *state, c *call, m *api.Function, states []*state) []*state {
	a.checkModelArguments(s, c, m)
	if m.NoReturn {
		s.dead = true
		return states
	}
	a.observeExtent(c, m.Extent)
	changes := m.Acquires.IsSet() || m.Releases.IsSet() || m.Destroys.IsSet() || m.Initializes.IsSet() || m.Writes != 0
	result := a.fresh(exprKey(c.id), 0)
	if !changes && m.Fails == "" {
		result = a.unknownResult(c)
	}
	failure, success := outcomes(m)
	split := m.Fails != "" && !c.ignored && (m.On != "" || m.Acquires.Indirect || m.Initializes.IsSet())
	if split {
		failed := a.clone(s)
		code := a.fresh(exprKey(c.id), flagFailure)
		failed.setFact(code, failure)
		a.failUnseen(failed, code)
		a.applyModel(failed, c, m, model.OnFailure, code)
		a.finish(failed, c, code)
		states = append(states, failed)
	} else if m.Fails != "" {
		success = success.union(failure)
	}
	switch {
	case m.Acquires.Result:
		result = a.acquire(s, c, m, exprKey(c.id))
	case m.Borrows.IsSet() && m.Borrows.Index() < len(c.values) && a.isWritable(c.values[m.Borrows.Index()]):
		result = a.element(c.values[m.Borrows.Index()], result)
		a.loans = append(a.loans, result)
	}
	a.assume(s, result, success)
	var decisive TermID
	if split {
		decisive = result
	}
	a.applyModel(s, c, m, model.OnSuccess, decisive)
	a.finish(s, c, result)
	return states
}

func outcomes(m *api.Function) (failure, success ValueSet) {
	switch m.Fails {
	case model.FailsNull:
		return zero, nonzero
	case model.FailsNegative:
		if m.Releases.IsSet() || m.Destroys.IsSet() {
			return negative, zero
		}
		return negative, nonNegative
	case model.FailsNonzero:
		return nonzero, zero
	case model.FailsZero:
		return zero, positive
	case model.FailsMinusOne:
		return exactly(-1), between(0, math.MaxInt64)
	default:
		if m.Acquires.Result && m.Kind != model.Descriptor {
			return anyValue, nonzero
		}
		return anyValue, anyValue
	}
}

func (a *Analyzer) checkModelArguments(s *state, c *call, m *api.Function) {
	resource := resourceOf(m.Kind)
	for i := range c.values {
		switch {
		case i == m.Releases.Index():
			use := access{Access: Access{Kind: release, Resource: resource, AcceptsNull: m.AcceptsNull}, site: site{expr: c.id, subject: c.args[i]}}
			use.target = a.operand(s, c, m.Releases)
			a.check(s, &use)
			a.checkMembers(s, c, m, use.target)
			if descriptor := a.adoptedBy(s, use.target, resource); descriptor != 0 && !s.isEnded(use.target) {
				a.check(s, &access{Access: Access{Kind: release, Resource: Descriptor}, target: descriptor, site: site{expr: c.id}})
			}
		case i == m.Destroys.Index():
			a.checkArgument(s, c, i, Access{Kind: destruction, Resource: resource, AcceptsNull: m.AcceptsNull})
			if !m.Releases.IsSet() {
				a.checkMembers(s, c, m, c.values[i])
			}
			a.observeDestruction(s, c.values[i], site{expr: c.id, subject: c.args[i]})
		case i == m.Initializes.Index():
			a.checkArgument(s, c, i, Access{Kind: dereference})
		case m.Keeps.Has(i) && resource == Descriptor && i > 0: // dup2 brings a closed descriptor back
			s.marks = slices.DeleteFunc(s.marks, func(old mark) bool { return old.term == c.values[i] })
		case m.Ignores.Has(i), m.Format.IsSet() && i > m.Format.Index():
		case resource == Lock && i == 0 && !m.Initializes.IsSet():
			a.checkArgument(s, c, i, Access{Kind: lockUse, Resource: Lock})
			a.checkArgument(s, c, i, Access{Kind: dereference})
		case resource == Descriptor && i == 0 && a.TypeOf(c.args[i]).Shape == 0:
			a.checkArgument(s, c, i, Access{Kind: handOver, Resource: Descriptor})
		case a.mayPoint(c, i), i == 0 && m.NamesResource && a.isWritable(c.values[i]):
			a.checkArgument(s, c, i, Access{Kind: handOver})
		}
	}
}

// operand returns the value that a model names, or 0 when the call lacks it.
func (a *Analyzer) operand(s *state, c *call, o api.Operand) TermID {
	index := o.Index()
	switch {
	case index < 0 || index >= len(c.values):
		return 0
	case o.Indirect:
		return a.load(s, c.values[index])
	}
	return c.values[index]
}

// ownedMembers visits the pointers that are released along with the object.
func (a *Analyzer) ownedMembers(s *state, m *api.Function, object TermID, visit func(TermID)) {
	if object == 0 || !a.isWritable(object) {
		return
	}
	for _, path := range m.Members {
		member := object
		for _, name := range path {
			member = a.load(s, a.field(member, name))
		}
		visit(member)
	}
}

func (a *Analyzer) checkMembers(s *state, c *call, m *api.Function, object TermID) {
	a.ownedMembers(s, m, object, func(member TermID) {
		if s.isEnded(member) {
			a.check(s, &access{Access: Access{Kind: release, Resource: Memory, AcceptsNull: true}, target: member, site: site{expr: c.id}})
		}
	})
}

// endMembers releases an object's members as surely as the object itself has ended.
func (a *Analyzer) endMembers(s *state, c *call, object mark, members []TermID) {
	if len(members) == 0 {
		return
	}
	if object.status != destroyed {
		object.term = a.releasedObject(object.term, object.resource)
	}
	if owner := s.mark(object.term); owner != nil && owner.tick == a.tick+1 {
		ended := mark{certainty: owner.certainty, result: owner.result, resource: Memory, site: a.site(site{expr: c.id})}
		for _, ended.term = range members {
			a.end(s, ended)
		}
	}
}

func (a *Analyzer) acquire(s *state, c *call, m *api.Function, key int64) TermID {
	value := a.fresh(key, flagAcquired)
	at := a.site(site{expr: c.id})
	a.term(value).resource, a.term(value).site = resourceOf(m.Kind), at
	switch m.Contents {
	case "zeroed":
		s.setCell(a.fillKey(value), a.nullFrom(at, flagZeroFill))
	case "uninitialized":
		s.setCell(a.fillKey(value), a.unsetFrom(at))
	}
	if m.Acquires.Result && m.Extent.Result {
		a.allocations = append(a.allocations, allocation{value, a.parametersIn(c, m.Extent.Size)})
	}
	a.tieToParents(s, c, m, value)
	if m.Kind == model.Stream && m.Keeps.Has(0) && len(c.values) > 0 && !link.IsAddress(a.TypeOf(c.args[0])) {
		s.setCell(a.field(value, adoptedName), c.values[0])
	}
	return value
}

var adoptedName = ir.Intern("descriptor")

// adoptedBy returns the descriptor that is closed along with a stream, or 0.
func (a *Analyzer) adoptedBy(s *state, stream TermID, resource Resource) TermID {
	if resource != Stream || !a.term(stream).is(flagAcquired) {
		return 0
	}
	if descriptor := s.cell(a.field(stream, adoptedName)); !a.term(descriptor).is(flagBlurred) {
		return descriptor
	}
	return 0
}

func (a *Analyzer) unsetFrom(at siteID) TermID {
	unset := a.fresh(caseKey(int64(at)), flagUnset)
	a.term(unset).site = at
	return unset
}

func (a *Analyzer) tieToParents(s *state, c *call, m *api.Function, child TermID) {
	for i, parent := range c.values {
		if m.Parents.Has(i) && a.isWritable(parent) {
			a.addTie(s, tie{child, a.releasedObject(parent, Handle)}, site{expr: c.id})
		}
	}
}

// applyModel applies the effects of one outcome. A result means that they hold only for that outcome.
func (a *Analyzer) applyModel(s *state, c *call, m *api.Function, outcome model.Outcome, result TermID) {
	happens := m.On == "" || m.On == outcome
	var members []TermID // read before the call can overwrite them
	if happens && !m.Counted {
		a.ownedMembers(s, m, a.operand(s, c, cmp.Or(m.Releases, m.Destroys)), func(member TermID) { members = append(members, member) })
	}
	a.applyWrites(s, c, m, happens || result == 0)
	for _, ending := range []api.Operand{m.Releases, m.Destroys} {
		target := a.operand(s, c, ending)
		if target == 0 {
			continue
		}
		ended := mark{term: target, resource: resourceOf(m.Kind), site: a.site(site{expr: c.id, subject: c.args[ending.Index()]})}
		switch {
		case !happens:
			if target = a.releasedObject(target, ended.resource); s.mark(target) == nil && !m.Acquires.IsSet() {
				s.setMark(mark{term: target, status: refused})
			}
			continue
		case ending == m.Destroys:
			a.overwrite(s, target, a.forgotten(target))
			ended.status = destroyed
		case m.Counted:
			ended.status = dropped
		case ended.resource == Mapping && !a.term(target).is(flagAcquired) && a.term(target).Kind != kindLoad:
			ended.certainty = perhaps // it may trim a larger mapping
		}
		if m.On == model.OnFailure && result != 0 {
			ended.certainty, ended.result = pending, result
		}
		a.end(s, ended)
		a.endMembers(s, c, ended, members)
		members = nil
		if descriptor := a.adoptedBy(s, target, ended.resource); descriptor != 0 {
			a.end(s, mark{term: descriptor, resource: Descriptor, site: a.site(site{expr: c.id})})
		}
		a.forgetHolders(s, c, a.releasedObject(target, ended.resource))
		if ending.Indirect {
			a.store(s, c.values[ending.Index()], a.constant(0))
		}
	}
	if out := m.Acquires.Index(); out >= 0 && out < len(c.values) && a.isWritable(c.values[out]) {
		if outcome == model.OnSuccess {
			value := a.acquire(s, c, m, termKey(c.values[out]))
			if result != 0 && m.Kind != model.Descriptor {
				s.setFact(value, nonzero)
			}
			a.overwrite(s, c.values[out], a.forgotten(c.values[out]))
			a.store(s, c.values[out], value)
		} else if old := a.peek(s, c.values[out]); a.term(old).is(flagUnset) || s.isEnded(old) {
			a.store(s, c.values[out], a.forgotten(c.values[out]))
		}
	}
	// No common system fails to make a lock, and destroying one that it failed to make does no harm there.
	if outcome == model.OnSuccess || m.Kind == model.Lock {
		a.applyBookkeeping(s, c, m)
	}
}

func (a *Analyzer) applyBookkeeping(s *state, c *call, m *api.Function) {
	if place := a.operand(s, c, m.Initializes); place != 0 {
		a.overwrite(s, place, a.forgotten(place))
		s.ties = slices.DeleteFunc(s.ties, func(t tie) bool { return t.child == place })
		s.marks = slices.DeleteFunc(s.marks, func(old mark) bool { return old.term == place && old.status == orphaned })
		a.tieToParents(s, c, m, place)
		if m.Kind == model.Lock {
			a.observeInitialization(s, place, site{expr: c.id, subject: c.args[m.Initializes.Index()]})
		}
	}
	if child := a.operand(s, c, m.Attaches); child != 0 {
		a.tieToParents(s, c, m, a.releasedObject(child, Handle))
	}
	if child := a.operand(s, c, m.Detaches); child != 0 {
		child = a.releasedObject(child, Handle)
		s.ties = slices.DeleteFunc(s.ties, func(t tie) bool { return t.child == child })
		a.detached = true
	}
	if value := a.operand(s, c, m.Retains); value != 0 && s.mark(value) == nil {
		s.setMark(mark{term: value, status: retained})
	}
	if handler := a.operand(s, c, m.AtExit); a.term(handler).Kind == kindFunction {
		a.register(s, handler, site{expr: c.id, subject: c.args[m.AtExit.Index()]})
	}
}

var fillers = map[ir.Name]bool{
	ir.Hash("memset"): true, ir.Hash("__builtin_memset"): true, ir.Hash("bzero"): true, ir.Hash("explicit_bzero"): true,
}

func (a *Analyzer) applyWrites(s *state, c *call, m *api.Function, keeps bool) {
	for i, pointer := range c.values {
		switch {
		case keeps && m.Keeps.Has(i) && a.mayPoint(c, i):
			a.clobber(s, pointer)
		case !m.Writes.Has(i) && (!m.Format.IsSet() || i <= m.Format.Index() || a.Expr(c.args[i]).Op != ir.OpAddr):
		case i == 0 && c.symbol != nil && fillers[c.symbol.Name] && (len(c.values) == 2 || len(c.values) == 3 && a.isNull(c.values[1])):
			a.zeroOut(s, c)
		default:
			if t := a.term(pointer); t.Kind == kindElement {
				a.blurBlank(s, t.A)
			}
			a.overwrite(s, pointer, a.forgotten(pointer))
		}
	}
}

func (a *Analyzer) zeroOut(s *state, c *call) {
	pointer, size := c.values[0], a.Expr(a.Uncast(c.args[len(c.args)-1]))
	at := site{expr: c.id, subject: c.args[0]}
	measured := a.Measured(size)
	if measured.Outer() == ir.Pointer && a.TypeOf(a.Uncast(c.args[0])).Shape == measured.Derive(ir.Pointer).Shape {
		a.wipe(s, pointer, at)
		return
	}
	fill := a.forgotten(pointer)
	if size.Op == ir.OpSizeofExpr || size.Op == ir.OpSizeofType || size.Op == ir.OpMul {
		fill = a.nullFrom(a.site(at), flagZeroFill)
	}
	a.overwrite(s, pointer, fill)
}

// wipe clears a single pointer. That is a mistake if it was the only one to an object that was just made.
func (a *Analyzer) wipe(s *state, address TermID, at site) {
	old := s.cell(address)
	holders := 0
	for _, c := range s.cells {
		if c.value == old {
			holders++
		}
	}
	if t := a.term(old); t.Kind == kindFresh && !t.is(flagBlurred) && holders == 1 && s.mark(old) == nil &&
		!a.valuesOf(s, old).isZero() && t.is(flagAcquired) && s.failure == 0 {
		a.report(s, &access{target: old, site: at}, hazard{kind: PointerWiped, cause: a.site(at)})
	}
	a.store(s, address, a.nullFrom(a.site(at), flagWiped))
}
