package lsp

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"unicode"

	"go.lsp.dev/protocol"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/output/render"
)

// Hover says what is believed of the function under the cursor.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	path, _ := pathOf(params.TextDocument.URI)
	documents := s.openDocuments()
	text := documents[path].text
	name, start := calledName(text, offsetOf(&source.File{Text: text}, params.Position))
	if name == "" {
		return nil, nil
	}
	a := s.analysisOf(path)
	if _, err := a.current(ctx); err != nil { // or both would fill the cache
		return nil, err
	}
	options := a.options()
	projects, err := a.resolve([]string{path}, overlayOf(documents))
	if err != nil {
		return nil, nil // the analysis has shown it
	}
	if a.isGo {
		name, options.C = strings.CutPrefix(qualified(text, start, name), "C.")
		options.Go = options.Go && !options.C
	}
	explanations, err := check.Explain(ctx, projects, options, name)
	if errors.Is(err, check.ErrNoFunction) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var lines []string
	for _, explanation := range explanations {
		lines = append(lines, render.Printable(explanation.Heading()+":"))
		for _, sentence := range explanation.Sentences {
			lines = append(lines, "- "+render.Printable(sentence))
		}
		lines = append(lines, "")
	}
	// Plain text, so that nothing in the code can become a link or an image.
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.TrimSpace(strings.Join(lines, "\n"))}}, nil
}

// calledName returns the identifier at an offset and where it starts, if a parenthesis follows it.
func calledName(text []byte, offset int) (name string, start int) {
	isWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	start = len(bytes.TrimRightFunc(text[:offset], isWord))
	rest := bytes.TrimLeftFunc(text[offset:], isWord)
	if !bytes.HasPrefix(bytes.TrimSpace(rest), []byte("(")) {
		return "", 0
	}
	return string(text[start : len(text)-len(rest)]), start
}

// qualified adds to a Go name the receiver's type or the package, as far as the file's syntax tells them.
func qualified(text []byte, offset int, name string) string {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "", text, 0) // half-typed code gives what it can
	if file == nil || file.Name == nil {
		return name
	}
	isHere := func(id *ast.Ident) bool { return fset.Position(id.Pos()).Offset == offset }
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if isHere(node.Name) && node.Recv.NumFields() == 1 {
				receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), "[")
				name = file.Name.Name + "." + receiver + "." + name
			}
		case *ast.SelectorExpr:
			if owner, isName := node.X.(*ast.Ident); isName && isHere(node.Sel) && importsAs(file, owner.Name) {
				name = owner.Name + "." + name
			}
		}
		return true
	})
	return name
}

func importsAs(file *ast.File, name string) bool {
	for _, spec := range file.Imports {
		if spec.Name == nil && (spec.Path.Value == `"`+name+`"` || strings.HasSuffix(spec.Path.Value, "/"+name+`"`)) {
			return true
		}
	}
	return false
}
