// Package goengine analyzes one type-checked Go package for all six rules.
// The command and the go/analysis passes both call it, so they agree.
//
// It chooses the functions that matter, builds their SSA form, and hands the walker (package flow)
// its library and its checks. Then it turns the rulings into findings and fixes.
package goengine

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/checks"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/fallible"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/library"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// Settings is all that a user can change about the analysis. It belongs in every cache key.
type Settings struct {
	Models  []model.GoFunction
	CModels []model.CFunction // for the calls that go through cgo
	CBodies []model.CBody     // of the package's own C, which only the command reads
	Preview []string          // the preview rules that are on
	Doubts  doubt.Switches
}

// Input is a package and what is known of the packages below it.
type Input struct {
	Fset  *token.FileSet
	Files []*ast.File
	Pkg   *types.Package
	Info  *types.Info
	Settings
	// ReadFile, if not nil, gives the text of a file in place of the disk.
	ReadFile func(name string) ([]byte, error)
	// Facts returns the facts of another package, or nil.
	Facts func(path string) *summary.Package
	// Base holds the facts of the package without its tests. If set, only test files are analyzed.
	Base *summary.Package
	// FactsOnly says that nobody will read the findings.
	FactsOnly bool

	bounds state.Bounds // if not the default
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

// Analyze analyzes the package. Its tests come second, so that they change nothing that is concluded about the rest.
func Analyze(in Input) Output {
	in.Settings = in.expandedFor(in.Pkg)
	out := Output{Facts: summary.NewPackage()}
	if in.Base != nil {
		maps.Copy(out.Facts.Functions, in.Base.Functions)
		maps.Copy(out.Facts.Owners, in.Base.Owners)
		maps.Copy(out.Facts.Origins, in.Base.Origins)
	} else {
		in.origins(false, out.Facts).Publish()
	}
	out.Positions = map[summary.Site]token.Pos{}
	for _, tests := range [...]bool{false, true} {
		if tests || in.Base == nil {
			analyzePart(in, tests, &out)
		}
		if !tests && in.Base == nil {
			analyzeHoldings(in, &out)
		}
	}
	return out
}

func isTestFile(fset *token.FileSet, pos token.Pos) bool {
	file := fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

// filesOf returns the test files, or the others.
func (in Input) filesOf(tests bool) []*ast.File {
	return slices.DeleteFunc(slices.Clone(in.Files), func(file *ast.File) bool { return isTestFile(in.Fset, file.Pos()) != tests })
}

func (in Input) origins(tests bool, own *summary.Package) *fallible.Origins {
	return fallible.New(in.Pkg, in.filesOf(tests), in.Info, own.Origins, in.Facts)
}

func analyzePart(in Input, tests bool, out *Output) {
	chosen := choose(in, tests, out.Facts)
	out.Functions += chosen.total
	if len(chosen.declarations)+len(chosen.initializers) == 0 {
		return
	}
	pkg, functions, failures := build(in, chosen)
	program := shape.NewPackage(pkg, functions, testCode(in))
	sources := in.sources()
	program.Doc = func(pos token.Pos) string { return sources.comment(program, pos) }
	program.OriginAt = in.origins(tests, out.Facts).At
	if !tests && !in.FactsOnly {
		program.TakeCensus = func() *census.Census { return takeCensus(in) }
	}
	rulings, problems := flow.Analyze(flow.Config{
		Shape:   program,
		Catalog: catalog.New(in.Pkg, out.Facts, in.Facts),
		Library: library.New(program, in.Models, in.CModels).WithBodies(in.CBodies),
		Checks:  checks.All(),
		Doubts:  in.Doubts,
		Bounds:  cmp.Or(in.bounds, state.DefaultBounds),
	})
	if !in.FactsOnly {
		out.add(sources, program, rulings, problems, failures)
	}
}

func (in Input) sources() sources {
	if in.ReadFile == nil {
		in.ReadFile = os.ReadFile
	}
	return sources{read: in.ReadFile, files: map[string]*sourceFile{}}
}

// add turns what the walker has found into findings and skips.
func (out *Output) add(sources sources, program *shape.Package, rulings []docket.Ruling, problems []flow.Problem, failures []failure) {
	out.Findings = append(out.Findings, sources.findings(program, rulings)...)
	for _, problem := range problems {
		skip := finding.Skip{Kind: finding.SkippedFunction, Name: functionName(problem.Function), Reason: problem.Reason}
		if problem.Partial {
			skip.Kind = finding.PartialFunction
		}
		skip.Location = point(program.Site(problem.Function.Pos()))
		if !slices.Contains(out.Skips, skip) {
			out.Skips = append(out.Skips, skip)
		}
	}
	for _, failure := range failures {
		out.Skips = append(out.Skips, finding.Skip{
			Kind: finding.SkippedFunction, Location: point(program.Site(failure.pos)), Name: failure.name, Reason: failure.reason,
		})
	}
	maps.Copy(out.Positions, program.Positions)
}

// testCode returns a test of whether a position is in a test, or in a file that imports a testing package.
func testCode(in Input) func(token.Pos) bool {
	tests := map[*token.File]bool{}
	for _, file := range in.Files {
		tests[in.Fset.File(file.Pos())] = isTestFile(in.Fset, file.Pos()) || slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return names.IsGoTestImport(importPath(spec))
		})
	}
	return func(pos token.Pos) bool { return tests[in.Fset.File(pos)] }
}
