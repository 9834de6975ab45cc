// Package flow follows the paths through Go functions in SSA form. It summarizes what each does to
// handles, and tells the checks of what happens on the way. It knows no rule and no message.
//
// A path is explored depth first over abstract values (terms). Paths that meet in the same state
// are cut, so a finding always rests on one path that is consistent with every test on it.
package flow

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Config is a package to analyze, and what to analyze it with.
type Config struct {
	Shape   *shape.Package
	Catalog *catalog.Catalog
	Library Library
	Checks  []event.Check
	Doubts  doubt.Switches
	Bounds  state.Bounds
	// Custodian, if set, has the holdings of each function followed.
	Custodian func(*Walker) Custodian
}

// Library knows what calls do whose bodies are not read. It acts through the exported methods of Walker.
type Library interface {
	// Call makes a call of a declared function, and reports whether it knows the function.
	Call(w *Walker, c *Call, callee *types.Func, next Then) bool
	// Invoke makes a call through an interface whose dynamic type is unknown.
	Invoke(w *Walker, c *Call, next Then)
	// Infer applies conventions to the call of any other function. It returns next, extended by what follows from them.
	Infer(w *Walker, c *Call, callee *types.Func, next Then) Then
	// Model returns the model of a function, or nil.
	Model(function *types.Func) *model.GoFunction
	// IsHandle reports whether the models close or flush a type.
	IsHandle(typ types.Type) bool
}

// Problem is a function that was not analyzed in full.
type Problem struct {
	Function *ssa.Function
	Partial  bool
	Reason   string
}

// Program is the analysis of one package.
type Program struct {
	config   Config
	bus      event.Bus
	analyses map[*ssa.Function]*analysis
	inlined  map[*ssa.Function]bool
	depth    int
}

// analysis is the result for one function. It exists, without a summary, while that is being made.
type analysis struct {
	summary    *summary.Function
	candidates []*docket.Candidate
	problem    *Problem
}

// Analyze summarizes and checks the functions of a package, and adds their facts to the catalog's.
func Analyze(config Config) ([]docket.Ruling, []Problem) {
	p := &Program{config: config, analyses: map[*ssa.Function]*analysis{}, inlined: map[*ssa.Function]bool{}}
	for _, check := range config.Checks {
		check(&p.bus)
	}
	p.round()
	// What one function teaches about a type bears on the others that touch it.
	if len(config.Catalog.Learned) > 0 && config.Custodian == nil {
		p.forgetAffected()
		p.round()
	}
	var rulings []docket.Ruling
	var problems []Problem
	for _, function := range config.Shape.Functions {
		var candidates []*docket.Candidate
		shape.EachFunction(function, func(part *ssa.Function) {
			if done := p.analyses[part]; done != nil {
				candidates = append(candidates, done.candidates...)
				if done.problem != nil {
					problems = append(problems, *done.problem)
				}
			}
		})
		rulings = append(rulings, docket.Rule(config.Doubts, candidates)...)
		if object, ok := function.Object().(*types.Func); ok && p.analyses[function].summary != nil && object.Name() != "init" && object.Name() != "_" {
			config.Catalog.Own.Functions[config.Shape.Key(object)] = p.analyses[function].summary
		}
	}
	if config.Custodian == nil {
		p.summarizeInterfaces()
	}
	for _, handler := range p.bus.End {
		late := docket.Rule(config.Doubts, handler(packageView{p}))
		rulings = append(rulings, slices.DeleteFunc(late, func(one docket.Ruling) bool { return p.isRuledOn(one, rulings) })...)
	}
	return rulings, problems
}

// isRuledOn reports whether another check has a finding of the same rule on the same line, or for the same release.
func (p *Program) isRuledOn(one docket.Ruling, rulings []docket.Ruling) bool {
	at := p.config.Shape.Site(one.Pos)
	return slices.ContainsFunc(rulings, func(other docket.Ruling) bool {
		if other.Rule != one.Rule || other.Verdict == doubt.Dropped {
			return false
		}
		site := p.config.Shape.Site(other.Pos)
		return site.File == at.File && site.Line == at.Line || one.Cause.IsValid() && one.Cause == other.Cause
	})
}

func (p *Program) round() {
	for _, function := range p.config.Shape.Functions {
		shape.EachFunction(function, func(part *ssa.Function) {
			if !p.inlined[part] {
				p.SummaryOfBody(part)
			}
		})
	}
}

// SummaryOf returns the summary of a declared function, or nil if it is unknown.
func (p *Program) SummaryOf(function *types.Func) *summary.Function {
	if function.Pkg() == p.config.Shape.Types {
		if body := p.config.Shape.SSA.Prog.FuncValue(function); body != nil && body.Blocks != nil {
			return p.SummaryOfBody(body)
		}
	}
	if facts := p.config.Catalog.FactsOf(function.Pkg()); facts != nil {
		return facts.Functions[p.config.Shape.Key(function)]
	}
	return nil
}

// SummaryOfBody analyzes a function if that has not been done. A call that closes a cycle is unknown.
func (p *Program) SummaryOfBody(function *ssa.Function) *summary.Function {
	function = shape.Origin(function)
	if done := p.analyses[function]; done != nil {
		return done.summary
	}
	if function.Blocks == nil {
		if object, ok := function.Object().(*types.Func); ok {
			return p.SummaryOf(object.Origin())
		}
		return nil
	}
	if p.depth >= p.config.Bounds.CallDepth {
		return nil
	}
	result := new(analysis)
	p.analyses[function] = result
	p.depth++
	defer func() {
		p.depth--
		if failure := recover(); failure != nil {
			result.problem = &Problem{Function: function, Reason: fmt.Sprintf("internal error: %v", failure)}
		}
	}()
	w := newWalker(p, function)
	if p.config.Custodian != nil {
		w.account(p.config.Custodian(w))
	} else {
		w.run()
	}
	result.summary, result.candidates = w.Effects.Summarize(), w.docket.Candidates()
	if w.State.Truncated {
		result.problem = &Problem{Function: function, Partial: true, Reason: "too many paths"}
	}
	return result.summary
}

// forgetAffected drops the results that what was learned of types may change.
func (p *Program) forgetAffected() {
	var affected []*ssa.Function
	for _, function := range p.config.Shape.Functions {
		touches := false
		shape.EachInstruction(function, func(instruction ssa.Instruction) {
			for _, operand := range instruction.Operands(nil) {
				touches = touches || *operand != nil && p.config.Catalog.Learned[shape.TypeKey((*operand).Type())]
			}
		})
		if touches {
			affected = append(affected, function)
		}
	}
	forgotten := map[*ssa.Function]bool{}
	for i := 0; i < len(affected); i++ {
		if function := affected[i]; !forgotten[function] {
			forgotten[function] = true
			sites, _ := p.config.Shape.CallSites(function)
			for _, site := range sites {
				affected = append(affected, shape.Outermost(site.Parent()))
			}
		}
	}
	maps.DeleteFunc(p.analyses, func(function *ssa.Function, _ *analysis) bool {
		return forgotten[shape.Outermost(function)] || function.Pkg == nil
	})
}
