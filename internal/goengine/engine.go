// Package goengine analyzes one type-checked Go package for all six rules.
// The command and the go/analysis passes both call it, so they agree.
package goengine

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Input is a package and what is known of the packages below it.
type Input struct {
	Fset   *token.FileSet
	Files  []*ast.File
	Pkg    *types.Package
	Info   *types.Info
	Models []model.GoFunction
	// Facts returns the facts of another package, or nil.
	Facts func(path string) *summary.Package
	// Base holds the facts of the package without its tests. If set, only test files are analyzed.
	Base *summary.Package
	// FactsOnly says that nobody will read the findings.
	FactsOnly bool
}

// Output is the result for one package.
type Output struct {
	Facts     *summary.Package
	Findings  []finding.Finding
	Skips     []finding.Skip
	Functions int
	// Positions maps the places that the findings name back into Fset, which line directives make hard to do later.
	Positions map[summary.Site]token.Pos
}

// Analyze analyzes the package.
func Analyze(in Input) Output {
	return Output{Facts: &summary.Package{}}
}
