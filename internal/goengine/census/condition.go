package census

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// test describes a condition by all that it is computed from.
func (r reader) test(condition ast.Node) *Test {
	t := &Test{Pos: condition.Pos()}
	r.mention(t, condition, maxAliases)
	e, _ := condition.(ast.Expr)
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		e = not.X
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		if r.info.Types[e.Y].IsNil() {
			t.NilOf, t.Plain = r.locate(e.X).Field, isError(r.info.TypeOf(e.X)) && !isSelector(e.X)
			t.nilVariable = r.holder(e.X)
		} else if e.Op == token.EQL || e.Op == token.NEQ {
			t.Plain = r.asksForEnd(e.X, e.Y)
		}
	case *ast.CallExpr:
		t.Plain = lastName(e.Fun) == "Is" && len(e.Args) == 2 && r.asksForEnd(e.Args[0], e.Args[1])
	case *ast.Ident:
		if sources := r.sources[r.info.Uses[e]]; len(sources) == 1 && sources[0].second {
			_, t.Lookup = sources[0].value.(*ast.IndexExpr)
			t.Plain = t.Lookup
		}
	}
	return t
}

// asksForEnd reports whether an error in a variable is compared with the end of input, which tells of no close.
func (r reader) asksForEnd(err, with ast.Expr) bool {
	return isError(r.info.TypeOf(err)) && !isSelector(err) && lastName(with) == "EOF"
}

func (r reader) switchTest(s *ast.SwitchStmt) *Test {
	t := &Test{Pos: s.Pos()}
	if s.Tag != nil {
		r.mention(t, s.Tag, maxAliases)
	}
	for _, clause := range s.Body.List {
		for _, value := range clause.(*ast.CaseClause).List {
			r.mention(t, value, maxAliases)
		}
	}
	return t
}

// selectTest describes what a select receives from.
func (r reader) selectTest(s *ast.SelectStmt) *Test {
	t := &Test{Pos: s.Pos(), Selects: true}
	for _, clause := range s.Body.List {
		var source *Source
		switch communication := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			t.Polls = true
		case *ast.SendStmt:
			source = r.sink(communication.Chan)
		default:
			if channel := received(communication); channel != nil {
				r.mention(t, channel, maxAliases)
				source = r.source(channel)
			}
		}
		t.Cases = append(t.Cases, source)
	}
	return t
}

func (r reader) mention(t *Test, e ast.Node, aliases int) {
	for node := range ast.Preorder(e) {
		name, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		switch object := r.info.Uses[name].(type) {
		case *types.Func:
			t.Context = t.Context || object.FullName() == "(context.Context).Err" || object.FullName() == "(context.Context).Done"
			if isAtomic(object) {
				t.Atomic, t.Swaps = true, t.Swaps || !strings.HasPrefix(object.Name(), "Load")
			}
			if callee := r.census.declared[object.Origin()]; callee != nil && !slices.Contains(t.Calls, callee) {
				t.Calls = append(t.Calls, callee)
			}
		case *types.Var:
			if object.IsField() && !slices.Contains(t.Fields, object.Origin()) {
				t.Fields = append(t.Fields, object.Origin())
			}
			if !object.IsField() && is[*types.Chan](object.Type()) {
				t.Locals = append(t.Locals, object)
			}
			if from := lastBefore(r.sources[object], name.Pos()); from != nil && aliases > 0 {
				r.mention(t, from, aliases-1)
			}
		}
	}
}

// lastBefore returns what a variable was last given before a position, or nil.
func lastBefore(sources []source, pos token.Pos) ast.Expr {
	for _, from := range slices.Backward(sources) {
		if from.value.End() <= pos {
			return from.value
		}
	}
	return nil
}
