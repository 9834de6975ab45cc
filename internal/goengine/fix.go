package goengine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/flow"
)

// fix returns the change that a report asks for at pos, or nil if the syntax leaves a doubt.
func (f *sourceFile) fix(report *flow.Report, pos token.Pos) *finding.Fix {
	nodes := f.around(pos)
	switch report.Fix {
	case flow.MoveDefer:
		return f.moveDefer(nodes)
	case flow.DeferKeepAlive:
		return f.deferKeepAlive(nodes, report.Keep)
	case flow.InsertBefore:
		list, at := statementIn(nodes, func(ast.Stmt) bool { return true })
		if list == nil || !f.startsLine(list[at]) {
			return nil
		}
		return f.insert("Add `"+report.Statement+"`", list[at], report.Statement)
	}
	return nil
}

// statementIn returns the innermost statement among nodes that is wanted and stands in a block.
func statementIn(nodes []ast.Node, wanted func(ast.Stmt) bool) (list []ast.Stmt, at int) {
	for i := 1; i < len(nodes); i++ {
		switch parent := nodes[i].(type) {
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		default:
			continue
		}
		if statement, ok := nodes[i-1].(ast.Stmt); ok && wanted(statement) && slices.Contains(list, statement) {
			return list, slices.Index(list, statement)
		}
	}
	return nil, 0
}

func (f *sourceFile) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

func (f *sourceFile) between(from, to token.Pos) string {
	return string(f.text[f.lines.Offset(from):f.lines.Offset(to)])
}

func (f *sourceFile) indent(node ast.Node) string {
	return f.between(f.lines.LineStart(f.line(node.Pos())), node.Pos())
}

func (f *sourceFile) startsLine(node ast.Node) bool { return strings.TrimSpace(f.indent(node)) == "" }

// moveDefer swaps "x, err := f(); defer ...; if err != nil { ...; return }" into the right order.
func (f *sourceFile) moveDefer(nodes []ast.Node) *finding.Fix {
	list, at := statementIn(nodes, func(statement ast.Stmt) bool { _, ok := statement.(*ast.DeferStmt); return ok })
	if at == 0 || at+1 >= len(list) {
		return nil
	}
	assignment, assigns := list[at-1].(*ast.AssignStmt)
	check, checks := list[at+1].(*ast.IfStmt)
	if !assigns || !checks || check.Init != nil || check.Else != nil || len(check.Body.List) == 0 {
		return nil
	}
	_, returns := check.Body.List[len(check.Body.List)-1].(*ast.ReturnStmt)
	if !returns || types.ExprString(check.Cond) != types.ExprString(assignment.Lhs[len(assignment.Lhs)-1])+" != nil" {
		return nil
	}
	statement := list[at]
	if !f.startsLine(statement) || !f.startsLine(check) || f.line(check.End()) >= f.lines.LineCount() ||
		at+2 < len(list) && !f.startsLine(list[at+2]) {
		return nil
	}
	if _, isClosure := statement.(*ast.DeferStmt).Call.Fun.(*ast.FuncLit); isClosure {
		return nil // it may clean up other things as well
	}
	from, to := f.lines.LineStart(f.line(statement.Pos())), f.lines.LineStart(f.line(statement.End())+1)
	after := f.lines.LineStart(f.line(check.End()) + 1)
	return &finding.Fix{Message: "Move the defer below the error check", Edits: []finding.Edit{
		{Location: f.span(from, to)},
		{Location: f.span(after, after), NewText: strings.ReplaceAll(f.between(from, to), "\r\n", "\n")},
	}}
}

func (f *sourceFile) deferKeepAlive(nodes []ast.Node, names []string) *finding.Fix {
	at := slices.IndexFunc(nodes, func(node ast.Node) bool {
		_, isLiteral := node.(*ast.FuncLit)
		_, isDeclaration := node.(*ast.FuncDecl)
		return isLiteral || isDeclaration
	})
	if at < 1 || len(names) == 0 {
		return nil
	}
	body, ok := nodes[at-1].(*ast.BlockStmt)
	if !ok || len(body.List) == 0 || !f.startsLine(body.List[0]) {
		return nil
	}
	var statements []string
	for _, name := range names {
		statements = append(statements, "defer runtime.KeepAlive("+name+")")
	}
	return f.insert("Keep it alive until the function returns", body.List[0], statements...)
}

// insert puts statements before one that starts its line, and imports runtime if they need it.
func (f *sourceFile) insert(message string, before ast.Stmt, statements ...string) *finding.Fix {
	fix := &finding.Fix{Message: message}
	if strings.Contains(statements[0], "runtime.") {
		edits, ok := f.importRuntime()
		if !ok {
			return nil
		}
		fix.Edits = edits
	}
	separator := "\n" + f.indent(before)
	fix.Edits = append(fix.Edits, finding.Edit{Location: f.span(before.Pos(), before.Pos()), NewText: strings.Join(statements, separator) + separator})
	return fix
}

// importRuntime returns the edits that make "runtime" name the standard package, if it can.
func (f *sourceFile) importRuntime() (edits []finding.Edit, ok bool) {
	taken := false
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			_, qualified := node.X.(*ast.Ident)
			return !qualified
		case *ast.Ident:
			taken = taken || node.Name == "runtime"
		case *ast.ImportSpec:
			taken = taken || node.Name == nil && strings.HasSuffix(node.Path.Value, `/runtime"`)
		}
		return true
	})
	if taken {
		return nil, false
	}
	for _, spec := range f.syntax.Imports {
		if spec.Path.Value == `"runtime"` {
			return nil, spec.Name == nil
		}
	}
	at, text := f.lineEnd(f.line(f.syntax.Name.End())), "\n\nimport \"runtime\""
	for _, declaration := range f.syntax.Decls {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.IMPORT || !group.Lparen.IsValid() {
			continue
		}
		for _, spec := range group.Specs {
			if path := spec.(*ast.ImportSpec).Path.Value; path != `"C"` && !strings.Contains(path, ".") && f.startsLine(spec) {
				if path > `"runtime"` {
					return []finding.Edit{{Location: f.span(spec.Pos(), spec.Pos()), NewText: "\"runtime\"\n" + f.indent(spec)}}, true
				}
				at, text = f.lineEnd(f.line(spec.End())), "\n"+f.indent(spec)+`"runtime"`
			}
		}
	}
	if f.text[f.lines.Offset(at)-1] == '\r' {
		at--
	}
	return []finding.Edit{{Location: f.span(at, at), NewText: text}}, true
}
