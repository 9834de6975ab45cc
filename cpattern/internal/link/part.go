package link

import (
	"slices"
	"sort"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// part is what a program needs to read each unit only when a name or a call leads to it.
type part struct {
	*Chart
	read    func(unit int) *ir.File
	places  []int32 // by Order, in Chart.Orders
	tables  map[int32]*unitTables
	classes map[int32]*Class
}

// unitTables stand in for one unit's share of the program's.
type unitTables struct {
	byKey  keyTable
	offers chains
}

// NewPart returns a program in which functions can be surveyed, and walked once they are wired, by one goroutine.
// It has no Functions, nothing for the timeline, and only the Units that have been needed.
func NewPart(chart *Chart, paths []string, read func(unit int) *ir.File, options Options) *Program {
	p := newProgram(len(paths), options)
	p.part = &part{Chart: chart, read: read, places: make([]int32, len(chart.Orders)), tables: map[int32]*unitTables{}, classes: map[int32]*Class{}}
	for place, order := range chart.Orders {
		p.part.places[order] = int32(place)
	}
	for i, path := range paths {
		p.byPath[ir.Hash(path)] = int32(i)
	}
	p.adoptLibraries(chart.OwnLibraries)
	p.imply(chart.Implied)
	p.shutdown = newShutdown()
	for _, name := range chart.Enders {
		p.addEnder(name)
	}
	for _, path := range chart.Destroyed {
		p.destroyed[path] = true
	}
	return p
}

// Unit returns the one with that index.
func (p *Program) Unit(index int) *Unit {
	if p.Units[index] == nil {
		p.readUnit(index)
	}
	return p.Units[index]
}

func (p *Program) readUnit(index int) {
	file, orders := p.part.read(index), p.part.OrdersIn(index)
	unit, tables := &Unit{File: file, Name: file.Path.String(), Index: index, Functions: make([]*Function, len(orders))}, &unitTables{byKey: newKeyTable(len(orders))}
	p.Units[index], p.part.tables[int32(index)] = unit, tables
	unit.define(make([]Function, len(orders)), 0, tables.byKey)
	for i, function := range unit.Functions {
		function.Order, function.Called = int(orders[i]), p.part.Called[orders[i]] != 0
		if at, found := slices.BinarySearchFunc(p.part.Invokers, function.Order, func(x Invoker, order int) int { return x.Order - order }); found {
			function.calledParameters = p.part.Invokers[at].Parameters
		}
	}
	p.listOffers(unit, &tables.offers)
	tables.offers.seal()
}

func (p *Program) tablesOf(unit int32) *unitTables {
	p.Unit(int(unit))
	return p.part.tables[unit]
}

// offersOf returns a list that has all the offers of a name.
func (p *Program) offersOf(name ir.Name) *chains {
	if p.part == nil {
		return &p.offers
	}
	named := &chains{}
	for _, unit := range p.part.holdersOf(name) {
		for e := range p.tablesOf(unit).offers.all(name) {
			named.entries = append(named.entries, *e)
		}
	}
	named.seal()
	return named
}

func (p *Program) functionOfPart(key ir.Name) *Function {
	for _, unit := range p.part.holdersOf(key) {
		if function := p.tablesOf(unit).byKey.place(key).function; function != nil {
			return function
		}
	}
	return nil
}

// At returns the function of a part that has that Order.
func (p *Program) At(order int) *Function {
	place, firsts := p.part.places[order], p.part.Firsts
	unit := sort.Search(len(firsts), func(i int) bool { return firsts[i] > place }) - 1
	return p.Unit(unit).Functions[place-firsts[unit]]
}

func (p *Program) allAt(orders []int32) (functions []*Function) {
	for _, order := range orders {
		functions = append(functions, p.At(int(order)))
	}
	return functions
}

// Wire does for one function of a part what Connect does for all.
func (p *Program) Wire(function *Function, refs *References) {
	function.Reach, function.Callees = refs.Reach, p.allAt(p.part.Callees.at(function.Order))
	for i, class := range p.part.Dispatches.at(function.Order) {
		function.dispatches = append(function.dispatches, dispatch{refs.Slots[i], p.chartedClass(class)})
	}
}

func (p *Program) chartedClass(index int32) *Class {
	if p.part.classes[index] == nil {
		charted := p.part.Classes[index]
		class := &Class{Functions: p.allAt(p.part.Members.at(int(index))), Open: charted.Open, Passed: charted.Passed}
		for _, key := range charted.Models {
			class.Models = append(class.Models, p.ModelOfKey(key))
		}
		p.part.classes[index] = class
	}
	return p.part.classes[index]
}
