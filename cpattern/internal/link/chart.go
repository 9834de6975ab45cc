package link

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Chart is what linking has worked out and the walk of a function needs, as plain data.
// It holds for as long as every file declares the same and has the same survey.
type Chart struct {
	// Firsts has for each unit the number of functions in earlier ones, and Orders has each function's Order in that sequence.
	Firsts, Orders []int32
	// These are by Order. Dispatches are indexes of classes.
	Callees, Dispatches Lists
	Called              []byte
	// Invokers are the functions that call through a parameter, sorted.
	Invokers []Invoker

	Classes []ChartedClass
	Members Lists // by class, each a function's Order

	// Holders is a hash table of the units that offer a name or define a key. Each item has a unit's index, and bits of the name above it.
	Holders Lists

	Implied           []Implied
	OwnLibraries      []string
	Enders, Destroyed []ir.Name
}

// Lists are many lists of numbers in one.
type Lists struct{ Ends, Items []int32 }

func (l *Lists) at(index int) []int32 {
	if index == 0 {
		return l.Items[:l.Ends[0]]
	}
	return l.Items[l.Ends[index-1]:l.Ends[index]]
}

func (l *Lists) end() { l.Ends = append(l.Ends, int32(len(l.Items))) }

func (l *Lists) addOrders(functions []*Function) {
	for _, function := range functions {
		l.Items = append(l.Items, int32(function.Order))
	}
	l.end()
}

// Invoker is a function, by its Order, and the parameters that it calls through.
type Invoker struct {
	Order      int
	Parameters api.Set
}

// ChartedClass is a Class without its functions, and with the keys of its models.
type ChartedClass struct {
	Models       []ir.Name
	Open, Passed bool
}

// Chart returns that of a connected program.
func (p *Program) Chart() *Chart {
	c := &Chart{
		Orders: make([]int32, 0, len(p.Functions)), Called: make([]byte, len(p.Functions)), Implied: p.implied,
		OwnLibraries: slices.Sorted(maps.Keys(p.ownLibraries)), Enders: slices.Sorted(maps.Keys(p.enders)), Destroyed: slices.Sorted(maps.Keys(p.destroyed)),
	}
	for _, unit := range p.Units {
		c.Firsts = append(c.Firsts, int32(len(c.Orders)))
		for _, function := range unit.Functions {
			c.Orders = append(c.Orders, int32(function.Order))
		}
	}
	classes := map[*Class]int32{}
	for order, function := range p.Functions {
		c.Called[order] = byte(bit(function.Called))
		if c.Callees.addOrders(function.Callees); function.calledParameters != 0 {
			c.Invokers = append(c.Invokers, Invoker{order, function.calledParameters})
		}
		for _, d := range function.dispatches {
			if _, known := classes[d.class]; !known {
				classes[d.class], c.Classes = int32(len(c.Classes)), append(c.Classes, ChartedClass{d.class.modelKeys, d.class.Open, d.class.Passed})
				c.Members.addOrders(d.class.Functions)
			}
			c.Dispatches.Items = append(c.Dispatches.Items, classes[d.class])
		}
		c.Dispatches.end()
	}
	c.listHolders(p)
	return c
}

const holdersPerBucket = 8

func (c *Chart) listHolders(p *Program) {
	each := func(visit func(name ir.Name, unit int32)) {
		for i := range p.offers.entries {
			visit(p.offers.entries[i].Name, p.offers.entries[i].unit)
		}
		for _, function := range p.Functions {
			visit(function.Key, int32(function.Unit.Index))
		}
	}
	count := len(p.offers.entries) + len(p.Functions)
	c.Holders = Lists{Ends: make([]int32, count/holdersPerBucket+1), Items: make([]int32, count)}
	next := c.Holders.Ends // first each bucket's size, then its next free place, and so at last its end
	each(func(name ir.Name, _ int32) { next[c.bucketOf(name)]++ })
	start := int32(0)
	for i, size := range next {
		next[i], start = start, start+size
	}
	each(func(name ir.Name, unit int32) {
		at := &next[c.bucketOf(name)]
		c.Holders.Items[*at] = c.tagOf(name) | unit
		*at++
	})
}

func (c *Chart) bucketOf(name ir.Name) int { return int(uint32(name) % uint32(len(c.Holders.Ends))) }

func (c *Chart) unitMask() int32 { return 1<<bits.Len(uint(len(c.Firsts))) - 1 }

func (c *Chart) tagOf(name ir.Name) int32 { return int32(name>>32) &^ c.unitMask() }

// holdersOf returns, in order, the units that offer the name or define it as a key, and rarely another.
func (c *Chart) holdersOf(name ir.Name) (units []int32) {
	for _, item := range c.Holders.at(c.bucketOf(name)) {
		if item&^c.unitMask() == c.tagOf(name) {
			units = append(units, item&c.unitMask())
		}
	}
	slices.Sort(units)
	return slices.Compact(units)
}

// OrdersIn returns the Order of each function of a unit.
func (c *Chart) OrdersIn(unit int) []int32 {
	if unit+1 == len(c.Firsts) {
		return c.Orders[c.Firsts[unit]:]
	}
	return c.Orders[c.Firsts[unit]:c.Firsts[unit+1]]
}

// Spread goes through the functions, callees first, that are in the units or have a callee for which visit was true.
// It returns, by Order, what visit said.
func (c *Chart) Spread(units []int, visit func(order int) bool) []bool {
	marked, isStart, first := make([]bool, len(c.Orders)), make([]bool, len(c.Orders)), len(c.Orders)
	for _, unit := range units {
		for _, order := range c.OrdersIn(unit) {
			isStart[order], first = true, min(first, int(order))
		}
	}
	isMarked, hasSpread := func(order int32) bool { return marked[order] }, false
	for order := first; order < len(marked); order++ {
		if isStart[order] || hasSpread && slices.ContainsFunc(c.Callees.at(order), isMarked) {
			marked[order] = visit(order)
			hasSpread = hasSpread || marked[order]
		}
	}
	return marked
}
