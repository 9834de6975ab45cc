package link

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Parallel calls work for each index below count, and returns when all are done.
type Parallel func(count int, work func(index int))

// Connect completes the program from a survey of each unit: pointer targets, inferred releases and the order.
func (p *Program) Connect(surveys []*Survey, parallel Parallel) {
	parallel(2, func(task int) {
		var room slab
		add := func(function *Function, refs *References) { p.addDirectEdges(function, refs, &room) }
		if task == 0 {
			p.shared = p.imply(inferModels(surveys))
			classes := newClassifier(p, surveys)
			p.shared += p.connectShutdown(surveys, classes)
			add = func(function *Function, refs *References) { p.addPointerEdges(function, refs, classes, &room) }
		}
		for i, survey := range surveys {
			for j := range survey.Functions {
				add(p.Units[i].Functions[j], &survey.Functions[j])
			}
		}
	})
	p.Functions = calleesFirst(p.Functions)
	for i, function := range p.Functions {
		function.Order = i
	}
	batches := slices.Collect(slices.Chunk(p.Functions, functionsPerBatch))
	parallel(len(batches), func(i int) { p.listCallees(batches[i]) })
}

const functionsPerBatch = 2048

func (p *Program) listCallees(functions []*Function) {
	var room slab
	var orders []int
	for _, function := range functions {
		orders = orders[:0]
		for _, edges := range function.edges {
			for _, callee := range edges {
				if callee.Order < function.Order {
					orders = append(orders, callee.Order)
				}
			}
		}
		slices.Sort(orders)
		function.Surroundings += p.shared + bit(function.Called)
		for _, order := range slices.Compact(orders) {
			room.add(p.Functions[order])
			function.Surroundings += Combine(p.Functions[order].Key, 0)
		}
		function.Callees = room.take()
		for _, callee := range function.edges[directEdges] {
			function.Surroundings += Combine(callee.Key, ir.Name(callee.calledParameters))
		}
	}
}

// slab makes many short lists of functions with few allocations.
type slab struct{ list []*Function }

func (s *slab) add(functions ...*Function) {
	const size = 4096
	if len(s.list)+len(functions) > cap(s.list) {
		s.list = append(make([]*Function, 0, max(size, 2*(len(s.list)+len(functions)))), s.list...)
	}
	s.list = append(s.list, functions...)
}

// take returns what has been added since the last call.
func (s *slab) take() []*Function {
	n := len(s.list)
	taken := s.list[:n:n]
	s.list = s.list[n:]
	return taken
}

// The kinds of edge in the call graph. A cycle is broken at the last kind that it has.
const (
	directEdges = iota
	soleEdges   // through a pointer that has one target
	otherEdges
	edgeKinds
)

func (p *Program) addDirectEdges(function *Function, refs *References, room *slab) {
	for _, key := range refs.Called {
		if callee := p.Function(key); callee != nil && callee != function {
			room.add(callee)
			callee.Called = true
			for _, version := range callee.versions { // other builds call those from the same places
				version.Called = true
			}
		}
	}
	function.Reach, function.edges[directEdges] = refs.Reach, room.take()
}

func (p *Program) addPointerEdges(function *Function, refs *References, classes *classifier, room *slab) {
	if !function.Foreign { // or its pointers hold another platform's functions
		function.addDispatches(refs.Slots, classes)
	}
	for _, d := range function.dispatches {
		if d.class.IsFollowed() && d.class.Size() == 1 {
			room.add(d.class.Functions...)
		}
	}
	function.edges[soleEdges] = room.take()
	for _, key := range refs.Taken {
		if target := p.Function(key); target != nil {
			room.add(target)
			function.taken++
		}
	}
	for _, d := range function.dispatches {
		if d.class.IsFollowed() && d.class.Size() > 1 {
			room.add(d.class.Functions...)
		}
	}
	function.edges[otherEdges] = room.take()
}

func (f *Function) addDispatches(slots []Slot, classes *classifier) {
	for _, slot := range slots {
		if slot.Record == f.Key && slot.Name < ir.Name(len(f.Params)) {
			f.calledParameters |= 1 << slot.Name
		}
		class := classes.classFor(f.Unit, slot)
		f.dispatches = append(f.dispatches, dispatch{slot, class})
		f.Surroundings = Combine(Combine(f.Surroundings, slot.Name+slot.Record), class.digest)
	}
}

// calleesFirst orders by every kind of call, and where those form a cycle, by the surer kinds alone.
func calleesFirst(functions []*Function) []*Function {
	count := len(functions)
	sorter := &sorter{number: make([]int, count), low: make([]int, count), placed: make([]bool, count), sorted: make([]*Function, 0, count)}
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
