package ir

import (
	"maps"
	"slices"
	"testing"
)

func TestTableAgreesWithAMap(t *testing.T) {
	var table Table[int]
	want := map[Name]int{}
	for i := range 1000 {
		name := Name(i % 300 << 6) // the zero name too, and many that start at one place
		if value, found := table.Get(name); value != want[name] || found != (i >= 300) {
			t.Fatalf("step %d: got %d, %v", i, value, found)
		}
		table.Set(name, i)
		want[name] = i
	}
	if got := slices.Sorted(table.Names()); table.Len() != len(want) || !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
		t.Errorf("%d names: %v", table.Len(), got)
	}
}
