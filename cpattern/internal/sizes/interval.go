package sizes

import (
	"fmt"
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// interval is a number of bytes that lies between two bounds.
type interval struct{ least, most int64 }

// unbounded is beyond any real size, and small enough that a sum of two does not overflow.
const unbounded = 1 << 60

var (
	anySize  = interval{0, unbounded}
	someSize = interval{1, unbounded} // of a type that is out of sight
)

func exactly(n int64) interval { return interval{n, n} }

func (i interval) isBounded() bool { return i.most < unbounded }

func (i interval) plus(j interval) interval {
	return interval{min(i.least+j.least, unbounded), min(i.most+j.most, unbounded)}
}

// minus takes it that the difference is not negative.
func (i interval) minus(j interval) interval {
	difference := interval{max(i.least-j.most, 0), max(i.most-j.least, 0)}
	if !i.isBounded() {
		difference.most = unbounded
	}
	return difference
}

func (i interval) times(j interval) interval {
	return interval{product(i.least, j.least), product(i.most, j.most)}
}

func product(a, b int64) int64 {
	if high, _ := bits.Mul64(uint64(a), uint64(b)); high != 0 || a*b < 0 {
		return unbounded
	}
	return min(a*b, unbounded)
}

// exceeds reports whether i is the greater, whatever the two are.
func (i interval) exceeds(j interval) bool { return j.isBounded() && i.least > j.most }

// isBelow reports whether i is the smaller where both are packed, and where neither is.
func (i interval) isBelow(j interval) bool {
	return j.exceeds(i) || i.isBounded() && j.isBounded() && i.least < j.least && i.most <= j.most
}

// matches reports whether the two are equal where both are packed, or where neither is.
func (i interval) matches(j interval) bool {
	return i.isBounded() && j.isBounded() && (i.least == j.least || i.most == j.most)
}

func (i interval) describeLeast() string { return i.describe("at least ", i.least) }
func (i interval) describeMost() string  { return i.describe("at most ", i.most) }

func (i interval) describe(qualifier string, bound int64) string {
	switch {
	case i.least != i.most:
		return fmt.Sprintf("%s%d bytes", qualifier, bound)
	case bound == 1:
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", bound)
}

// maxLayoutFields bounds the work on one type, whose records can nest exponentially.
const maxLayoutFields = 2000

// layout works out sizes on a 64-bit target. A record lies between its size packed and its size padded.
type layout struct {
	*checker
	budget int
}

// extentOf returns the size of an expanded type.
func (c *checker) extentOf(t ir.Type) interval {
	size, _ := (&layout{c, maxLayoutFields}).of(t)
	return size
}

func (l *layout) of(t ir.Type) (size interval, alignment int64) {
	l.budget--
	switch {
	case l.budget < 0:
		return anySize, 1
	case t.Outer() == ir.Array && t.Length == 0:
		return anySize, pointerSize
	case t.Outer() == ir.Array:
		size, alignment = l.of(t.Inner())
		return size.times(exactly(int64(t.Length))), alignment
	}
	system, ofSystem := systemSizes[t.Base]
	ofSystem = ofSystem && t.Kind == ir.Struct && t.Shape == 0
	if record := l.Program.Record(l.Unit, t); record != nil {
		if size, alignment = l.ofRecord(record); ofSystem { // the project's definition may only stand in where the system has none
			size = interval{min(size.least, system.least), max(size.most, system.most)}
		}
		return size, alignment
	}
	if n := l.Program.Size(l.Unit, t); n != 0 {
		return exactly(n), n
	}
	if ofSystem {
		return system, pointerSize
	}
	return someSize, pointerSize
}

func (l *layout) ofRecord(record *ir.Record) (total interval, alignment int64) {
	alignment = 1
	for i, field := range record.Fields {
		size, aligned := l.of(l.Program.Expand(l.Unit, field.Type))
		// Bit-fields share their storage, and so do the fields of one name that the arms of an #if declare.
		if field.Type.IsBitField() || field.Name != 0 && i > 0 && record.Fields[i-1].Name == field.Name {
			size.least = 0
		}
		if alignment = max(alignment, aligned); record.Union {
			total = interval{max(total.least, size.least), max(total.most, size.most)}
		} else {
			total = padded(total, aligned).plus(size)
		}
	}
	return padded(total, alignment), alignment
}

func padded(size interval, alignment int64) interval {
	size.most = min((size.most+alignment-1)/alignment*alignment, unbounded)
	return size
}

// embeds reports whether the record outer holds one of type inner, and more. It is then the larger, though neither size be known.
func (c *checker) embeds(outer, inner ir.Type) bool {
	record := c.Program.Record(c.Unit, outer)
	if record == nil || record.Union || len(record.Fields) < 2 || inner.Shape != 0 || link.IsNumber(inner) || inner.Kind != ir.Struct && inner.Kind != ir.Typedef {
		return false
	}
	holds, more := false, false
	for _, field := range record.Fields {
		t := c.Program.Expand(c.Unit, field.Type)
		if !holds && link.Same(t, inner) && !field.Type.IsBitField() {
			holds = true
		} else {
			more = more || t.Outer() != ir.Array || t.Length != 0
		}
	}
	return holds && more
}
