package census

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// located is the place that an expression names.
type located struct {
	Place
	self  bool
	depth int        // how many fields lie on the way
	base  *types.Var // the variable at which that begins
}

func (l located) member(field *types.Var) located {
	return located{Place{field, l.Container}, l.self, l.depth + 1, l.base}
}

// maxAliases is how many local variables are looked through.
const maxAliases = 4

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isSelector(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.SelectorExpr)
	return ok
}

func lastName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// flag returns the truth value that an expression is, if it is a constant.
func (r reader) flag(e ast.Expr) Flag {
	switch value := r.info.Types[e].Value; {
	case value == nil || value.Kind() != constant.Bool:
		return NoFlag
	case constant.BoolVal(value):
		return Raised
	}
	return Lowered
}

// atomicFlag returns the truth value that a function of sync/atomic stores, for which 0 and 1 stand too.
func (r reader) atomicFlag(function *types.Func, e ast.Expr) Flag {
	if value := r.info.Types[e].Value; value != nil && value.Kind() == constant.Int && !strings.HasPrefix(function.Name(), "Add") {
		return map[string]Flag{"0": Lowered, "1": Raised}[value.String()]
	}
	return r.flag(e)
}

// channel returns the variable that an expression is, if that is a channel.
func (r reader) channel(e ast.Expr) *types.Var {
	name, _ := ast.Unparen(e).(*ast.Ident)
	if variable, ok := r.info.Uses[name].(*types.Var); ok && is[*types.Chan](variable.Type()) {
		return variable
	}
	return nil
}

// mayGiveNil reports whether an expression calls a function of this package that cannot fail, and that returns a plain nil as result i.
func (r reader) mayGiveNil(e ast.Expr, i int) (found bool) {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := r.census.declared[r.callee(call.Fun)]
	if callee == nil || canFail(callee.Func) {
		return false
	}
	ast.Inspect(callee.Syntax, func(node ast.Node) bool {
		if exit, ok := node.(*ast.ReturnStmt); ok && i < len(exit.Results) {
			found = found || r.info.Types[exit.Results[i]].IsNil()
		}
		_, isExpression := node.(ast.Expr)
		return !isExpression
	})
	return found
}

func canFail(function *types.Func) bool {
	results := function.Signature().Results()
	return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
}

func isError(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }

// isReference reports whether going through a nil of a type panics.
func isReference(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Interface](t) || is[*types.Signature](t) || is[*types.Map](t)
}

func (r reader) field(e *ast.SelectorExpr) *types.Var {
	if field, ok := r.info.Uses[e.Sel].(*types.Var); ok && field.IsField() {
		return field.Origin()
	}
	return nil
}

func (r reader) callee(function ast.Expr) *types.Func {
	name, _ := ast.Unparen(function).(*ast.Ident)
	if selector, ok := ast.Unparen(function).(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	if callee, ok := r.info.Uses[name].(*types.Func); ok {
		return callee.Origin()
	}
	return nil
}

func (r reader) locate(e ast.Expr) located { return r.locateThrough(e, maxAliases) }

func (r reader) locateThrough(e ast.Expr, aliases int) located {
	elementOf := func(list located) located {
		return located{Place: Place{Container: list.Field}, self: list.self, depth: list.depth}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if field := r.field(e); field != nil {
			return r.locateThrough(e.X, aliases).member(field)
		}
	case *ast.IndexExpr:
		return elementOf(r.locateList(e.X, aliases))
	case *ast.CallExpr:
		if getter, ok := e.Fun.(*ast.SelectorExpr); ok && len(e.Args) > 0 {
			if list := r.lookedUpBy(r.census.declared[r.callee(getter)]); list != nil {
				return elementOf(r.locateThrough(getter.X, aliases).member(list))
			}
		}
	case *ast.StarExpr:
		return r.locateThrough(e.X, aliases)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return r.locateThrough(e.X, aliases)
		}
	case *ast.Ident:
		variable := r.info.ObjectOf(e)
		if variable == nil {
			break
		}
		var found located
		if sources := r.sources[variable]; len(sources) == 1 && aliases > 0 && !sources[0].second {
			if sources[0].elements {
				found = elementOf(r.locateList(sources[0].value, aliases-1))
			} else {
				found = r.locateThrough(sources[0].value, aliases-1)
			}
		}
		// The object that a constructor makes is to its goroutines what the receiver is to those of a method.
		captured := r.receiver == nil && r.body.IsLiteral() && variable.Pos() < r.body.Syntax.Pos() && found.Place == Place{}
		if found.self = found.self || variable == r.receiver || captured; found.base == nil {
			found.base, _ = variable.(*types.Var)
		}
		return found
	}
	return located{}
}

// lookedUpBy returns the map in a field whose entry a short method returns, or nil.
func (r reader) lookedUpBy(getter *Body) *types.Var {
	const maxStatements = 5
	if getter == nil || getter.Func.Signature().Results().Len() == 0 || len(getter.Syntax.(*ast.FuncDecl).Body.List) > maxStatements {
		return nil
	}
	for _, statement := range getter.Syntax.(*ast.FuncDecl).Body.List {
		var values []ast.Expr
		switch s := statement.(type) {
		case *ast.AssignStmt:
			values = s.Rhs
		case *ast.ReturnStmt:
			values = s.Results
		}
		if len(values) == 0 {
			continue
		}
		if entry, ok := values[0].(*ast.IndexExpr); ok && isSelector(entry.X) && is[*types.Map](r.info.TypeOf(entry.X)) &&
			types.Identical(r.info.TypeOf(entry.X).Underlying().(*types.Map).Elem(), getter.Func.Signature().Results().At(0).Type()) {
			return r.holder(entry.X)
		}
	}
	return nil
}

// locateList also looks through a copy that a local variable holds of the elements of a field.
func (r reader) locateList(list ast.Expr, aliases int) located {
	found := r.locateThrough(list, aliases)
	name, local := ast.Unparen(list).(*ast.Ident)
	if found.Field != nil || !local || aliases == 0 {
		return found
	}
	for _, from := range r.sources[r.info.ObjectOf(name)] {
		call, ok := from.value.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		taken := r.locateThrough(call.Args[len(call.Args)-1], aliases-1)
		switch function := lastName(call.Fun); {
		case function == "append" && !call.Ellipsis.IsValid() && taken.Field == nil && taken.Container != nil:
			return located{Place: Place{Field: taken.Container}, self: taken.self, depth: taken.depth}
		case (function == "append" && call.Ellipsis.IsValid() || function == "copy" || function == "Clone") && taken.Field != nil:
			return taken
		}
	}
	return found
}

func (r reader) receive(channel ast.Expr, pos token.Pos) *Step {
	step := r.add(Wait, r.locate(channel), pos)
	step.Local, step.From = r.channel(channel), r.source(channel)
	return step
}

func (r reader) children(parent ast.Node) {
	ast.Inspect(parent, func(node ast.Node) bool {
		if e, ok := node.(ast.Expr); ok && node != parent {
			r.expression(e)
			return false
		}
		return true
	})
}

func (r reader) expression(e ast.Expr) {
	switch e := e.(type) {
	case nil, *ast.Ident, *ast.BasicLit:
	case *ast.FuncLit:
		r.apart(e)
	case *ast.CallExpr:
		r.call(e)
	case *ast.SelectorExpr:
		if r.field(e) == nil {
			if method := r.census.declared[r.callee(e)]; method != nil {
				method.HandedOut = e.Pos()
			}
			r.expression(e.X)
			break
		}
		r.through(e.X, nil)
		r.promoted(e, nil)
		r.add(Read, r.locate(e), e.Sel.Pos())
	case *ast.CompositeLit:
		r.literal(e)
	case *ast.UnaryExpr:
		r.expression(e.X)
		if e.Op == token.ARROW {
			r.receive(e.X, e.Pos())
		} else if e.Op == token.AND && isSelector(e.X) {
			r.add(Touch, r.locate(e.X), e.Pos())
		}
	case *ast.BinaryExpr:
		r.expression(e.X)
		if name, ok := e.X.(*ast.Ident); ok && r.receiver != nil && r.info.Uses[name] == r.receiver {
			r.body.Tolerant = true
		}
		if e.Op == token.LAND || e.Op == token.LOR {
			r = r.under(r.test(e.X))
		}
		r.expression(e.Y)
	default:
		r.children(e)
	}
}

// through reads an operand whose field is selected, or whose method is called.
func (r reader) through(operand ast.Expr, method *types.Func) {
	r.expression(operand)
	if typ := r.info.TypeOf(operand); isSelector(operand) && (is[*types.Pointer](typ) || is[*types.Interface](typ)) {
		r.add(Deref, r.locate(operand), operand.End()-1).Method = method
	}
}

// promoted reads the way through an embedded field to a member of that.
func (r reader) promoted(e *ast.SelectorExpr, method *types.Func) {
	selection := r.info.Selections[e]
	if selection == nil || len(selection.Index()) != 2 {
		return
	}
	holder := selection.Recv().Underlying()
	if pointer, ok := holder.(*types.Pointer); ok {
		holder = pointer.Elem().Underlying()
	}
	if fields, ok := holder.(*types.Struct); ok && isReference(fields.Field(selection.Index()[0]).Type()) {
		r.add(Deref, r.locate(e.X).member(fields.Field(selection.Index()[0]).Origin()), e.Sel.Pos()).Method = method
	}
}

func (r reader) literal(e *ast.CompositeLit) {
	typ := r.info.TypeOf(e)
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	for i, element := range e.Elts {
		var field *types.Var
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			name, _ := pair.Key.(*ast.Ident)
			field, _ = r.info.Uses[name].(*types.Var)
			element = pair.Value
		} else if is[*types.Struct](typ) {
			field = typ.Underlying().(*types.Struct).Field(i)
		}
		if r.expression(element); field != nil && field.IsField() && !r.info.Types[element].IsNil() {
			r.add(Init, located{Place: Place{Field: field.Origin()}}, element.Pos())
			r.give(field.Origin(), element)
		}
	}
}

func (r reader) call(e *ast.CallExpr) {
	function, callee := ast.Unparen(e.Fun), r.callee(e.Fun)
	if name, ok := function.(*ast.Ident); ok {
		if _, builtin := r.info.Uses[name].(*types.Builtin); builtin {
			r.builtin(name.Name, e)
			return
		}
	}
	var on located
	target := r.census.declared[callee]
	switch function := function.(type) {
	case *ast.Ident:
		if closure := r.closure(function); closure != nil {
			target, on.self = closure, true
		}
	case *ast.FuncLit:
		inner := r
		inner.inner = true
		inner.function(function.Body)
	case *ast.SelectorExpr:
		if on = r.locate(function.X); callee != nil {
			r.through(function.X, callee)
			r.promoted(function, callee)
		} else {
			r.expression(function)
			r.add(Invoke, r.locate(function), e.Lparen)
		}
	}
	if callee != nil && r.synchronizes(callee, on, e) {
		return
	}
	before := len(r.body.Steps)
	for _, argument := range e.Args {
		if literal, ok := argument.(*ast.FuncLit); ok {
			r.lend(literal, lastName(function), target, e.Lparen)
		} else {
			r.expression(argument)
		}
		if given := r.locate(argument); given.Field != nil && callee != nil {
			if canFail(callee) {
				r.add(Pass, given, e.Lparen)
			}
			if kind := r.freedBy(callee); kind != "" && isSelector(argument) {
				r.add(Free, given, e.Lparen).Kind = kind
			}
		}
	}
	if target != nil {
		step := r.add(Call, located{self: on.self, depth: on.depth + 1, base: on.base}, e.Lparen)
		step.Target, step.Part, target.Callers = target, on.Field, append(target.Callers, step)
		r.pass(step, e.Args)
		if on.Field == nil {
			step.Container = on.Container
		}
	} else if names.GoWaiting.In(lastName(function)) {
		r.add(Wait, on, e.Lparen).Group = r.group(callee, function)
	} else if group := r.group(callee, function); group != nil && callee.Name() == "Add" {
		step := r.add(Enlist, located{}, e.Lparen)
		step.Group, r.census.enlists = group, append(r.census.enlists, step)
	}
	switch name := lastName(function); {
	case names.IsGoFinishing(name):
		r.add(Finish, located{}, e.Lparen)
	case names.IsGoUnsubscribing(name):
		r.add(Unsubscribe, located{self: true}, e.Lparen)
	}
	if on.Field != nil && callee != nil && !names.IsGoLog(callee.Name()) {
		step := r.add(Touch, on, e.Lparen)
		if isAtomic(callee) {
			step.Atomic = callee.Name()
		}
		if step.Method = callee; len(e.Args) > 0 && isAtomic(callee) {
			step.Sets = r.atomicFlag(callee, e.Args[len(e.Args)-1])
		}
	}
	// The functions of sync/atomic take the field by its address.
	if callee != nil && on.Field == nil && len(e.Args) > 0 && isAtomic(callee) {
		if at := slices.IndexFunc(r.body.Steps[before:], func(s *Step) bool { return s.Op == Touch }); at >= 0 {
			r.body.Steps[before+at].Atomic, r.body.Steps[before+at].Sets = callee.Name(), r.atomicFlag(callee, e.Args[len(e.Args)-1])
		}
	}
}

// freedBy returns the kind of what a function releases, if it must not get that twice: an object for a pool, or a descriptor.
// A function of this package counts if it has one parameter, and always passes that on.
func (r reader) freedBy(function *types.Func) model.Kind {
	switch name := function.Name(); {
	case function.Signature().Params().Len() != 1 || function.Pkg() == nil:
	case name == "Put" && function.FullName() == "(*sync.Pool).Put":
		return model.Pooled
	case name == "Close" && function.Signature().Recv() == nil && slices.Contains([]string{"syscall", "unix"}, function.Pkg().Name()):
		return model.Descriptor
	case r.census.declared[function] != nil:
		for _, statement := range r.census.declared[function].Syntax.(*ast.FuncDecl).Body.List {
			plain, _ := statement.(*ast.ExprStmt)
			if plain == nil {
				continue
			}
			if call, ok := plain.X.(*ast.CallExpr); ok && len(call.Args) == 1 && r.holder(call.Args[0]) == function.Signature().Params().At(0) {
				if inner := r.callee(call.Fun); inner != nil && r.census.declared[inner] == nil && r.freedBy(inner) != "" {
					return r.freedBy(inner)
				}
			}
		}
	}
	return ""
}

// group returns the sync.WaitGroup whose method is called, or nil.
func (r reader) group(callee *types.Func, function ast.Expr) *types.Var {
	if method, ok := function.(*ast.SelectorExpr); ok && callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync" &&
		strings.HasPrefix(callee.FullName(), "(*sync.WaitGroup)") {
		return r.holder(method.X)
	}
	return nil
}

// lend reads a literal that is given to a function, whose name may tell that it starts it or recovers for it.
func (r reader) lend(literal *ast.FuncLit, to string, target *Body, pos token.Pos) {
	if names.StartsGoroutine(to) {
		r.start(literal, pos).Counted = true
		return
	}
	body := r.apart(literal)
	if target == nil && names.GoSubscribing.Starts(to) {
		body.HandedOut = pos
		return
	}
	body.Lender = r.add(Lend, located{self: true}, pos)
	body.Lender.Target = target
	body.Recovers = body.Recovers || names.GoRecovering.In(to)
}

// synchronizes reads a call that locks, runs something once or starts it, and reports whether it is one.
func (r reader) synchronizes(callee *types.Func, on located, e *ast.CallExpr) bool {
	switch callee.FullName() {
	case "(*sync.Mutex).Lock", "(*sync.RWMutex).Lock", "(*sync.RWMutex).RLock", "(sync.Locker).Lock":
		r.add(Lock, on, e.Lparen).Shared = callee.Name() == "RLock"
	case "(*sync.Mutex).Unlock", "(*sync.RWMutex).Unlock", "(*sync.RWMutex).RUnlock", "(sync.Locker).Unlock":
		r.add(Unlock, on, e.Lparen)
	case "(*sync.Once).Do":
		r.add(Once, on, e.Lparen)
		r.inOnce = true
		r.call(&ast.CallExpr{Fun: e.Args[0], Lparen: e.Lparen})
	case "os/signal.Notify":
		r.add(Notify, r.locate(e.Args[0]), e.Lparen).Local = r.channel(e.Args[0])
	case "os/signal.Stop", "os/signal.Reset", "os/signal.Ignore":
		r.add(Unnotify, located{self: true}, e.Lparen)
	case "time.AfterFunc", "context.AfterFunc", "(*sync.WaitGroup).Go", "(*golang.org/x/sync/errgroup.Group).Go":
		if step := r.start(e.Args[len(e.Args)-1], e.Lparen); step != nil {
			step.Counted = callee.Name() == "Go"
		}
	default:
		switch callee.Name() {
		case "Lock", "RLock", "TryLock":
			r.add(Lock, on, e.Lparen)
		case "Unlock", "RUnlock":
			r.add(Unlock, on, e.Lparen)
		default:
			return false
		}
	}
	return true
}

func (r reader) builtin(name string, e *ast.CallExpr) {
	for _, argument := range e.Args {
		r.expression(argument)
	}
	switch name {
	case "close":
		step := r.add(Close, r.locate(e.Args[0]), e.Lparen)
		step.Local, step.KeyOf = r.channel(e.Args[0]), r.keyOf(e.Args[0])
	case "delete", "clear", "copy":
		r.add(Remove, r.locate(e.Args[0]), e.Lparen)
	case "recover":
		r.body.Recovers = true
	}
}
