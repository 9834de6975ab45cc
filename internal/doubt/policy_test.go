package doubt

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func someDoubts(t *rapid.T, label string) []ID {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(All()), 0, 5, rapid.ID).Draw(t, label)
}

func TestEachEffectHasItsVerdict(t *testing.T) {
	if got := Decide(Set{}, Set{}); got != High {
		t.Errorf("no doubt gives %v", got)
	}
	for _, id := range All() {
		want, decides := map[Effect]Verdict{Lower: Low, Drop: Dropped}[id.Record().Effect]
		if got := Decide(Of(id), Set{}); decides && got != want {
			t.Errorf("%s gives %v, want %v", id.Record().Name, got, want)
		}
	}
}

func TestTheStrongestDoubtInForceDecides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raised, off := someDoubts(t, "raised"), someDoubts(t, "off")
		off = append(off, raised[:rapid.IntRange(0, len(raised)).Draw(t, "shared")]...)
		want := High
		for _, id := range raised {
			if !slices.Contains(off, id) {
				want = max(want, Decide(Of(id), Set{}))
			}
		}
		if got := Decide(Of(raised...), Of(off...)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSetsAgreeWithLists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) ID { return ID(rapid.IntRange(0, capacity-1).Draw(t, "id")) }), rapid.ID)
		a, b := ids.Draw(t, "a"), ids.Draw(t, "b")
		union := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
		if got := slices.Collect(Of(a...).Union(Of(b...)).All()); !slices.Equal(got, union) {
			t.Fatalf("union: got %v, want %v", got, union)
		}
		rest := Of(a...).Without(Of(b...))
		for _, id := range union {
			if rest.Has(id) == slices.Contains(b, id) {
				t.Fatalf("without: wrong about %d", id)
			}
		}
	})
}

func TestSwitches(t *testing.T) {
	id := All()[0]
	if normal := (Switches{}); !normal.On(id) || !normal.Shows(Low) || normal.Shows(Dropped) {
		t.Error("the zero value is no normal run")
	}
	if measuring := (Switches{Off: Of(id), ShowDropped: true}); measuring.On(id) || !measuring.Shows(Dropped) {
		t.Error("the switches have no effect")
	}
}

func TestRecordsAreWellFormed(t *testing.T) {
	name := regexp.MustCompile(`^(c|go)(-[a-z]+)+$`)
	for _, id := range All() {
		record := id.Record()
		if found, _ := Lookup(record.Name); found != id || !name.MatchString(record.Name) || record.Reason == "" || strings.Contains(record.Reason, "\n") {
			t.Errorf("%+v: want a name of its own and a reason of one line", record)
		}
	}
}
