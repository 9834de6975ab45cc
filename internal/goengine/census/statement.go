package census

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/names"
)

// reader turns the syntax of one body into steps. It is copied for each nested part, which has its own context.
type reader struct {
	census   *Census
	info     *types.Info
	receiver types.Object
	sources  map[types.Object][]source // of the local variables
	deletes  []*ast.CallExpr
	body     *Body
	deferred *[]*Step // of the innermost function

	tests  []*Test
	arm    *arm
	loop   ast.Node
	needs  []*types.Var // the fields that the loops around range over
	inOnce bool
	inner  bool // in a literal that is called on the spot
}

// source is an expression that a variable is given, or whose elements it is given.
type source struct {
	value    ast.Expr
	elements bool
	second   bool // it is the ok beside the value
}

func readFunction(c *Census, info *types.Info, body *Body) {
	function := body.Syntax.(*ast.FuncDecl)
	r := reader{census: c, info: info, body: body, sources: map[types.Object][]source{}}
	if function.Recv != nil && len(function.Recv.List[0].Names) > 0 {
		r.receiver = info.Defs[function.Recv.List[0].Names[0]]
	}
	give := func(target ast.Expr, from source) {
		if name, ok := target.(*ast.Ident); ok && info.ObjectOf(name) != nil {
			r.sources[info.ObjectOf(name)] = append(r.sources[info.ObjectOf(name)], from)
		}
	}
	for node := range ast.Preorder(function.Body) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				give(target, source{value: node.Rhs[min(i, len(node.Rhs)-1)], second: i >= len(node.Rhs)})
			}
		case *ast.ValueSpec:
			for i, value := range node.Values {
				give(node.Names[i], source{value: value})
			}
		case *ast.CallExpr:
			if lastName(node.Fun) == "copy" && len(node.Args) == 2 {
				give(node.Args[0], source{value: node})
			} else if lastName(node.Fun) == "delete" && len(node.Args) == 2 {
				r.deletes = append(r.deletes, node)
			}
		case *ast.RangeStmt:
			give(node.Key, source{value: node.X, elements: true})
			give(node.Value, source{value: node.X, elements: true})
		}
	}
	r.function(function.Body)
}

// function reads the statements of a function, and puts those that it defers last.
func (r reader) function(block *ast.BlockStmt) {
	r.deferred = new([]*Step)
	r.statements(block.List)
	r.body.Steps = append(r.body.Steps, *r.deferred...)
}

// apart reads a literal that runs at some other time as a body of its own.
func (r reader) apart(literal *ast.FuncLit) *Body {
	r.body, r.tests, r.arm, r.loop, r.inOnce, r.inner = &Body{Func: r.body.Func, Syntax: literal}, nil, nil, nil, false, false
	r.needs = nil
	if signature, ok := r.info.TypeOf(literal).(*types.Signature); ok {
		r.body.Handles = handlesRequests(signature)
	}
	r.census.Bodies, r.census.literals[literal] = append(r.census.Bodies, r.body), r.body
	r.function(literal.Body)
	return r.body
}

func (r reader) add(op Op, at located, pos token.Pos) *Step {
	step := &Step{Op: op, Place: at.Place, Self: at.self, Direct: at.self && at.depth <= 1, Pos: pos, In: r.body, Tests: r.tests, Loop: r.loop, Needs: r.needs, InOnce: r.inOnce, arm: r.arm, base: at.base}
	r.body.Steps = append(r.body.Steps, step)
	if op == Close || op == Send || op == Trust || op == Notify || op == Wait {
		r.census.signals = append(r.census.signals, step)
	}
	if at.Field != nil {
		r.census.byField[at.Field] = append(r.census.byField[at.Field], step)
	}
	return step
}

func (r reader) under(test *Test) reader {
	r.tests = append(slices.Clip(r.tests), test)
	return r
}

func (r reader) statements(list []ast.Stmt) {
	for i, statement := range list {
		r.trust(statement, list[i+1:])
		for _, test := range r.statement(statement) {
			exit := *test
			exit.Exits = true
			r = r.under(&exit)
		}
	}
}

// statement reads one, and returns the tests by which it may keep those after it from running.
func (r reader) statement(statement ast.Stmt) []*Test {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		r.statements(s.List)
		return r.exitsIn(s)
	case *ast.LabeledStmt:
		return r.statement(s.Stmt)
	case *ast.IfStmt:
		r.statement(s.Init)
		r.expression(s.Cond)
		inner := r.under(r.test(s.Cond))
		inner.branch(s, s.Body.List)
		if s.Else != nil {
			list := []ast.Stmt{s.Else}
			if block, ok := s.Else.(*ast.BlockStmt); ok {
				list = block.List
			}
			r.under(new(*inner.tests[len(inner.tests)-1])).branch(s, list)
		}
		return r.exitsIn(s)
	case *ast.SwitchStmt:
		r.statement(s.Init)
		r.expression(s.Tag)
		r.under(r.switchTest(s)).cases(s.Body)
		return r.exitsIn(s)
	case *ast.TypeSwitchStmt:
		r.statement(s.Assign)
		r.under(r.test(s.Assign)).cases(s.Body)
	case *ast.SelectStmt:
		r.choice(s)
		return r.exitsIn(s)
	case *ast.ForStmt:
		r.statement(s.Init)
		if r.loop = s; s.Cond != nil {
			r.expression(s.Cond)
			r = r.under(r.test(s.Cond))
			r.spin(s)
		}
		r.statements(s.Body.List)
		r.statement(s.Post)
		return r.exitsIn(s.Body)
	case *ast.RangeStmt:
		if r.expression(s.X); is[*types.Chan](r.info.TypeOf(s.X)) {
			step := r.receive(s.X, s.Pos())
			step.Ranges, step.Counts = true, r.collectsAll(s)
		} else if list := r.locate(s.X).Field; list != nil {
			r.needs = append(slices.Clip(r.needs), list)
		}
		r.loop = s
		r.statements(s.Body.List)
	default:
		r.simple(statement)
	}
	return nil
}

// spin reads a loop that does nothing until an atomic field changes, and so waits for whoever changes it.
func (r reader) spin(loop *ast.ForStmt) {
	yields := func(statement ast.Stmt) bool {
		plain, _ := statement.(*ast.ExprStmt)
		if plain == nil {
			return false
		}
		call, ok := plain.X.(*ast.CallExpr)
		return ok && lastName(call.Fun) == "Gosched"
	}
	if test := r.tests[len(r.tests)-1]; test.Atomic && len(test.Fields) > 0 && (len(loop.Body.List) == 0 || yields(loop.Body.List[0])) {
		r.tests = r.tests[:len(r.tests)-1]
		r.add(Wait, located{Place: Place{Field: test.Fields[len(test.Fields)-1]}, self: true}, loop.Pos())
	}
}

func (r reader) simple(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.AssignStmt:
		for _, value := range s.Rhs {
			r.expression(value)
		}
		for i, target := range s.Lhs {
			var value ast.Expr
			if len(s.Lhs) == len(s.Rhs) {
				value = s.Rhs[i]
			}
			r.give(r.holder(target), value)
			if step := r.assign(target, value); step != nil && len(s.Rhs) == 1 {
				step.Optional = is[*types.Chan](r.info.TypeOf(target)) && r.mayGiveNil(s.Rhs[0], i)
				step.Fallible = i == 0 && len(s.Lhs) > 1 && isError(r.info.TypeOf(s.Lhs[len(s.Lhs)-1]))
			}
		}
	case *ast.IncDecStmt:
		if step := r.assign(s.X, nil); step != nil {
			if step.Sets = Up; s.Tok == token.DEC {
				step.Sets = Down
			}
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				r.give(r.holder(spec.Names[0]), spec.Values[0])
			} else if ok {
				r.give(r.holder(spec.Names[0]), spec.Names[0]) // it starts as nil, so any channel is its second
			}
		}
		r.children(s)
	case *ast.ReturnStmt:
		r.children(s)
		for _, result := range s.Results {
			if literal, ok := result.(*ast.FuncLit); ok && len(s.Results) > 1 && literal.Type.Params.NumFields() == 0 && r.body.Func.Exported() && !r.inner {
				r.census.literals[literal].Returned = true
			}
		}
		if !r.inner {
			r.body.Returns = append(r.body.Returns, &Step{Op: Return, Pos: s.End() - 1, In: r.body, Tests: r.tests, Loop: r.loop, arm: r.arm, Succeeds: r.succeeds(s)})
		}
	case *ast.SendStmt:
		r.send(s)
		r.add(Wait, located{}, s.Pos()).From = r.sink(s.Chan)
	case *ast.GoStmt:
		started := r.start(s.Call.Fun, s.Pos())
		if started != nil {
			r.pass(started, s.Call.Args)
		}
		for _, argument := range s.Call.Args {
			if literal, ok := argument.(*ast.FuncLit); ok && r.census.declared[r.callee(s.Call.Fun)] == nil {
				r.start(literal, s.Pos()).InOnce = r.inOnce || lastName(s.Call.Fun) == "Do" // what it is given to runs it
			} else {
				r.expression(argument)
			}
		}
	case *ast.DeferStmt:
		before := len(r.body.Steps)
		r.expression(s.Call)
		for _, step := range r.body.Steps[before:] {
			step.Deferred = true
			r.body.Recovers = r.body.Recovers || step.Op == Call && names.GoRecovering.In(step.Target.Func.Name())
		}
		*r.deferred = slices.Concat(r.body.Steps[before:], *r.deferred)
		r.body.Steps = r.body.Steps[:before]
	default:
		r.children(s)
	}
}

func (r reader) cases(body *ast.BlockStmt) {
	for _, clause := range body.List {
		for _, value := range clause.(*ast.CaseClause).List {
			r.expression(value)
		}
		r.branch(body, clause.(*ast.CaseClause).Body)
	}
}

func (r reader) choice(s *ast.SelectStmt) {
	test := r.selectTest(s)
	for _, clause := range s.Body.List {
		if send, ok := clause.(*ast.CommClause).Comm.(*ast.SendStmt); ok {
			r.send(send).Beside = test
		} else if field, ok := received(clause.(*ast.CommClause).Comm).(*ast.SelectorExpr); ok {
			r.through(field.X, nil)
		}
	}
	for _, field := range test.Fields {
		r.add(Read, located{Place: Place{Field: field}, self: true}, s.Pos())
	}
	for _, channel := range test.Locals {
		r.add(Choose, located{}, s.Pos()).Local = channel
	}
	if !test.Polls {
		r.add(Wait, located{}, s.Pos()).Beside = test
	}
	for i, clause := range s.Body.List {
		r.trust(clause.(*ast.CommClause).Comm, clause.(*ast.CommClause).Body)
		taken := *test
		taken.Taken = test.Cases[i]
		r.under(&taken).branch(s, clause.(*ast.CommClause).Body)
	}
}

func (r reader) send(s *ast.SendStmt) *Step {
	r.expression(s.Chan)
	r.expression(s.Value)
	step := r.add(Send, r.locate(s.Chan), s.Arrow)
	step.Local = r.channel(s.Chan)
	return step
}

// assign reads a store, and returns the step if it gives a field a value. The value is nil unless it is an expression of its own.
func (r reader) assign(target, value ast.Expr) (step *Step) {
	switch target := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		r.through(target.X, nil)
		if name, ok := target.X.(*ast.Ident); ok && r.receiver != nil && r.info.Uses[name] == r.receiver && !is[*types.Pointer](r.receiver.Type()) && r.info.Types[value].IsNil() {
			break // it clears a copy
		}
		if r.info.Types[value].IsNil() {
			r.add(Clear, r.locate(target), target.Pos())
		} else {
			step = r.add(Assign, r.locate(target), target.Pos())
			step.Sets = r.flag(value)
		}
	case *ast.IndexExpr:
		r.expression(target.Index)
		if r.expression(target.X); is[*types.Map](r.info.TypeOf(target.X)) && isSelector(target.X) {
			r.add(Deref, r.locate(target.X), target.Pos())
		}
		r.add(Remove, r.locate(target.X), target.Pos())
	case *ast.StarExpr:
		// All the fields of a struct are assigned at once.
		if typ := r.info.TypeOf(target); is[*types.Struct](typ) {
			for field := range typ.Underlying().(*types.Struct).Fields() {
				op, holder := Assign, r.locate(target.X)
				if literal, ok := value.(*ast.CompositeLit); ok && len(literal.Elts) == 0 && isReference(field.Type()) {
					op = Clear
				}
				r.add(op, holder.member(field.Origin()), target.Pos())
			}
		}
	}
	return step
}

// start notes that a function runs beside this one, and returns the step if its body is known.
func (r reader) start(function ast.Expr, pos token.Pos) (step *Step) {
	target, on := r.census.declared[r.callee(function)], located{}
	switch function := ast.Unparen(function).(type) {
	case *ast.FuncLit:
		target, on.self = r.apart(function), true
	case *ast.SelectorExpr:
		on = r.locate(function.X)
	case *ast.Ident:
		if closure := r.closure(function); closure != nil {
			target, on.self = closure, true
		}
	}
	if target != nil {
		step = r.add(Start, located{self: on.self, depth: on.depth + 1, base: on.base}, pos)
		step.Target, step.Part, target.Starts = target, on.Field, append(target.Starts, step)
	}
	return step
}

// closure returns the body of the one literal that a local variable is given, or nil.
func (r reader) closure(name *ast.Ident) *Body {
	if sources := r.sources[r.info.Uses[name]]; len(sources) == 1 {
		literal, _ := sources[0].value.(*ast.FuncLit)
		return r.census.literals[literal]
	}
	return nil
}

// exitsIn returns the tests in a statement under which it leaves.
func (r reader) exitsIn(statement ast.Stmt) (tests []*Test) {
	ast.Inspect(statement, func(node ast.Node) bool {
		var test *Test
		switch node := node.(type) {
		case ast.Expr:
			return false
		case *ast.IfStmt:
			if leaves(node) {
				test = r.test(node.Cond)
			}
		case *ast.SwitchStmt:
			if leaves(node) {
				test = r.switchTest(node)
			}
		case *ast.SelectStmt:
			if leaves(node) {
				test = r.selectTest(node)
			}
		}
		if test != nil {
			test.Refuses, test.Panics, tests = saysClosed(node), endsInPanic(node), append(tests, test)
		}
		return true
	})
	return tests
}

// leaves reports whether a statement has a way out other than its end.
func leaves(statement ast.Node) (found bool) {
	ast.Inspect(statement, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			found = true
		case *ast.CallExpr:
			name := lastName(node.Fun)
			found = found || name == "panic" || names.IsGoFatal(name)
			return false
		}
		return !found
	})
	return found
}

// endsInPanic reports whether a statement is an if whose body ends in a panic.
func endsInPanic(statement ast.Node) bool {
	choice, ok := statement.(*ast.IfStmt)
	return ok && len(choice.Body.List) > 0 && isPanic(choice.Body.List[len(choice.Body.List)-1])
}

// isPanic reports whether a statement panics, or ends the program.
func isPanic(statement ast.Stmt) bool {
	if plain, ok := statement.(*ast.ExprStmt); ok {
		call, ok := plain.X.(*ast.CallExpr)
		return ok && (lastName(call.Fun) == "panic" || names.IsGoFatal(lastName(call.Fun)))
	}
	return false
}

// succeeds reports whether a return is one of a declared function that gives nothing, or a plain nil for its error.
func (r reader) succeeds(exit *ast.ReturnStmt) bool {
	return !r.body.IsLiteral() && (r.body.Func.Signature().Results().Len() == 0 ||
		canFail(r.body.Func) && len(exit.Results) > 0 && r.info.Types[exit.Results[len(exit.Results)-1]].IsNil())
}

// saysClosed reports whether a statement returns an error whose name or text says that something is closed.
func saysClosed(statement ast.Node) bool {
	for node := range ast.Preorder(statement) {
		if exit, ok := node.(*ast.ReturnStmt); ok && len(exit.Results) > 0 {
			for part := range ast.Preorder(exit.Results[len(exit.Results)-1]) {
				text, isText := part.(*ast.BasicLit)
				name, isName := part.(*ast.Ident)
				if isText && names.GoClosedMessage.In(text.Value) || isName && names.GoClosedMessage.In(name.Name) {
					return true
				}
			}
		}
	}
	return false
}
