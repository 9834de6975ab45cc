package goengine

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/shape"
)

// takeCensus reads the files that are no test code.
func takeCensus(in Input) *census.Census {
	isTest := testCode(in)
	files := slices.DeleteFunc(slices.Clone(in.Files), func(file *ast.File) bool { return isTest(file.Pos()) })
	return census.Take(files, in.Info)
}

// comment returns the comment on the function, type or interface method at pos. Not every host parses comments, so it reads the file.
func (s sources) comment(program *shape.Package, pos token.Pos) string {
	site := program.Site(pos)
	file := s.file(site.File)
	if file == nil {
		return ""
	}
	for _, node := range file.around(file.pos(site)) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return node.Doc.Text()
		case *ast.GenDecl:
			return node.Doc.Text()
		case *ast.Field:
			return node.Doc.Text()
		}
	}
	return ""
}
