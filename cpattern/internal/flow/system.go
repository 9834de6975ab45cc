package flow

import (
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/model"
)

// These are the promises of the C library and the loader that depend on the values of a call's arguments.

var (
	descriptorGetters = []ir.Name{ir.Hash("fileno"), ir.Hash("fileno_unlocked"), ir.Hash("dirfd")}
	// With one of these, a library stays loaded whatever becomes of this handle.
	pinningFlags = []ir.Name{ir.Hash("RTLD_NODELETE"), ir.Hash("RTLD_NOLOAD")}
	mappers      = []ir.Name{ir.Hash("mmap"), ir.Hash("mmap64")}
)

// asksForDescriptor reports whether the call gives the descriptor that is closed along with a stream.
func (lib *library) asksForDescriptor(c *call) bool {
	if c.symbol == nil || len(c.values) != 1 || !slices.Contains(descriptorGetters, c.symbol.Name) {
		return false
	}
	stream := lib.terms.At(c.values[0])
	return lib.terms.IsWritable(c.values[0]) && (stream.Kind != term.Load || !lib.tracker.isStandardStream(stream.A))
}

// noteOrigin keeps what the arguments of a creator say of its result.
func (lib *library) noteOrigin(s *state.State, c *call, m *api.Function, made term.ID) {
	switch {
	case m.Kind == model.Library && len(c.values) >= 2:
		if last := len(c.values) - 1; lib.terms.IsNull(c.values[last-1]) || lib.pins(c.values[last]) {
			s.SetMark(state.Mark{Term: made, Status: life.Retained})
		}
	case m.Kind == model.Mapping && c.symbol != nil && slices.Contains(mappers, c.symbol.Name) && len(c.values) > 1:
		lib.lengths[made] = c.values[1]
	case m.Kind == model.Handle && lib.makesFromNothing(c):
		lib.terms.At(made).Flags |= term.Sole
	}
}

func (lib *library) pins(flags term.ID) bool {
	t := lib.terms.At(flags).Node
	return t.Kind == term.Symbol && slices.Contains(pinningFlags, ir.Name(t.Value)) || t.Kind == term.Operation && t.Op == ir.OpOr && (lib.pins(t.A) || lib.pins(t.B))
}

// mayTrim reports whether the call may unmap only a part of a mapping.
func (lib *library) mayTrim(c *call, mapping term.ID) bool {
	if length, known := lib.lengths[mapping]; known && len(c.values) > 1 {
		return !lib.terms.Mentions(c.values[1], length) && !lib.terms.Is(c.values[1], term.Blurred)
	}
	return !lib.terms.Is(mapping, term.Acquired) && lib.terms.KindOf(mapping) != term.Load
}

func (lib *library) isOrphan(s *state.State, value term.ID) bool {
	m := s.Mark(value)
	return m != nil && m.InPlace
}

// endLoan makes what was borrowed an object of its own, wherever the path holds it.
func (lib *library) endLoan(s *state.State, loan term.ID) {
	if t := lib.terms.At(loan); t.Kind != term.Element || lib.terms.KindOf(t.B) != term.Fresh {
		return
	}
	own := lib.terms.Fresh(term.KeyOf(loan), 0)
	s.SetFact(own, s.ValuesOf(loan))
	for i, c := range s.Cells {
		if lib.terms.Inside(c.Value, loan) {
			s.Cells[i].Value = lib.terms.Replace(c.Value, loan, own)
		}
	}
}

// writeMembers is for a write that starts at one member of a record, and runs on over the later ones.
// It reports whether the first argument is such a place, and has been written.
func (lib *library) writeMembers(s *state.State, c *call, m *api.Function) bool {
	if !m.Extent.Buffers.Has(0) {
		return false
	}
	size := lib.code.Expr(lib.code.Uncast(c.args[len(c.args)-1]))
	object, of, first := lib.startingMember(c, size)
	record := lib.program.Record(lib.code.Unit, of)
	if record == nil || record.Union || !lib.terms.IsWritable(object) {
		return false
	}
	start := slices.IndexFunc(record.Fields, func(f ir.Field) bool { return f.Name == first })
	if start < 0 || first == 0 || slices.ContainsFunc(record.Fields[start:], func(f ir.Field) bool { return f.Name == 0 }) {
		s.Overwrite(object, lib.terms.Forgotten(object))
		return true
	}
	toTheEnd := size.Op == ir.OpSub && link.Same(lib.code.Measured(lib.code.Expr(size.X)), of) && lib.code.Expr(size.Y).Op == ir.OpOffsetof && lib.code.Expr(size.Y).Name() == first
	zeroes := toTheEnd && c.symbol != nil && fillers[c.symbol.Name] && (len(c.values) == 2 || lib.terms.IsNull(c.values[1]))
	for i := start; i < len(record.Fields); i++ {
		member := lib.memberOf(object, of, record, i)
		fill := lib.terms.Forgotten(member)
		if zeroes {
			fill = lib.terms.Constant(0)
		}
		s.Overwrite(member, fill)
	}
	return true
}

// startingMember reads `&p->member` with a size that is worked out from offsets, and `(char *)p + offset`. The member may be unknown.
func (lib *library) startingMember(c *call, size *ir.Expr) (object term.ID, record ir.Type, member ir.Name) {
	place, at := lib.code.Expr(lib.code.Uncast(c.args[0])), lib.terms.At(c.values[0]).Node
	switch inner := lib.code.Operand(place); {
	case place.Op == ir.OpAdd && at.Kind == term.Element && inner.Op == ir.OpCast && link.Pointee(lib.code.Written(inner)).Kind != ir.Struct:
		offset := lib.code.Expr(lib.code.Uncast(place.Y))
		if offset.Op == ir.OpOffsetof {
			member = offset.Name()
		}
		if record = link.Pointee(lib.code.TypeOf(lib.code.Uncast(place.X))); !link.Same(lib.code.Measured(offset), record) {
			return at.A, record, member
		}
	case place.Op == ir.OpAddr && at.Kind == term.Field && (inner.Op == ir.OpArrow || inner.Op == ir.OpMember) && size.Op == ir.OpSub:
		return at.A, lib.code.Owner(place.X), inner.Name()
	}
	return 0, ir.Type{}, 0
}

// printsToMemory recognizes sprintf and snprintf with a literal format.
func (lib *library) printsToMemory(c *call) bool {
	if c.ignored || c.model == nil || !c.model.Prints {
		return false
	}
	format := c.model.Format.Index()
	return format >= 0 && format < len(c.args) && lib.code.Expr(lib.code.Uncast(c.args[format])).Op == ir.OpString
}

// printedLength returns what to assume of the result. A fact about one that is kept would keep paths apart, and force joins that lose more.
func (lib *library) printedLength(c *call, result term.ID) term.ValueSet {
	lengths := printedLengths(lib.code.Expr(lib.code.Uncast(c.args[c.model.Format.Index()])).Name().String())
	if c.asked {
		return lengths
	}
	if lengths.Low >= 0 {
		lib.terms.At(result).Flags |= term.Length
	}
	return term.AnyValue
}

// printedLengths returns what printing to memory can give. Only a wide character, or a width with no bound, can make it fail.
func printedLengths(format string) term.ValueSet {
	lengths := term.NonNegative
	for format != "" {
		text, rest, found := strings.Cut(format, "%")
		if text != "" {
			lengths = term.Positive
		}
		if !found {
			break
		}
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("#0123456789-+ '.hlLqjzt", r) })
		if end < 0 || !strings.ContainsRune("diouxXcspfgeFGE%", rune(rest[end])) || strings.ContainsRune("cs", rune(rest[end])) && strings.Contains(rest[:end], "l") {
			return term.AnyValue
		}
		if rest[end] != 's' && !strings.Contains(rest[:end], ".") {
			lengths = term.Positive
		}
		format = rest[end+1:]
	}
	return lengths
}

var duplicatorName = ir.Hash("strdup")

// allocatesItsResult recognizes a call with no buffer, which gives a new string as strdup does.
func (fr *frame) allocatesItsResult(plan *callPlan) bool {
	if plan.model == nil {
		return false
	}
	buffer := plan.model.AllocatesWithout.Index()
	return buffer >= 0 && buffer < len(plan.args) && fr.code.Expr(fr.code.Uncast(plan.args[buffer])).Op == ir.OpInt
}
