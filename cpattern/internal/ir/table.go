package ir

import "iter"

// Table maps names to values. Names are hashes already, so it takes half the time of a map. Its zero value is empty.
type Table[V any] struct {
	entries []tableEntry[V]
	count   int
}

type tableEntry[V any] struct {
	name   Name
	value  V
	filled bool
}

// place returns where the name is, or would go.
func (t *Table[V]) place(name Name) *tableEntry[V] {
	for i := int(name); ; i++ {
		if at := &t.entries[i&(len(t.entries)-1)]; at.name == name || !at.filled {
			return at
		}
	}
}

// Get returns the name's value, if it has one.
func (t *Table[V]) Get(name Name) (value V, found bool) {
	if t.count == 0 {
		return value, false
	}
	at := t.place(name)
	return at.value, at.filled
}

// Set gives the name a value.
func (t *Table[V]) Set(name Name, value V) {
	const smallest = 32
	if 3*t.count >= 2*len(t.entries) {
		old := t.entries
		t.entries = make([]tableEntry[V], max(smallest, 2*len(old)))
		for _, entry := range old {
			if entry.filled {
				*t.place(entry.name) = entry
			}
		}
	}
	at := t.place(name)
	if !at.filled {
		t.count++
	}
	*at = tableEntry[V]{name, value, true}
}

// Len returns how many names have a value.
func (t *Table[V]) Len() int { return t.count }

// Names yields those names, in no fixed order.
func (t *Table[V]) Names() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for i := range t.entries {
			if t.entries[i].filled && !yield(t.entries[i].name) {
				return
			}
		}
	}
}

// Clear empties the table. It lets go of a large one, whose clearing would cost more than most uses do.
func (t *Table[V]) Clear() {
	const mostKept = 1024
	if len(t.entries) > mostKept {
		t.entries = nil
	} else if t.count > 0 {
		clear(t.entries)
	}
	t.count = 0
}
