//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// editor adds a statement to the first function of one file.
type editor struct {
	root string
	file sourceFile
	text []byte
	// body is the offset just inside the function's opening brace.
	body      int
	statement string
}

var (
	cBody  = regexp.MustCompile(`(?m)\)\r?\n\{\r?\n|^\w.*\) ?\{\r?\n`)
	goBody = regexp.MustCompile(`(?m)^func .* \{\r?\n`)
)

// newEditor takes the named file, or else the one of median size among those that have a function.
// Only a regular file of the tree is ever taken, so an edit cannot follow a link out of the copy.
func newEditor(t tree, lang, named string) (*editor, error) {
	var editors []*editor
	for _, file := range t.files {
		if named != "" && file.path != filepath.Clean(named) || named == "" && !isOrdinarySource(t.root, file.path) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(t.root, file.path))
		if err != nil {
			return nil, err
		}
		body, statement := cBody, "\tvolatile long edited%[1]d = %[1]d;\n"
		if lang == "go" {
			body, statement = goBody, "\tprintln(int64(%d))\n"
		}
		if match := body.FindIndex(text); match != nil {
			editors = append(editors, &editor{t.root, file, text, match[1], statement})
		}
	}
	if len(editors) == 0 {
		return nil, errors.New("found no function to edit; --edit must name a source file that defines one")
	}
	slices.SortStableFunc(editors, func(a, b *editor) int { return cmp.Compare(a.file.lines, b.file.lines) })
	return editors[len(editors)/2], nil
}

func isOrdinarySource(root, path string) bool {
	if slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return part == "vendor" || part == "third_party" || part == "testdata"
	}) {
		return false
	}
	if filepath.Ext(path) != ".go" {
		return filepath.Ext(path) == ".c"
	}
	built, _ := build.Default.MatchFile(filepath.Join(root, filepath.Dir(path)), filepath.Base(path))
	return built && !strings.HasSuffix(path, "_test.go")
}

// edit writes a version of the file that no cache has seen.
func (e *editor) edit() error {
	statement := fmt.Appendf(nil, e.statement, time.Now().UnixNano())
	return os.WriteFile(filepath.Join(e.root, e.file.path), slices.Concat(e.text[:e.body], statement, e.text[e.body:]), 0o644)
}
