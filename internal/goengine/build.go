package goengine

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// failure is a function for which SSA could not be built.
type failure struct {
	pos          token.Pos
	name, reason string
}

// build returns the chosen code in SSA form. If the builder panics, it leaves out the functions that make it do so.
func build(in Input, chosen choice) (*ssa.Package, []*ssa.Function, []failure) {
	pkg, err := tryBuild(in, chosen)
	var failures []failure
	if err != nil {
		var sound choice
		for _, function := range chosen.declarations {
			if _, err := tryBuild(in, choice{declarations: []*ast.FuncDecl{function}}); err != nil {
				failures = append(failures, failure{function.Name.Pos(), function.Name.Name, err.Error()})
			} else {
				sound.declarations = append(sound.declarations, function)
			}
		}
		for _, initializer := range chosen.initializers {
			if _, err := tryBuild(in, choice{initializers: []*types.Initializer{initializer}}); err != nil {
				failures = append(failures, failure{initializer.Lhs[0].Pos(), initializer.Lhs[0].Name(), err.Error()})
			} else {
				sound.initializers = append(sound.initializers, initializer)
			}
		}
		chosen = sound
		pkg, _ = tryBuild(in, chosen)
	}
	var functions []*ssa.Function
	for _, declaration := range chosen.declarations {
		if object, ok := in.Info.Defs[declaration.Name].(*types.Func); ok {
			if function := pkg.Prog.FuncValue(object); function != nil && function.Blocks != nil {
				functions = append(functions, function)
			}
		}
	}
	return pkg, append(functions, pkg.Func("init").AnonFuncs...), failures
}

// tryBuild shows the builder copies of the files in which only the chosen functions have bodies.
func tryBuild(in Input, chosen choice) (pkg *ssa.Package, err error) {
	wanted := map[ast.Decl]bool{}
	for _, function := range chosen.declarations {
		wanted[function] = true
	}
	files := make([]*ast.File, len(in.Files))
	for i, file := range in.Files {
		files[i] = new(*file)
		files[i].Decls = slices.Clone(file.Decls)
		for j, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && !wanted[function] {
				bare := *function
				bare.Body = nil
				files[i].Decls[j] = &bare
			}
		}
	}
	info := *in.Info
	info.InitOrder = chosen.initializers
	info.FileVersions = map[*ast.File]string{}
	for i, file := range in.Files {
		info.FileVersions[files[i]] = in.Info.FileVersions[file]
	}
	program := ssa.NewProgram(in.Fset, ssa.BareInits)
	for _, imported := range in.Pkg.Imports() {
		program.CreatePackage(imported, nil, nil, true)
	}
	pkg = program.CreatePackage(in.Pkg, files, &info, false)
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("internal error: %v", failure)
		}
	}()
	pkg.Build()
	return pkg, nil
}
