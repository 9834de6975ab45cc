package expand

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// These stand in for absent headers whose macros have names too common to be defined in every file.
//
//go:embed standins/*.txt
var standInFiles embed.FS

// standIns are their macros, by the name of the header.
var standIns = func() map[string][]*index.Macro {
	headers := map[string][]*index.Macro{}
	files, _ := fs.Glob(standInFiles, "standins/*")
	for _, file := range files {
		text, _ := standInFiles.ReadFile(file)
		headers[strings.TrimSuffix(path.Base(file), ".txt")] = macrosIn(text)
	}
	return headers
}()

// macrosIn reads a built-in header, which has nothing but definitions.
func macrosIn(header []byte) []*index.Macro {
	var macros []*index.Macro
	tokens, _ := new(lex.Lexer).Append(nil, header)
	for _, d := range index.NewFile("", tokens).Directives {
		macros = append(macros, d.Macro)
	}
	return macros
}

func standInsFor(include *index.Directive) []*index.Macro {
	name, _ := headerName(include.Args)
	return standIns[name]
}
