package flow

import (
	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
)

// A shallow copy of a record shares the pointers of its source.

// mostCopiedPointers keeps one copy from crowding the other cells out of a path.
const mostCopiedPointers = 16

var copiers = map[ir.Name]bool{ir.Hash("memcpy"): true, ir.Hash("memmove"): true, ir.Hash("__builtin_memcpy"): true}

// copyByCall is for a call that has written its first argument.
func (fr *frame) copyByCall(s *state.State, c *call) {
	if c.symbol == nil || !copiers[c.symbol.Name] || len(c.args) != 3 {
		return
	}
	record := fr.code.Measured(fr.code.Expr(fr.code.Uncast(c.args[2])))
	if link.Same(record, link.Pointee(fr.code.TypeOf(fr.code.Uncast(c.args[0])))) {
		fr.sharePointers(s, c.values[0], c.values[1], record, c.id)
	}
}

// copyByValue is for an assignment or an initializer that has been made.
func (ev *evaluator) copyByValue(s *state.State, copied term.ID, to ir.Type, source ir.ExprID) {
	if op := ev.code.Expr(source).Op; to.Kind == ir.Struct && to.Shape == 0 && (op == ir.OpLocal || op >= ir.OpMember && op <= ir.OpDeref) && ev.isPlain(source) {
		ev.sharePointers(s, copied, ev.address(s, source), to, source)
	}
}

// isPlain reports whether an expression changes nothing, so that it can be evaluated again.
func (fr *frame) isPlain(id ir.ExprID) bool {
	e := fr.code.Expr(id)
	plain := e.Op != ir.OpAssign && e.Op != ir.OpUpdate && e.Op != ir.OpPostfix
	cfg.Operands(fr.code.Code, e, func(operand ir.ExprID) { plain = plain && fr.isPlain(operand) })
	return plain
}

// sharePointers is for a copy that has just been overwritten as a whole.
func (fr *frame) sharePointers(s *state.State, copied, source term.ID, of ir.Type, at ir.ExprID) {
	// A global record is a template, whose members no two copies own.
	if !fr.terms.IsWritable(copied) || !fr.terms.IsWritable(source) || fr.terms.At(source).Path != 0 || copied == source {
		return
	}
	isNew := fr.terms.Is(copied, term.Acquired) || fr.terms.KindOf(copied) == term.Local
	record := fr.program.Record(fr.code.Unit, of)
	if record == nil || record.Union {
		return
	}
	shared := 0
	for i, field := range record.Fields {
		if t := fr.program.Expand(fr.code.Unit, field.Type); field.Name == 0 || t.Outer() != ir.Pointer || t.Inner().Outer() == ir.Func || t.Const {
			continue
		}
		if shared++; shared > mostCopiedPointers {
			break
		}
		if value := s.Peek(fr.memberOf(source, of, record, i)); fr.terms.Is(value, term.Acquired) || isNew && fr.terms.At(value).FromEntry() && !fr.terms.IsBlank(value) {
			s.Store(fr.memberOf(copied, of, record, i), value)
		}
	}
	fr.raise(s, event.Event{Kind: event.Copy, Value: copied, Other: source, Site: trace.Site{Expr: at}})
}

// memberOf returns the address of a field that no expression names.
func (fr *frame) memberOf(object term.ID, of ir.Type, record *ir.Record, index int) term.ID {
	name := record.Fields[index].Name
	member := fr.terms.Field(object, name)
	if t := fr.terms.At(member); t.Slot.Name == 0 {
		if t.Slot = (link.Slot{Record: of.Base, Name: name}); index > 0 {
			t.Flags |= term.NotFirst
		}
	}
	return member
}
