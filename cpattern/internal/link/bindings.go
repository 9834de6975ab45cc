package link

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Binding says that a slot is given a function, or with Target 0 something unknown.
type Binding struct {
	Slot   Slot
	Target ir.Name // a Symbol's Key
	// Default says that the slot is an allocator's hook, and this is what it holds until a user sets it.
	Default bool
}

// Flow says that a function pointer is copied, passed or returned.
type Flow struct{ From, To Slot }

// resultName makes a slot of what a function returns. Its parameters have their indexes.
const resultName = ^ir.Name(0)

// Holder is Slot that also knows the function's locals, and the results of its callees.
func (s *Scope) Holder(id ir.ExprID) (Slot, bool) {
	id = s.Uncast(id)
	switch e := s.Expr(id); e.Op {
	case ir.OpLocal:
		return s.LocalSlot(e.X), true
	case ir.OpIndex:
		return s.Holder(e.X)
	case ir.OpCall:
		if symbol := s.Symbol(s.Callee(e)); symbol != nil && symbol.Function != nil {
			return Slot{Record: symbol.Key, Name: resultName}, true
		}
		return Slot{}, false
	default:
		return s.Slot(id)
	}
}

// LocalSlot goes by a variable's name, so that a new variable leaves the survey as it was.
func (s *Scope) LocalSlot(local ir.ExprID) Slot {
	if int(local) < len(s.Function.Params) {
		return Slot{Record: s.Function.Key, Name: ir.Name(local)}
	}
	if len(s.localNames) == 0 {
		s.nameLocals()
	}
	return Slot{Record: s.Function.Key, Name: s.localNames[local]}
}

func (s *Scope) nameLocals() {
	if s.namesakes == nil || len(s.namesakes) > maxScanned {
		s.namesakes = map[ir.Name]ir.Name{}
	}
	clear(s.namesakes)
	for i := range s.Locals {
		name := s.Locals[i].Name
		s.namesakes[name]++
		s.localNames = append(s.localNames, Combine(name, s.namesakes[name]))
	}
}

func isFunctionPointer(t ir.Type) bool { return Pointee(t).Outer() == ir.Func || t.Outer() == ir.Func }

// mayBeFunctionPointer also holds for a type from a header that is out of sight.
func mayBeFunctionPointer(t ir.Type) bool {
	return isFunctionPointer(t) || t.Kind == ir.Typedef && t.Shape == 0 && !IsNumber(t) && !IsBool(t)
}

// bind notes that a slot of the expanded type t is given the value.
func (s *surveyor) bind(slot Slot, t ir.Type, value ir.ExprID) {
	if slot == (Slot{}) || value == 0 || s.Function != nil && s.Function.Foreign {
		return
	}
	value = s.Uncast(value)
	if e := s.Expr(value); (e.Op == ir.OpAddr || e.Op == ir.OpDeref) && s.TypeOf(value).Outer() == ir.Func || e.Op == ir.OpAddr && s.isCallable(e.X) {
		value = e.X
	}
	if s.isCallable(value) {
		symbol := s.Symbol(value)
		s.survey.Bindings = appendNew(s.survey.Bindings, Binding{Slot: slot, Target: symbol.Key, Default: s.isDefault(slot, symbol)})
		return
	}
	from := s.TypeOf(value)
	if s.Expr(value).Op == ir.OpInt || !mayBeFunctionPointer(t) && !isFunctionPointer(from) {
		return
	}
	// Not all that is stored in a pointer to void is recorded.
	if source, ok := s.Holder(value); !ok || from.Kind == ir.Void && !isFunctionPointer(from) {
		s.survey.Bindings = appendNew(s.survey.Bindings, Binding{Slot: slot})
	} else if source != slot {
		s.survey.Flows = appendNew(s.survey.Flows, Flow{From: source, To: slot})
	}
}

func (s *surveyor) isCallable(id ir.ExprID) bool {
	symbol := s.Symbol(id)
	return symbol != nil && symbol.Kind == Callable
}

func (s *surveyor) isDefault(slot Slot, target *Symbol) bool {
	if m := target.Model; m != nil {
		return m.Kind == model.Memory && (m.Releases.IsSet() || m.Acquires.IsSet()) && (slot.Record == 0 || s.isAllocator(ir.Type{Kind: ir.Struct, Base: slot.Record}))
	}
	if s.global == nil || slot.Record != 0 || target.Function == nil {
		return false
	}
	return names.IsAllocatorHook(s.global.Name.String())
}

// isAllocator reports whether a record has a member that allocates.
func (s *Scope) isAllocator(t ir.Type) bool {
	record := s.Program.Record(s.Unit, t)
	return record != nil && slices.ContainsFunc(record.Fields, func(field ir.Field) bool { return names.IsCAllocator(field.Name.String()) })
}

func (s *surveyor) bindArguments(call *ir.Expr) {
	symbol := s.Symbol(s.Callee(call))
	if symbol == nil || symbol.Function == nil {
		return
	}
	for i, arg := range s.Code.List(call) {
		if i < len(symbol.Function.Params) {
			s.bind(Slot{Record: symbol.Key, Name: ir.Name(i)}, s.Program.Expand(s.Unit, symbol.Function.Params[i]), arg)
		}
	}
}

func (s *surveyor) bindResults(body *ir.Body) {
	result := s.Program.Expand(s.Unit, s.Function.Result)
	for i := range body.Blocks {
		if block := &body.Blocks[i]; block.Exit == ir.Return {
			s.bind(Slot{Record: s.Function.Key, Name: resultName}, result, block.Value)
		}
	}
}

// bindAddress is for &pointer: whoever is given that may store anything.
func (s *surveyor) bindAddress(pointer ir.ExprID) {
	if t := s.TypeOf(pointer); t.Outer() == ir.Pointer && isFunctionPointer(t) {
		if slot, ok := s.Holder(pointer); ok {
			s.survey.Bindings = appendNew(s.survey.Bindings, Binding{Slot: slot})
		}
	}
}

// bindStatics stands in for the initializers of static locals, which the code does not hold.
func (s *surveyor) bindStatics() {
	for i, local := range s.Locals {
		if !local.Static {
			continue
		}
		t := s.Expand(local.Type)
		for t.Outer() == ir.Array {
			t = t.Inner()
		}
		if isFunctionPointer(t) {
			s.survey.Bindings = append(s.survey.Bindings, Binding{Slot: s.LocalSlot(ir.ExprID(i))})
		}
		if record := s.Program.Record(s.Unit, t); record != nil {
			for _, field := range record.Fields {
				if isFunctionPointer(s.Program.Expand(s.Unit, field.Type)) {
					s.survey.Bindings = append(s.survey.Bindings, Binding{Slot: Slot{Record: t.Base, Name: field.Name}})
				}
			}
		}
	}
}
