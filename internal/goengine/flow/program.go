// Package flow follows the paths through Go functions in SSA form, to summarize what each does
// to handles and to report the misuses on the way.
//
// A path is explored depth first over abstract values (terms). Paths that meet in the same state
// are cut, so a finding always rests on one path that is consistent with every test on it.
package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// Config is a package to analyze.
type Config struct {
	Package *ssa.Package
	Models  []model.GoFunction
	CModels []model.CFunction
	// Facts returns the facts of another package, or nil.
	Facts func(path string) *summary.Package
	// Own is added to. It holds what is already known of this package.
	Own *summary.Package
	// IsTest says whether the code at a position is a test, or helps one.
	IsTest func(token.Pos) bool
}

// Problem is a function that was not analyzed in full.
type Problem struct {
	Function *ssa.Function
	Partial  bool
	Reason   string
}

// Program is the analysis of one package.
type Program struct {
	config  Config
	pkg     *types.Package
	sizes   types.Sizes
	models  map[string]*model.GoFunction
	handles map[string]bool // the types that the models close or flush

	// Positions maps each site that was named back to where it came from.
	Positions map[summary.Site]token.Pos

	functions []*ssa.Function
	analyses  map[*ssa.Function]*analysis
	infos     map[*ssa.Function]*functionInfo
	inlined   map[*ssa.Function]bool
	callers   map[*ssa.Function]*callers
	keys      map[*types.Func]string
	tabled    map[*types.Package]bool
	sealed    map[types.Type]bool
	cModels   map[string]*model.CFunction
	cClosers  map[string]bool
	depth     int
	owned     *bool

	workers      map[fieldKey][]worker // by WaitGroup
	relations    map[fieldKey]relation
	shares       map[fieldKey][]share
	closedFields map[fieldKey]summary.Site
	secondOwners []secondOwner
	finalizers   []finalizer
	learned      map[string]bool // types of which something new is known since the round began
}

// analysis is the result for one function. It exists, without a summary, while that is being made.
type analysis struct {
	summary *summary.Function
	reports []*Report
	problem *Problem
}

// New prepares the analysis of a package.
func New(config Config) *Program {
	p := &Program{
		config: config, pkg: config.Package.Pkg, sizes: types.SizesFor("gc", "amd64"),
		Positions: map[summary.Site]token.Pos{},
		analyses:  map[*ssa.Function]*analysis{}, infos: map[*ssa.Function]*functionInfo{}, inlined: map[*ssa.Function]bool{},
		keys: map[*types.Func]string{}, tabled: map[*types.Package]bool{}, sealed: map[types.Type]bool{},
		workers: map[fieldKey][]worker{}, shares: map[fieldKey][]share{},
		relations: map[fieldKey]relation{}, closedFields: map[fieldKey]summary.Site{}, learned: map[string]bool{},
	}
	p.models, p.handles = indexModels(config.Models)
	return p
}

// Analyze summarizes and checks functions, and adds their facts to the package's.
func (p *Program) Analyze(functions []*ssa.Function) ([]*Report, []Problem) {
	p.functions, p.callers, p.cClosers, p.secondOwners = functions, nil, nil, nil
	p.round()
	// What one function teaches about a type bears on the others that touch it.
	if len(p.learned) > 0 {
		p.forgetAffected()
		p.round()
		clear(p.learned)
	}
	var reports []*Report
	var problems []Problem
	for _, function := range functions {
		var own []*Report
		eachFunction(function, func(part *ssa.Function) {
			if done := p.analyses[part]; done != nil {
				for _, report := range done.reports {
					if !slices.ContainsFunc(own, report.repeats) {
						own = append(own, report)
					}
				}
				if done.problem != nil {
					problems = append(problems, *done.problem)
				}
			}
		})
		for _, report := range own {
			report.Former = formerOf(report, reports)
			reports = append(reports, report)
		}
		if object, ok := function.Object().(*types.Func); ok && p.analyses[function].summary != nil && object.Name() != "init" && object.Name() != "_" {
			p.config.Own.Functions[p.key(object)] = p.analyses[function].summary
		}
	}
	return slices.Concat(reports, p.checkSecondOwners(), p.checkStaleGuards(), p.checkOrphans()), problems
}

// formerOf returns the earlier report that the first release let stand for this one: it showed only
// the first of the callers of a helper that needs a KeepAlive.
func formerOf(report *Report, earlier []*Report) *Report {
	for _, first := range earlier {
		if report.Rule == rules.KeepAlive && first.Rule == report.Rule && report.Inner.Line > 0 && first.Inner == report.Inner {
			return first
		}
	}
	return nil
}

func (p *Program) round() {
	for _, function := range p.functions {
		eachFunction(function, func(part *ssa.Function) {
			if !p.inlined[part] {
				p.summaryOfBody(part)
			}
		})
	}
}

func eachFunction(function *ssa.Function, visit func(*ssa.Function)) {
	visit(function)
	for _, inner := range function.AnonFuncs {
		eachFunction(inner, visit)
	}
}

// summaryOf returns the summary of a declared function, or nil if it is unknown.
func (p *Program) summaryOf(function *types.Func) *summary.Function {
	if function.Pkg() == p.pkg {
		if body := p.config.Package.Prog.FuncValue(function); body != nil && body.Blocks != nil {
			return p.summaryOfBody(body)
		}
	}
	if facts := p.factsOf(function.Pkg()); facts != nil {
		return facts.Functions[p.key(function)]
	}
	return nil
}

func (p *Program) factsOf(pkg *types.Package) *summary.Package {
	switch pkg {
	case nil:
		return nil
	case p.pkg:
		return p.config.Own
	}
	return p.config.Facts(pkg.Path())
}

// summaryOfBody analyzes a function if that has not been done. A call that closes a cycle is unknown.
func (p *Program) summaryOfBody(function *ssa.Function) *summary.Function {
	function = origin(function)
	if done := p.analyses[function]; done != nil {
		return done.summary
	}
	if function.Blocks == nil {
		if object, ok := function.Object().(*types.Func); ok {
			return p.summaryOf(object.Origin())
		}
		return nil
	}
	if p.depth >= maxCallDepth {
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
	r := p.newRun(function)
	r.try(func() { r.start(function, r.parameters, nil, summary.Returned, r.leave) })
	r.checkKeptAlive()
	r.dropScoped()
	result.summary, result.reports = r.summarize(), r.reports
	if r.truncated {
		result.problem = &Problem{Function: function, Partial: true, Reason: "too many paths"}
	}
	return result.summary
}

func (p *Program) newRun(function *ssa.Function) *run {
	r := &run{
		program: p, function: function, constants: map[int64]*term{}, globals: map[*ssa.Global]*term{},
		states: map[statePoint][]uint64{}, contexts: map[statePoint]int{},
	}
	r.path.pos = function.Pos()
	add := func(variable ssa.Value) {
		t := r.newTerm(opaque, variable.Type())
		t.name, t.path = variable.Name(), summary.Path("p"+strconv.Itoa(len(r.parameters)))
		r.parameters = append(r.parameters, t)
	}
	for _, parameter := range function.Params {
		add(parameter)
	}
	for _, variable := range function.FreeVars {
		add(variable)
		r.parameters[len(r.parameters)-1].nonZero = function.Synthetic == ""
	}
	return r
}

func (p *Program) key(function *types.Func) string {
	key, ok := p.keys[function]
	if !ok {
		key = FunctionKey(function)
		p.keys[function] = key
	}
	return key
}

// isTabled reports whether what a package does comes from the table alone.
func (p *Program) isTabled(pkg *types.Package) bool {
	if pkg == nil || pkg == p.pkg {
		return false
	}
	tabled, ok := p.tabled[pkg]
	if !ok {
		tabled = summary.IsSys(pkg.Path()) || summary.LooksStandard(pkg.Path()) && p.config.Facts(pkg.Path()) == nil
		p.tabled[pkg] = tabled
	}
	return tabled
}

func (p *Program) isSealed(typ types.Type) bool {
	sealed, ok := p.sealed[typ]
	if !ok {
		sealed = streamMethod(typ) != "" && !hasMethod(typ, "Close", "Flush")
		p.sealed[typ] = sealed
	}
	return sealed
}

// typeNamed returns a pointer to a type of this package or of one that it imports, or nil.
// Nothing further away is looked for, since not every driver could find it.
func (p *Program) typeNamed(key string) types.Type {
	dot := strings.LastIndexByte(key, '.')
	for _, pkg := range append([]*types.Package{p.pkg}, p.pkg.Imports()...) {
		if pkg.Path() == key[:dot] && (pkg == p.pkg || token.IsExported(key[dot+1:])) {
			if name, ok := pkg.Scope().Lookup(key[dot+1:]).(*types.TypeName); ok && !isInterface(name.Type()) {
				return types.NewPointer(name.Type())
			}
		}
	}
	return nil
}

func (p *Program) isTest(function *ssa.Function) bool { return p.config.IsTest(function.Pos()) }

// Site returns where pos is in the source that the user wrote.
func (p *Program) Site(pos token.Pos) summary.Site {
	fset := p.config.Package.Prog.Fset
	position, physical := fset.Position(pos), fset.PositionFor(pos, false)
	// A line directive that leads out of the package may lead out of the project, where nothing is reported.
	if !isCgoOutput(physical.Filename) && filepath.Dir(position.Filename) != filepath.Dir(physical.Filename) {
		position = physical
	}
	site := summary.Site{File: position.Filename, Line: position.Line, Column: max(position.Column, 1)}
	p.Positions[site] = pos
	return site
}

// hasOwners reports whether this package, or one that it imports, has a type with raw handles under a hook.
func (p *Program) hasOwners() bool {
	if p.owned == nil {
		p.owned = new(slices.ContainsFunc(p.pkg.Imports(), func(pkg *types.Package) bool {
			facts := p.factsOf(pkg)
			return facts != nil && len(facts.Owners) > 0
		}))
	}
	return *p.owned || len(p.config.Own.Owners) > 0
}

func (p *Program) owner(key string) *summary.Owner {
	if key == "" {
		return nil
	}
	facts := p.config.Own
	if path := key[:strings.LastIndexByte(key, '.')]; path != p.pkg.Path() {
		facts = p.config.Facts(path)
	}
	if facts == nil {
		return nil
	}
	return facts.Owners[key]
}

func (p *Program) addOwner(key string, found summary.Owner) {
	owner := p.config.Own.Owners[key]
	if owner == nil {
		p.config.Own.Owners[key], p.learned[key] = &found, true
		return
	}
	if owner.DoesMore = owner.DoesMore || found.DoesMore; owner.Stopper != found.Stopper {
		owner.Stopper = ""
	}
	owner.Cleanup, owner.Finalizer = owner.Cleanup || found.Cleanup, owner.Finalizer || found.Finalizer
	if found.Fields != nil {
		owner.Guarded = found.Guarded || owner.Guarded && owner.Fields != nil
	}
	for _, flag := range found.Flags {
		owner.Flags = addEffect(owner.Flags, flag)
	}
	for _, field := range found.Fields {
		owner.Fields = addEffect(owner.Fields, field)
	}
}

func (p *Program) addRelation(key fieldKey, known relation) {
	_, exists := p.relations[key]
	// A chain that leads back to its start would never end.
	for next, ok := known, true; ok && !exists; next, ok = p.relations[fieldKey{key.typ, next.other}] {
		exists = next.other == key.field
	}
	if !exists && strings.HasPrefix(key.typ, p.pkg.Path()+".") {
		p.relations[key], p.learned[key.typ] = known, true
	}
}

// forgetAffected drops the results that what was learned of types may change.
func (p *Program) forgetAffected() {
	var affected []*ssa.Function
	for _, function := range p.functions {
		touches := false
		eachInstruction(function, func(instruction ssa.Instruction) {
			for _, operand := range instruction.Operands(nil) {
				touches = touches || *operand != nil && p.learned[typeKey((*operand).Type())]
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
			sites, _ := p.callSites(function)
			for _, site := range sites {
				affected = append(affected, outermost(site.Parent()))
			}
		}
	}
	maps.DeleteFunc(p.analyses, func(function *ssa.Function, _ *analysis) bool {
		return forgotten[outermost(function)] || function.Pkg == nil
	})
	p.secondOwners = slices.DeleteFunc(p.secondOwners, func(s secondOwner) bool { return forgotten[outermost(s.function)] })
}
