package godriver

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/teardownlint/teardown/internal/goengine"
)

// check type-checks and analyzes a unit. One with errors still yields what types it has, for its importers.
func check(u *unit, files *fileSet, settings goengine.Settings) (r result) {
	r.Problem = u.problem
	if len(u.files) == 0 {
		return r
	}
	defer func() {
		if failure := recover(); failure != nil {
			r.Problem = fmt.Sprintf("internal error: %v", failure)
		}
	}()
	note := func(err error) {
		// What was cut from the base leaves imports unused, and such errors do not spoil the types.
		var typeError types.Error
		if r.Problem == "" && (!errors.As(err, &typeError) || !isHarmless(typeError, u)) {
			r.Problem = condense(strings.ReplaceAll(err.Error(), u.dir+string(filepath.Separator), ""))
		}
	}
	input := goengine.Input{Fset: token.NewFileSet(), Settings: settings, ReadFile: files.readFile, FactsOnly: !u.target}
	input.Files = parse(input.Fset, u, files, note)
	analyze := u.needsBodies() && r.Problem == ""
	if analyze {
		input.Info = newInfo()
	}
	config := types.Config{
		Importer: newImporter(u), Error: note, Sizes: types.SizesFor("gc", u.arch), GoVersion: u.goVersion,
		IgnoreFuncBodies: !analyze, FakeImportC: u.cgo || u.base != nil && u.base.cgo,
	}
	input.Pkg, _ = config.Check(u.path, input.Fset, input.Files, input.Info) // errors went to note
	if r.Problem == "" {
		r.Modelled = matchModels(input.Pkg, settings.Models)
	}
	if u.imported {
		var export bytes.Buffer
		if err := gcexportdata.Write(&export, nil, input.Pkg); err != nil {
			note(err)
		} else {
			r.export = export.Bytes()
		}
	}
	if !u.needsBodies() {
		r.Problem = "" // of no concern unless an importer fails
	}
	if !analyze || r.Problem != "" {
		return r
	}
	input.Facts = u.factsBelow()
	if u.base != nil {
		input.Base = u.base.facts()
	}
	output := goengine.Analyze(input)
	r.facts, r.Findings, r.Skips, r.Functions = output.Facts.Encode(), output.Findings, output.Skips, output.Functions
	return r
}

func isHarmless(err types.Error, u *unit) bool {
	if !err.Soft {
		return false
	}
	return strings.Contains(err.Msg, "not used") ||
		u.base != nil && !strings.HasSuffix(err.Fset.Position(err.Pos).Filename, "_test.go")
}

// parse returns the syntax of a unit. Tests are checked with the declarations of their package, but not its bodies.
func parse(fset *token.FileSet, u *unit, files *fileSet, note func(error)) []*ast.File {
	var parsed []*ast.File
	add := func(name string) *ast.File {
		file, err := parser.ParseFile(fset, name, files.text[name], parser.SkipObjectResolution)
		if err != nil {
			note(err)
		}
		parsed = append(parsed, file)
		return file
	}
	if u.base != nil {
		if u.base.result.Problem != "" {
			note(errors.New(u.base.result.Problem))
		}
		for _, name := range u.base.files {
			for _, declaration := range add(name).Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
	}
	for _, name := range u.files {
		add(name)
	}
	return parsed
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}
