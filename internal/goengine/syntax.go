package goengine

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func (f *sourceFile) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

func (f *sourceFile) between(from, to token.Pos) string {
	return string(f.text[f.lines.Offset(from):f.lines.Offset(to)])
}

func (f *sourceFile) indent(node ast.Node) string {
	return f.between(f.lines.LineStart(f.line(node.Pos())), node.Pos())
}

func (f *sourceFile) startsLine(node ast.Node) bool { return strings.TrimSpace(f.indent(node)) == "" }

// endsLine reports whether nothing but a line comment comes between pos and a next line.
func (f *sourceFile) endsLine(pos token.Pos) bool {
	rest := strings.TrimSpace(f.between(pos, f.lineEnd(f.line(pos))))
	return f.line(pos) < f.lines.LineCount() && (rest == "" || strings.HasPrefix(rest, "//"))
}

func (f *sourceFile) nextLine(pos token.Pos) token.Pos { return f.lines.LineStart(f.line(pos) + 1) }

// above returns the start of the line of a node, or of the comments that stand directly over it.
func (f *sourceFile) above(node ast.Node) token.Pos {
	line := f.line(node.Pos())
	for _, group := range slices.Backward(f.syntax.Comments) {
		for _, comment := range slices.Backward(group.List) {
			if f.line(comment.End()) == line-1 && f.startsLine(comment) && f.endsLine(comment.End()) {
				line = f.line(comment.Pos())
			}
		}
	}
	return f.lines.LineStart(line)
}

func (f *sourceFile) hasLineDirective() bool {
	return slices.ContainsFunc(f.syntax.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(comment *ast.Comment) bool {
			return f.lines.Position(comment.End()+1) != f.lines.PositionFor(comment.End()+1, false)
		})
	})
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return path
}

func (f *sourceFile) imports(path string) bool {
	return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path })
}

// placeForImport returns the start of a line, if there is one, and the text that imports a standard package there.
func (f *sourceFile) placeForImport(path string) (at token.Pos, text string) {
	line := strconv.Quote(path) + "\n"
	if end := f.syntax.Name.End(); f.endsLine(end) {
		at, text = f.nextLine(end), "\nimport "+line
	}
	for _, declaration := range f.syntax.Decls {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.IMPORT || !group.Lparen.IsValid() {
			continue
		}
		for _, spec := range group.Specs {
			switch other := importPath(spec.(*ast.ImportSpec)); {
			case other == "C" || strings.Contains(other, ".") || !f.startsLine(spec):
			case other > path:
				return f.above(spec), f.indent(spec) + line
			case f.endsLine(spec.End()):
				at, text = f.nextLine(spec.End()), f.indent(spec)+line
			}
		}
	}
	return at, text
}

// declares reports whether the package of a file may declare a name, in its tests or under any build constraint.
func (s sources) declares(file *sourceFile, name string) bool {
	dir := filepath.Dir(file.lines.Name())
	entries, err := os.ReadDir(dir)
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasSuffix(entry.Name(), ".go") || !entry.Type().IsRegular() {
			return false
		}
		other := s.file(filepath.Join(dir, entry.Name()))
		return other != nil && other.syntax.Name.Name == file.syntax.Name.Name &&
			slices.ContainsFunc(other.syntax.Decls, func(declaration ast.Decl) bool { return slices.Contains(declaredBy(declaration), name) })
	})
}

func declaredBy(declaration ast.Decl) (names []string) {
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		if declaration.Recv == nil {
			names = append(names, declaration.Name.Name)
		}
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}
