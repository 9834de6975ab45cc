package goengine

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/checks"
	"github.com/teardownlint/teardown/internal/goengine/custody"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/library"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// holdingStates is how many times as many states may enter a block when holdings keep paths apart.
const holdingStates = 4

// analyzeHoldings walks the functions that acquire or lock something, for the rules that ask what a return leaves behind.
// It adds only duties to the facts, so the other rules find the same with and without it.
func analyzeHoldings(in Input, out *Output) {
	scope := &custody.Scope{
		Resources: slices.Contains(in.Preview, rules.Leak), Locks: slices.Contains(in.Preview, rules.HeldLock),
		Acquires: acquirers(in.Models), Types: new(custody.Types),
	}
	if !scope.Resources && !scope.Locks {
		return
	}
	files := in.filesOf(false)
	chosen := scope.Choose(custody.Source{Files: files, Info: in.Info, Facts: in.Facts, Pkg: in.Pkg, FactsOnly: in.FactsOnly})
	if len(chosen) == 0 {
		return
	}
	pkg, functions, failures := build(in, choice{declarations: chosen})
	program := shape.NewPackage(pkg, functions, testCode(in))
	program.ReadFields(files, in.Info)
	sources := in.sources()
	program.Doc = func(pos token.Pos) string { return sources.comment(program, pos) }
	program.OriginAt = in.origins(false, out.Facts).At
	scratch := summary.NewPackage()
	maps.Copy(scratch.Functions, out.Facts.Functions)
	bounds := state.DefaultBounds
	bounds.States *= holdingStates
	rulings, problems := flow.Analyze(flow.Config{
		Shape:     program,
		Catalog:   catalog.New(in.Pkg, scratch, in.Facts),
		Library:   library.New(program, in.Models, in.CModels).WithBodies(in.CBodies),
		Checks:    checks.OfHoldings(),
		Doubts:    in.Doubts,
		Bounds:    cmp.Or(in.bounds, bounds),
		Custodian: scope.Custodian,
	})
	out.Facts.Duties = scratch.Duties
	if !in.FactsOnly {
		out.add(sources, program, rulings, problems, failures)
	}
}

// acquirers returns a test of whether a model says that a function returns a resource. The user's word comes first.
func acquirers(models []model.GoFunction) func(key string) bool {
	user := map[string]bool{}
	for _, function := range models {
		for _, name := range function.Names {
			user[model.GoName(name)] = function.Acquires == model.Result
		}
	}
	return func(key string) bool {
		if acquires, modelled := user[key]; modelled {
			return acquires
		}
		return model.GoAcquirers()[key]
	}
}
