package link

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Connect completes the program from a survey of each unit: pointer targets, inferred releases and the order.
func (p *Program) Connect(surveys []*Survey) {
	p.byKey = make(map[ir.Name]*Function, len(p.Functions))
	for i, function := range p.Functions {
		p.byKey[function.Key], function.Order = function, i
	}
	var pairings ir.Name
	p.paired, pairings = inferModels(surveys)
	classes := newClassifier(p, surveys)
	pairings += p.connectShutdown(surveys, classes)
	for i, survey := range surveys {
		for j, refs := range survey.Functions {
			p.addEdges(p.Units[i].Functions[j], refs, classes)
		}
	}
	p.Functions = calleesFirst(p.Functions)
	for i, function := range p.Functions {
		function.Order = i
	}
	for _, function := range p.Functions {
		callees := slices.DeleteFunc(slices.Concat(function.edges[:]...), func(callee *Function) bool {
			return callee.Order >= function.Order
		})
		slices.SortFunc(callees, func(a, b *Function) int { return cmp.Compare(a.Order, b.Order) })
		function.Callees = slices.Compact(callees)
		function.Surroundings += pairings
		for _, callee := range function.Callees {
			function.Surroundings += Combine(callee.Key, 0)
		}
		for _, callee := range function.edges[directEdges] {
			function.Surroundings += Combine(callee.Key, ir.Name(callee.calledParameters))
		}
		if function.Called {
			function.Surroundings++
		}
	}
}

// Function returns the function with that Key, or nil.
func (p *Program) Function(key ir.Name) *Function { return p.byKey[key] }

// The kinds of edge in the call graph. A cycle is broken at the last kind that it has.
const (
	directEdges = iota
	soleEdges   // through a pointer that has one target
	otherEdges
	edgeKinds
)

func (p *Program) addEdges(function *Function, refs References, classes *classifier) {
	edges := &function.edges
	for _, key := range refs.Called {
		if callee := p.byKey[key]; callee != nil && callee != function {
			edges[directEdges] = append(edges[directEdges], callee)
			callee.Called = true
		}
	}
	for _, key := range refs.Taken {
		if target := p.byKey[key]; target != nil {
			edges[otherEdges] = append(edges[otherEdges], target)
		}
	}
	function.Reach, function.taken = refs.Reach, len(edges[otherEdges])
	if function.Foreign {
		return // its pointers hold another platform's functions
	}
	for _, slot := range refs.Slots {
		if slot.Record == function.Key && slot.Name < ir.Name(len(function.Params)) {
			function.calledParameters |= 1 << slot.Name
		}
		class := classes.classFor(function.Unit, slot)
		function.dispatches = append(function.dispatches, dispatch{slot, class})
		function.Surroundings = Combine(Combine(function.Surroundings, slot.Name+slot.Record), class.digest)
		if class.IsFollowed() && class.Size() == 1 {
			edges[soleEdges] = append(edges[soleEdges], class.Functions...)
		} else if class.IsFollowed() {
			edges[otherEdges] = append(edges[otherEdges], class.Functions...)
		}
	}
}

// calleesFirst orders by every kind of call, and where those form a cycle, by the surer kinds alone.
func calleesFirst(functions []*Function) []*Function {
	count := len(functions)
	sorter := &sorter{number: make([]int, count), low: make([]int, count), placed: make([]bool, count)}
	sorter.sort(functions, edgeKinds)
	return sorter.sorted
}

// sorter is Tarjan's algorithm for strongly connected components.
type sorter struct {
	number, low   []int
	placed        []bool
	visited       int
	stack, sorted []*Function
}

// sort places functions whose other callees are placed, by the first kinds of edge.
func (s *sorter) sort(functions []*Function, kinds int) {
	for _, function := range functions {
		s.number[function.Order] = 0
	}
	for _, function := range functions {
		if s.number[function.Order] == 0 {
			s.visit(function, kinds)
		}
	}
}

func (s *sorter) visit(function *Function, kinds int) {
	at, bottom := function.Order, len(s.stack)
	s.visited++
	s.number[at], s.low[at] = s.visited, s.visited
	s.stack = append(s.stack, function)
	for _, edges := range function.edges[:kinds] {
		for _, callee := range edges {
			if s.number[callee.Order] == 0 {
				s.visit(callee, kinds)
			}
			if !s.placed[callee.Order] {
				s.low[at] = min(s.low[at], s.low[callee.Order])
			}
		}
	}
	if s.low[at] != s.number[at] {
		return
	}
	if cycle := s.stack[bottom:]; len(cycle) > 1 && kinds > 1 {
		s.sort(cycle, kinds-1)
	} else {
		for _, member := range slices.Backward(cycle) {
			s.place(member)
		}
	}
	s.stack = s.stack[:bottom]
}

func (s *sorter) place(function *Function) {
	if s.placed[function.Order] {
		return
	}
	s.placed[function.Order] = true
	for _, callee := range function.edges[directEdges] {
		s.place(callee)
	}
	s.sorted = append(s.sorted, function)
}
