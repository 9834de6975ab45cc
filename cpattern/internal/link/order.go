package link

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
)

// maxTargets is how many functions a pointer may hold and still be followed.
const maxTargets = 4

// Connect completes the program from a survey of each unit: pointer targets, inferred releases and the order.
func (p *Program) Connect(surveys []*Survey) {
	p.byKey = make(map[ir.Name]*Function, len(p.Functions))
	for i, function := range p.Functions {
		p.byKey[function.Key], function.Order = function, i
	}
	p.paired = inferReleases(surveys)
	var pairings ir.Name
	for name := range p.paired {
		pairings += Combine(name, 1)
	}
	p.bindTargets(surveys)
	for i, survey := range surveys {
		for j, refs := range survey.Functions {
			p.addEdges(p.Units[i].Functions[j], refs)
		}
	}
	p.Functions = calleesFirst(p.Functions)
	for i, function := range p.Functions {
		function.Order = i
	}
	for _, function := range p.Functions {
		callees := slices.DeleteFunc(slices.Concat(function.direct, function.indirect), func(callee *Function) bool {
			return callee.Order >= function.Order
		})
		slices.SortFunc(callees, func(a, b *Function) int { return cmp.Compare(a.Order, b.Order) })
		function.Callees = slices.Compact(callees)
		function.Surroundings += pairings
		for _, callee := range function.Callees {
			function.Surroundings += Combine(callee.Key, 0)
		}
		if function.Called {
			function.Surroundings++
		}
	}
}

// Function returns the function with that Key, or nil.
func (p *Program) Function(key ir.Name) *Function { return p.byKey[key] }

// Targets returns all the functions that a slot can hold for code in the unit, or nil when they are not known.
func (p *Program) Targets(from *Unit, slot Slot) []*Function {
	var served []*Function
	for _, target := range p.targets[slot] {
		if layout.Serves(target.Unit.Name, from.Name, p.platform) {
			served = append(served, target)
		}
	}
	return served
}

func (p *Program) bindTargets(surveys []*Survey) {
	p.targets = map[Slot][]*Function{}
	open := map[Slot]bool{}
	for _, survey := range surveys {
		for _, binding := range survey.Bindings {
			target := p.byKey[binding.Target]
			if target == nil {
				open[binding.Slot] = true
			} else if targets := p.targets[binding.Slot]; len(targets) <= maxTargets {
				p.targets[binding.Slot] = appendNew(targets, target)
			}
		}
	}
	for slot, targets := range p.targets {
		if open[slot] || len(targets) > maxTargets {
			delete(p.targets, slot)
		}
	}
}

func (p *Program) addEdges(function *Function, refs References) {
	for _, key := range refs.Called {
		if callee := p.byKey[key]; callee != nil && callee != function {
			function.direct = append(function.direct, callee)
			callee.Called = true
		}
	}
	for _, key := range refs.Taken {
		if target := p.byKey[key]; target != nil {
			function.indirect = append(function.indirect, target)
		}
	}
	for _, slot := range refs.Slots {
		for _, target := range p.Targets(function.Unit, slot) {
			function.indirect = append(function.indirect, target)
			function.Surroundings = Combine(Combine(function.Surroundings, slot.Name+slot.Record), target.Key)
		}
	}
}

// calleesFirst orders by every kind of call, and where those form a cycle, by the direct calls alone.
func calleesFirst(functions []*Function) []*Function {
	count := len(functions)
	sorter := &sorter{number: make([]int, count), low: make([]int, count), placed: make([]bool, count)}
	for _, function := range functions {
		if sorter.number[function.Order] == 0 {
			sorter.visit(function)
		}
	}
	return sorter.sorted
}

// sorter is Tarjan's algorithm for strongly connected components.
type sorter struct {
	number, low   []int
	placed        []bool
	visited       int
	stack, sorted []*Function
}

func (s *sorter) visit(function *Function) {
	at, bottom := function.Order, len(s.stack)
	s.visited++
	s.number[at], s.low[at] = s.visited, s.visited
	s.stack = append(s.stack, function)
	for _, edges := range [][]*Function{function.direct, function.indirect} {
		for _, callee := range edges {
			if s.number[callee.Order] == 0 {
				s.visit(callee)
			}
			if !s.placed[callee.Order] {
				s.low[at] = min(s.low[at], s.low[callee.Order])
			}
		}
	}
	if s.low[at] == s.number[at] {
		for _, member := range slices.Backward(s.stack[bottom:]) {
			s.place(member)
		}
		s.stack = s.stack[:bottom]
	}
}

func (s *sorter) place(function *Function) {
	if s.placed[function.Order] {
		return
	}
	s.placed[function.Order] = true
	for _, callee := range function.direct {
		s.place(callee)
	}
	s.sorted = append(s.sorted, function)
}
