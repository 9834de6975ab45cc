package term

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
)

func newTable() *Table {
	tb := &Table{}
	tb.Reset()
	return tb
}

func param(tb *Table, index int) ID { return tb.Intern(Node{Kind: Param, Value: int64(index)}) }

// valueOf computes a term from its parameters. It fails on one that was given up for its size.
func valueOf(tb *Table, id ID, params []int64) (int64, bool) {
	t := tb.Get(id)
	switch t.Kind {
	case None, Const:
		return t.Value, true
	case Param:
		return params[t.Value], true
	case Fresh:
		return 0, false
	}
	x, knownX := valueOf(tb, t.A, params)
	y, knownY := valueOf(tb, t.B, params)
	if t.Kind == Offset {
		return x + t.Value, knownX
	}
	return compute(t.Op, x, y), knownX && knownY
}

func compute(op ir.Op, x, y int64) int64 {
	return map[ir.Op]int64{
		ir.OpNeg: -x, ir.OpCompl: ^x, ir.OpAdd: x + y, ir.OpSub: x - y, ir.OpMul: x * y, ir.OpAnd: x & y, ir.OpOr: x | y, ir.OpXor: x ^ y,
		ir.OpEq: truth(x == y), ir.OpNe: truth(x != y), ir.OpLt: truth(x < y), ir.OpLe: truth(x <= y), ir.OpGt: truth(x > y), ir.OpGe: truth(x >= y),
	}[op]
}

func TestSimplifyingKeepsTheValue(t *testing.T) {
	ops := []ir.Op{ir.OpNeg, ir.OpCompl, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe}
	rapid.Check(t, func(t *rapid.T) {
		tb, params := newTable(), rapid.SliceOfN(numbers, 2, 2).Draw(t, "params")
		var draw func(depth int) (ID, int64)
		draw = func(depth int) (ID, int64) {
			switch choice := rapid.IntRange(0, 2+3*depth).Draw(t, "choice"); {
			case choice < 2:
				return param(tb, choice), params[choice]
			case choice == 2:
				n := rapid.Int64Range(-2, 7).Draw(t, "constant")
				return tb.Constant(n), n
			}
			op := rapid.SampledFrom(ops).Draw(t, "op")
			x, m := draw(depth - 1)
			if op == ir.OpNeg || op == ir.OpCompl {
				return tb.Unary(op, x), compute(op, m, 0)
			}
			y, n := draw(depth - 1)
			return tb.Binary(op, x, y), compute(op, m, n)
		}
		id, want := draw(3)
		if got, known := valueOf(tb, id, params); known && got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	})
}

func TestEqualTermsKeepOneIDAsTheTableGrows(t *testing.T) {
	tb := newTable()
	for round := range 2 {
		for n := range 5000 {
			if id := tb.Constant(int64(n)); id != ID(n+1) {
				t.Fatalf("round %d: %d has id %d", round, n, id)
			}
		}
	}
}

func TestFreshValuesAreTheSameWithinATickOnly(t *testing.T) {
	const count = 1000 // enough to make the table grow
	tb := newTable()
	for tick := range 3 {
		for round := range 2 {
			for key := range count {
				if id := tb.Fresh(int64(key), 0); id != ID(tick*count+key+1) {
					t.Fatalf("tick %d, round %d: %d has id %d", tick, round, key, id)
				}
			}
		}
		tb.Tick++
	}
}

func TestAFirstMemberStandsForItsRecord(t *testing.T) {
	tb := newTable()
	record, name := param(tb, 0), ir.Hash("base")
	first, later := tb.Field(record, name), tb.Field(record, ir.Hash("node"))
	tb.At(later).Flags |= NotFirst
	if tb.Container(first, name) != record || !tb.Inside(later, record) || tb.Inside(record, later) {
		t.Error("a member lies in its record, and container_of leads back to that")
	}
	if tb.ReleasedObject(first, life.Handle) != record || tb.ReleasedObject(later, life.Handle) != later {
		t.Error("only the first member's release ends the record")
	}
}

func TestUniteIsTheSortedUnion(t *testing.T) {
	sets := rapid.Map(rapid.SliceOf(rapid.Custom(func(t *rapid.T) ir.Name { return ir.Name(rapid.IntRange(1, 20).Draw(t, "path")) })), sortedSet)
	rapid.Check(t, func(t *rapid.T) {
		x, y := sets.Draw(t, "x"), sets.Draw(t, "y")
		if got, want := Unite(x, y), sortedSet(slices.Concat(x, y)); !slices.Equal(got, want) {
			t.Errorf("got %d, want %d", got, want)
		}
	})
}

func sortedSet(paths []ir.Name) []ir.Name {
	slices.Sort(paths)
	return slices.Compact(paths)
}
