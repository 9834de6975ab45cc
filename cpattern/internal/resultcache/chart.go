package resultcache

import (
	"encoding/binary"
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// KeepChart saves the program's, unless it is there, and returns its key.
func (c *Cache) KeepChart() cache.Key {
	key := c.key(fmt.Sprintf("chart %x %x", uint64(c.bearings()), uint64(c.program.Shared())))
	if !c.store.Has(key) {
		chart := c.program.Chart()
		const perFunction = 24
		size := perFunction*len(chart.Orders) + 5*(len(chart.Callees.Items)+len(chart.Members.Items)+len(chart.Holders.Items))
		c.store.Put(key, encodeInto(size, chart, codeChart))
	}
	return key
}

// ReadChart returns nil for one that is lost, and lets the next run keep it again.
func ReadChart(store *cache.Store, key cache.Key) *link.Chart {
	chart := &link.Chart{}
	if data, found := store.Get(key); !found || !decode(data, chart, codeChart) {
		store.Remove(key)
		return nil
	}
	return chart
}

func codeChart(c *codec, chart *link.Chart) {
	words(c, &chart.Firsts)
	words(c, &chart.Orders)
	for _, lists := range []*link.Lists{&chart.Callees, &chart.Dispatches, &chart.Members, &chart.Holders} {
		words(c, &lists.Ends)
		words(c, &lists.Items)
	}
	blob(c, &chart.Called)
	list(c, &chart.Invokers, func(c *codec, i *link.Invoker) {
		number(c, &i.Order)
		number(c, &i.Parameters)
	})
	list(c, &chart.Classes, func(c *codec, class *link.ChartedClass) {
		codeNames(c, &class.Models)
		flags(c, &class.Open, &class.Passed)
	})
	list(c, &chart.Implied, func(c *codec, m *link.Implied) {
		name(c, &m.Name)
		number(c, &m.Index)
		flags(c, &m.InPlace, &m.Counted, &m.Parented)
	})
	list(c, &chart.OwnLibraries, text)
	codeNames(c, &chart.Enders)
	codeNames(c, &chart.Destroyed)
}

// words is for long lists, where speed counts for more than size.
func words(c *codec, items *[]int32) {
	count := len(*items)
	if number(c, &count); c.reading {
		data := c.take(4 * count)
		*items = make([]int32, len(data)/4)
		_, _ = binary.Decode(data, binary.LittleEndian, *items) // the sizes agree
	} else {
		c.data, _ = binary.Append(c.data, binary.LittleEndian, *items)
	}
}
