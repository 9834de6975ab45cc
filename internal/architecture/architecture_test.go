// Package architecture holds the code to what docs/architecture.md says of it.
package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module      = `"github.com/teardownlint/teardown/`
	mostMethods = 80
	// grammar is no part of a core, and has a method for each production of C.
	grammar = "cpattern/internal/parse.rewriter"
)

var checkout = os.DirFS("../..")

// sources returns the syntax of each folder's files, tests aside.
func sources(t *testing.T) map[string][]*ast.File {
	t.Helper()
	byFolder := map[string][]*ast.File{}
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata", entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(checkout, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		byFolder[path.Dir(name)] = append(byFolder[path.Dir(name)], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return byFolder
}

// ban is a row of a table: folders, and those that they must never import.
type ban struct{ folders, forbidden []string }

func bans(t *testing.T) (all []ban) {
	t.Helper()
	page, err := fs.ReadFile(checkout, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	parent, inTable := "", false
	names := func(cell string) (folders []string) {
		for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
			folders = append(folders, path.Join(parent, match[1]))
		}
		return folders
	}
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, "|")
		if inTable = strings.Contains(line, "| Must never import |") || inTable && len(cells) > 1; inTable && names(cells[1]) != nil {
			all = append(all, ban{names(cells[1]), names(cells[3])})
		} else if strings.HasPrefix(line, "Under `") {
			parent = strings.Trim(line[len("Under "):], "`:\r\n")
		}
	}
	return all
}

func isIn(folder string, tops []string) bool {
	return slices.ContainsFunc(tops, func(top string) bool { return folder == top || strings.HasPrefix(folder, top+"/") })
}

// chainTo returns the imports that lead from a folder to a forbidden one, or nil.
func chainTo(code map[string][]*ast.File, folder string, forbidden []string, seen map[string]bool) []string {
	if isIn(folder, forbidden) {
		return []string{folder}
	}
	if seen[folder] {
		return nil
	}
	seen[folder] = true
	for _, file := range code[folder] {
		for _, spec := range file.Imports {
			if imported, isOurs := strings.CutPrefix(spec.Path.Value, module); isOurs {
				if chain := chainTo(code, strings.TrimSuffix(imported, `"`), forbidden, seen); chain != nil {
					return append([]string{folder}, chain...)
				}
			}
		}
	}
	return nil
}

func TestNoPackageKnowsWhatItMustNot(t *testing.T) {
	code, rows := sources(t), bans(t)
	for _, row := range rows {
		for _, folder := range slices.Concat(row.folders, row.forbidden) {
			if _, err := fs.Stat(checkout, folder); err != nil {
				t.Errorf("the manual names a folder that is not there: %v", err)
			}
		}
	}
	for folder := range code {
		if !isIn(folder, []string{"cmd"}) && !slices.ContainsFunc(rows, func(row ban) bool { return isIn(folder, row.folders) }) {
			t.Errorf("the manual does not place %s", folder)
		}
		for _, row := range rows {
			if chain := chainTo(code, folder, row.forbidden, map[string]bool{}); isIn(folder, row.folders) && chain != nil {
				t.Errorf("forbidden: %s", strings.Join(chain, " imports "))
			}
		}
	}
}

func TestNoTypeDoesEverything(t *testing.T) {
	methods := map[string]int{}
	for folder, files := range sources(t) {
		for _, file := range files {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil {
					methods[folder+"."+strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*")]++
				}
			}
		}
	}
	for name, count := range methods {
		if count > mostMethods && name != grammar {
			t.Errorf("%s has %d methods", name, count)
		}
	}
}
