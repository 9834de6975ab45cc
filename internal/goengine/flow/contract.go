package flow

import (
	"go/types"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// summarizeInterfaces notes the methods of the package's interfaces of which no implementation in it gives nil beside an error.
// One elsewhere still may, so the result is only partly nil. It is a fact, since importers cannot see unexported types.
func (p *Program) summarizeInterfaces() {
	scope := p.config.Shape.Types.Scope()
	for _, name := range scope.Names() {
		declared, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || declared.IsAlias() || !shape.IsInterface(declared.Type()) || shape.IsGeneric(declared.Type()) {
			continue
		}
		for method := range declared.Type().Underlying().(*types.Interface).ExplicitMethods() {
			signature := method.Signature()
			if shape.NamedOf(signature.Recv().Type()) != declared || !shape.ReturnsError(signature) || !shape.HasMethod(shape.FirstResult(signature), "Close") {
				continue
			}
			if all := p.config.Shape.Implementations(method); len(all) > 0 && !slices.ContainsFunc(all, p.mayFailWithNil) {
				p.config.Catalog.Own.Functions[p.config.Shape.Key(method)] = &summary.Function{Results: []summary.Result{{Nil: summary.Failure, Partial: true}}}
			}
		}
	}
}

func (p *Program) mayFailWithNil(function *types.Func) bool {
	effects := p.SummaryOf(function)
	return effects == nil || len(effects.Results) > 0 && effects.Results[0].Nil&summary.Failure != 0
}

// givesResultWithError reports whether the implementations in sight of an interface's method return their first result even when they fail.
func (p *Program) givesResultWithError(method *types.Func) bool {
	if method == nil || method.Pkg() == nil {
		return false
	}
	effects := p.SummaryOf(method)
	return effects != nil && len(effects.Results) > 0 && effects.Results[0].Partial
}
