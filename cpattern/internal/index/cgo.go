package index

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
)

// cgoPreamble returns the C in the comments before `import "C"`, with blanks for all the Go,
// so that offsets hold. It returns nil for a file that has none.
func cgoPreamble(text []byte) []byte {
	if !bytes.Contains(text, []byte(`"C"`)) {
		return nil
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", text, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil // the Go engine reports it
	}
	var preamble []byte
	for _, comment := range preambleComments(file) {
		start := positions.File(comment.Slash).Offset(comment.Slash) + len("//")
		// The comment's own text will not do, because the parser drops its carriage returns.
		closer := "\n"
		if text[start-1] == '*' {
			closer = "*/"
		}
		code, _, _ := bytes.Cut(text[start:], []byte(closer))
		preamble = append(preamble, bytes.Repeat([]byte{' '}, start-len(preamble))...)
		preamble = append(append(preamble, code...), '\n')
	}
	return preamble
}

func preambleComments(file *ast.File) []*ast.Comment {
	var comments []*ast.Comment
	for _, decl := range file.Decls {
		imports, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range imports.Specs {
			imported, ok := spec.(*ast.ImportSpec)
			if !ok || imported.Path.Value != `"C"` {
				continue
			}
			doc := imported.Doc
			if doc == nil && len(imports.Specs) == 1 {
				doc = imports.Doc
			}
			if doc != nil {
				comments = append(comments, doc.List...)
			}
		}
	}
	return comments
}
