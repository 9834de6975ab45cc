package goengine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// fixer makes the change that one report asks for. Its methods return nil unless the result is sure to compile and be right.
type fixer struct {
	*sourceFile
	sources sources
	pkg     *types.Package
	report  *docket.Candidate
	nodes   []ast.Node // around the finding, the innermost first
}

func (s sources) fix(pkg *types.Package, report *docket.Candidate, found finding.Finding) *finding.Fix {
	at := found.Location
	file := s.file(at.File)
	physical := report.Function.Prog.Fset.PositionFor(report.Pos, false)
	// Under a line directive, the text at the finding is not the code that was analyzed.
	if file == nil || physical.Filename == at.File && physical.Line != at.Line || file.hasLineDirective() ||
		physical.Filename != at.File && !file.imports("C") {
		return nil
	}
	f := &fixer{file, s, pkg, report, file.around(file.pos(summary.Site{Line: at.Line, Column: at.Column}))}
	switch report.Fix {
	case docket.MoveDefer:
		return f.moveDefer(found.Related)
	case docket.DeferKeepAlive:
		return f.deferKeepAlive()
	case docket.Disarm:
		return f.disarm()
	case docket.ReleaseFirst:
		return f.releaseFirst()
	}
	return nil
}

// statement returns the innermost statement around the finding that stands in a list, and the nodes below it.
func (f *fixer) statement() (list []ast.Stmt, at int, below []ast.Node) {
	for i := 1; i < len(f.nodes); i++ {
		switch parent := f.nodes[i].(type) {
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		case *ast.CommClause:
			list = parent.Body
		default:
			continue
		}
		if statement, ok := f.nodes[i-1].(ast.Stmt); ok && slices.Contains(list, statement) {
			return list, slices.Index(list, statement), f.nodes[:i-1]
		}
	}
	return nil, 0, nil
}

// moveDefer swaps "x, err := f(); defer ...; if err != nil { ...; return }" into the right order.
func (f *fixer) moveDefer(causes []finding.Step) *finding.Fix {
	list, at, _ := f.statement()
	if at == 0 || at+1 >= len(list) || len(causes) == 0 {
		return nil
	}
	assignment, assigns := list[at-1].(*ast.AssignStmt)
	statement, defers := list[at].(*ast.DeferStmt)
	check, checks := list[at+1].(*ast.IfStmt)
	if !assigns || !defers || !checks || check.Init != nil || check.Else != nil || len(check.Body.List) == 0 || len(assignment.Rhs) != 1 {
		return nil
	}
	results, err := assignment.Lhs[:len(assignment.Lhs)-1], assignment.Lhs[len(assignment.Lhs)-1]
	_, returns := check.Body.List[len(check.Body.List)-1].(*ast.ReturnStmt)
	failing := causes[0].Location.Line
	if !returns || types.ExprString(check.Cond) != types.ExprString(err)+" != nil" || !cleansUpOnly(statement.Call, results) ||
		failing < f.line(assignment.Pos()) || failing > f.line(assignment.End()) {
		return nil
	}
	if !f.startsLine(statement) || !f.endsLine(statement.End()) || !f.endsLine(check.End()) {
		return nil
	}
	from, to, after := f.above(statement), f.nextLine(statement.End()), f.nextLine(check.End())
	return &finding.Fix{Message: "Move the defer below the error check", Edits: []finding.Edit{
		{Location: f.span(from, to)},
		{Location: f.span(after, after), NewText: strings.ReplaceAll(f.between(from, to), "\r\n", "\n")},
	}}
}

// cleansUpOnly reports whether a call is given nothing but one of the results, or a part of it.
func cleansUpOnly(call *ast.CallExpr, results []ast.Expr) bool {
	operand := call.Fun
	if _, isClosure := ast.Unparen(operand).(*ast.FuncLit); isClosure || len(call.Args) > 1 {
		return false
	} else if len(call.Args) == 1 {
		operand = call.Args[0]
	}
	text := types.ExprString(operand) + "."
	return slices.ContainsFunc(results, func(result ast.Expr) bool { return strings.HasPrefix(text, types.ExprString(result)+".") })
}

// deferKeepAlive starts the function that has the parameters with a deferred use of each.
func (f *fixer) deferKeepAlive() *finding.Fix {
	if len(f.report.Parameters) == 0 {
		return nil
	}
	owner := f.report.Parameters[0].Parent()
	body := f.bodyOf(owner)
	if body == nil || len(body.List) == 0 {
		return nil
	}
	var statements []string
	for _, parameter := range f.report.Parameters {
		if parameter.Name() == "_" || !parameter.Pos().IsValid() {
			return nil
		}
		statements = append(statements, "defer runtime.KeepAlive("+parameter.Name()+")")
	}
	const message = "Keep it alive until the function returns"
	if f.startsLine(body.List[0]) {
		return f.withRuntime(f.insert(message, body.List[0], statements...))
	}
	// An accessor on one line is opened up as gofmt would write it.
	first, last := body.List[0], body.List[len(body.List)-1]
	if f.line(body.Lbrace) != f.line(body.Rbrace) || len(body.List) > 1 || owner.Parent() != nil ||
		strings.TrimSpace(f.between(body.Lbrace+1, first.Pos())+f.between(last.End(), body.Rbrace)) != "" {
		return nil
	}
	return f.withRuntime(&finding.Fix{Message: message, Edits: []finding.Edit{
		{Location: f.span(body.Lbrace+1, first.Pos()), NewText: "\n\t" + strings.Join(statements, "\n\t") + "\n\t"},
		{Location: f.span(last.End(), body.Rbrace), NewText: "\n"},
	}})
}

// bodyOf returns the body of a function that lies around the finding. It is known by its line, since cgo moves columns.
func (f *fixer) bodyOf(function *ssa.Function) *ast.BlockStmt {
	if function.Syntax() == nil {
		return nil
	}
	line := function.Prog.Fset.Position(function.Syntax().Pos()).Line
	var bodies []*ast.BlockStmt
	for _, node := range f.nodes {
		if f.line(node.Pos()) != line {
			continue
		}
		switch node := node.(type) {
		case *ast.FuncDecl:
			bodies = append(bodies, node.Body)
		case *ast.FuncLit:
			bodies = append(bodies, node.Body)
		}
	}
	if len(bodies) != 1 {
		return nil
	}
	return bodies[0]
}

// disarm stops the hook of a parameter, just before the statement that releases its handle.
func (f *fixer) disarm() *finding.Fix {
	parameter := f.report.Parameters[0]
	name, body := parameter.Name(), f.bodyOf(parameter.Parent())
	list, at, below := f.statement()
	if list == nil || body == nil || !f.startsLine(list[at]) || !alwaysReaches(list[at], below) ||
		f.lookUp(name) != parameter.Object() || mayAssign(body, name) {
		return nil
	}
	if f.report.Stopper != "" {
		statement := name + "." + f.report.Stopper + ".Stop()"
		return f.insert("Add `"+statement+"`", list[at], statement)
	}
	if f.lookUp("nil") != types.Universe.Lookup("nil") {
		return nil
	}
	statement := "runtime.SetFinalizer(" + name + ", nil)"
	return f.withRuntime(f.insert("Add `"+statement+"`", list[at], statement))
}

// alwaysReaches reports whether running a statement is sure to evaluate the nodes below it, once.
func alwaysReaches(statement ast.Stmt, below []ast.Node) bool {
	var first ast.Stmt
	switch statement := statement.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.ReturnStmt, *ast.DeferStmt, *ast.DeclStmt:
	case *ast.IfStmt:
		if first = statement.Init; len(below) == 0 {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(below, func(node ast.Node) bool {
		inner, isStatement := node.(ast.Stmt)
		binary, isBinary := node.(*ast.BinaryExpr)
		return isStatement && inner != first || isBinary && (binary.Op == token.LAND || binary.Op == token.LOR)
	})
}

// mayAssign reports whether a body assigns to something of that name, or takes its address.
func mayAssign(body *ast.BlockStmt, name string) bool {
	for node := range ast.Preorder(body) {
		var targets []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = node.Lhs
		case *ast.RangeStmt:
			targets = []ast.Expr{node.Key, node.Value}
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				targets = []ast.Expr{node.X}
			}
		}
		for _, target := range targets {
			if variable, ok := ast.Unparen(target).(*ast.Ident); ok && variable.Name == name {
				return true
			}
		}
	}
	return false
}

// lookUp returns what a name means at the finding.
func (f *fixer) lookUp(name string) types.Object {
	scope := f.pkg.Scope().Innermost(f.report.Pos)
	if scope == nil {
		return nil
	}
	_, object := scope.LookupParent(name, f.report.Pos)
	return object
}

// insert puts statements above one that starts its line, and above the comment that belongs to it.
func (f *fixer) insert(message string, before ast.Stmt, statements ...string) *finding.Fix {
	indent := f.indent(before)
	if _, labelled := before.(*ast.LabeledStmt); labelled {
		indent += "\t"
	}
	at := f.above(before)
	text := indent + strings.Join(statements, "\n"+indent) + "\n"
	return &finding.Fix{Message: message, Edits: []finding.Edit{{Location: f.span(at, at), NewText: text}}}
}

// withRuntime returns a fix with the import of runtime, or nil if that name cannot mean the standard package.
func (f *fixer) withRuntime(fix *finding.Fix) *finding.Fix {
	if object := f.lookUp("runtime"); object != nil {
		if imported, ok := object.(*types.PkgName); !ok || imported.Imported().Path() != "runtime" {
			return nil
		}
		return fix
	}
	at, text := f.placeForImport("runtime")
	if !at.IsValid() || f.imports("runtime") || f.pkg.Path() == "runtime" || f.sources.declares(f.sourceFile, "runtime") {
		return nil
	}
	fix.Edits = slices.Insert(fix.Edits, 0, finding.Edit{Location: f.span(at, at), NewText: text})
	return fix
}
