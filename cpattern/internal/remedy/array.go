package remedy

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// A search that passes either bound ends in doubt.
const (
	maxSearchedFunctions = 2000
	maxSearchedPlaces    = 64
)

// search looks for a sign that a pointer leads to several objects: in how it is used and
// named, and in where it comes from, be that a caller, a callee or another function.
type search struct {
	home      *link.Function
	held      ir.Type
	functions int
	seen      map[any]bool
	// selected says that the pointer is used with ->, as that to an array seldom is.
	selected bool
	// accompanied says that there is a number beside it, which may be its count.
	accompanied bool
}

// isOneObject reports whether a pointer is to a single object, and not to the first of several.
func (c *code) isOneObject(pointer ir.ExprID) bool {
	s := &search{home: c.Function, held: link.Pointee(c.TypeOf(pointer)), seen: map[any]bool{}}
	return s.value(c, pointer) && (s.selected || !s.accompanied)
}

// visit reports whether key is new. ok is false once the search is too long.
func (s *search) visit(key any) (isNew, ok bool) {
	isNew, s.seen[key] = !s.seen[key], true
	return isNew, len(s.seen) <= maxSearchedPlaces
}

func (s *search) value(c *code, id ir.ExprID) bool {
	id = c.Uncast(id)
	e, t := c.Expr(id), c.TypeOf(id)
	if t.Outer() == ir.Array || link.IsAddress(t) && t.Inner().Kind != ir.Void && !link.Same(t.Inner(), s.held) {
		return false
	}
	switch e.Op {
	case ir.OpInt:
		return true
	case ir.OpAddr:
		// &a[i] is one element, but &a[0] is also a way to write the array.
		return c.Operand(e).Op != ir.OpIndex || !c.IsZero(c.Operand(e).Y)
	case ir.OpAssign:
		return s.value(c, e.Y)
	case ir.OpCall:
		return s.result(c, id)
	case ir.OpLocal:
		return s.local(c, e.X)
	case ir.OpSymbol, ir.OpMember, ir.OpArrow:
		return s.slot(c, id)
	case ir.OpDeref:
		values := c.values(c.placeOf(id))
		isNew, ok := s.visit(e.Span)
		return ok && (!isNew || values != nil && s.local(c, c.rootLocal(id)) && s.uses(c, c.placeOf(id)))
	default:
		return false
	}
}

// rootLocal returns the local that a chain of * starts from, or -1.
func (c *code) rootLocal(id ir.ExprID) ir.ExprID {
	e := c.Expr(id)
	for e.Op == ir.OpDeref {
		e = c.Operand(e)
	}
	if e.Op != ir.OpLocal {
		return -1
	}
	return e.X
}

func (s *search) result(c *code, call ir.ExprID) bool {
	if c.factorsOf(call) != nil {
		// The size of the pointer itself is mended along with the finding, unless it is in another function.
		return c.allocatesOne(call, s.held) || c.Function == s.home && c.allocatesOne(call, s.held.Derive(ir.Pointer))
	}
	symbol := c.callee(call)
	if symbol == nil || symbol.Function == nil {
		return !slices.ContainsFunc(c.Code.List(c.Expr(call)), c.mayBeCount)
	}
	if isNew, ok := s.visit(symbol.Function); !isNew || !ok {
		return ok
	}
	callee := c.load(symbol.Function)
	return !slices.ContainsFunc(callee.body.Blocks, func(b ir.Block) bool {
		return b.Exit == ir.Return && b.Value != 0 && !s.value(callee, b.Value)
	})
}

func (s *search) local(c *code, local ir.ExprID) bool {
	type key struct {
		*link.Function
		local ir.ExprID
	}
	if isNew, ok := s.visit(key{c.Function, local}); !isNew || !ok || local < 0 {
		return ok && local >= 0
	}
	variable := c.Locals[local]
	if variable.ArrayParam || s.isPlural(variable.Name) {
		return false
	}
	if c.Expand(variable.Type).Shape != s.held.Derive(ir.Pointer).Shape && c.Expand(variable.Type).Kind == s.held.Kind {
		s.accompanied = s.accompanied || c.hasNumber(c.Function.Params)
		return true // an out-parameter, of which only the name and the neighbours tell
	}
	if !s.uses(c, c.localPlace(local)) {
		return false
	}
	if int(local) >= len(c.Function.Params) {
		return true
	}
	s.accompanied = s.accompanied || c.hasNumber(c.Function.Params)
	return s.everywhere(c, func(f *link.Function) bool { return slices.Contains(f.Symbols, c.Function.Name) }, func(caller *code) bool {
		return !slices.ContainsFunc(caller.all(ir.OpCall), func(call ir.ExprID) bool {
			symbol, args := caller.callee(call), caller.Code.List(caller.Expr(call))
			return symbol != nil && symbol.Function == c.Function && int(local) < len(args) && !s.value(caller, args[local])
		})
	})
}

func (c *code) hasNumber(types []ir.Type) bool {
	return slices.ContainsFunc(types, func(t ir.Type) bool {
		t = c.Program.Expand(c.Unit, t)
		return t.Shape == 0 && t.Kind != ir.Struct && t.Kind != ir.Enum && t.Kind != ir.Void && !link.IsBool(t)
	})
}

func (s *search) slot(c *code, id ir.ExprID) bool {
	slot, named := c.Slot(id)
	name := c.Expr(id).Name()
	if isNew, ok := s.visit(slot); !isNew || !ok || !named || s.isPlural(name) {
		return !isNew && ok
	}
	var neighbours []ir.Type
	mayUse := func(f *link.Function) bool { return slices.Contains(f.Symbols, name) }
	if slot.Record == 0 {
		global := c.Symbol(id)
		inits := global.Unit.Inits().Exprs
		if init := inits[global.Global.Init]; global.Global.Init != 0 && init.Op != ir.OpInt &&
			(init.Op != ir.OpAddr || inits[init.X].Op != ir.OpSymbol) {
			return false
		}
		for _, other := range global.Unit.Declared().Globals {
			neighbours = append(neighbours, other.Type)
		}
	} else {
		home := c.Program.RecordHome(c.Unit, c.Owner(id))
		if home == nil {
			return false
		}
		for _, field := range c.Program.Record(c.Unit, c.Owner(id)).Fields {
			neighbours = append(neighbours, field.Type)
		}
		mayUse = func(f *link.Function) bool { return c.Program.Sees(f.Unit, home) }
	}
	s.accompanied = s.accompanied || c.hasNumber(neighbours)
	return s.everywhere(c, mayUse, func(user *code) bool { return s.uses(user, user.slotPlace(slot)) })
}

// everywhere reports whether each function that is wanted passes the test.
func (s *search) everywhere(c *code, wanted func(*link.Function) bool, test func(*code) bool) bool {
	var functions []*link.Function
	for _, function := range c.Program.Functions {
		if wanted(function) {
			functions = append(functions, function)
		}
	}
	s.functions += len(functions)
	return s.functions <= maxSearchedFunctions && !slices.ContainsFunc(functions, func(f *link.Function) bool { return !test(c.load(f)) })
}

// uses reports whether all that a function does with a place, and stores in it, fits a single object.
func (s *search) uses(c *code, is place) bool {
	for _, e := range c.Code.Exprs {
		switch e.Op {
		case ir.OpArrow:
			s.selected = s.selected || is(e.X)
		case ir.OpIndex, ir.OpAdd, ir.OpSub, ir.OpUpdate, ir.OpPostfix:
			if is(e.X) || e.Op == ir.OpAdd && is(e.Y) {
				return false
			}
		default:
		}
	}
	return !slices.ContainsFunc(c.values(is), func(value ir.ExprID) bool { return !s.value(c, value) })
}

// isPlural reports whether a name speaks of several things, where that of their type does not: `slots`, but not `struct stats *stats`.
func (s *search) isPlural(name ir.Name) bool {
	return names.IsPlural(name.String(), s.held.Base.String())
}
