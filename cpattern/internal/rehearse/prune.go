package rehearse

import (
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// isPure reports whether an op does nothing but give a value.
func (o *op) isPure() bool {
	switch o.code {
	case opUnknown, opConstant, opSetting, opFunction, opEither, opEquals, opLess, opMask, opCompute:
		return true
	default:
		return false
	}
}

// eachOperand visits the registers that an op reads.
func (s *script) eachOperand(o *op, visit func(*register)) {
	if o.code != opCall {
		visit(&o.a)
		visit(&o.b)
		return
	}
	k := &s.calls[o.b]
	visit(&k.pointer)
	for i := range k.args {
		visit(&k.args[i])
	}
}

// prune drops the values that nothing reads.
func (c *compiler) prune() {
	s := &c.out
	moved := append(c.moved[:0], make([]register, len(s.ops)+1)...) // first not 0 if the op is needed, then its new place
	need := func(r *register) { moved[*r] = 1 }
	for i := range s.blocks {
		need(&s.blocks[i].value)
	}
	for at := len(s.ops) - 1; at > 0; at-- {
		if o := &s.ops[at]; moved[at] != 0 || !o.isPure() {
			moved[at] = 1
			s.eachOperand(o, need)
		}
	}
	kept, move := s.ops[:1], func(r *register) { *r = moved[*r] }
	moved[0] = 0
	for at := 1; at < len(moved); at++ {
		isNeeded := moved[at] != 0
		if moved[at] = register(len(kept)); isNeeded {
			s.eachOperand(&s.ops[at], move)
			kept = append(kept, s.ops[at])
		}
	}
	for i := range s.blocks {
		move(&s.blocks[i].value)
		move(&s.blocks[i].end)
	}
	s.ops, c.moved = kept, moved
}

// Digest is the same for two versions of a callee's code only if no rehearsal can tell them apart, but for positions.
// The declarations must be the same.
func Digest(program *link.Program, function *link.Function, body *ir.Body) (digest ir.Name) {
	add := func(parts ...ir.Name) {
		for _, part := range parts {
			digest = link.Combine(digest, part)
		}
	}
	flag := func(flags ...bool) {
		for _, isSet := range flags {
			if digest = link.Combine(digest, 0); isSet {
				digest++
			}
		}
	}
	s := new(compiler).compileBody(program, function, body)
	for _, o := range s.ops {
		add(ir.Name(o.code), o.name, o.label, o.record, ir.Name(o.a), ir.Name(o.b))
	}
	for _, b := range s.blocks {
		add(ir.Name(b.end), ir.Name(b.value), ir.Name(b.exit), ir.Name(b.next[0]), ir.Name(b.next[1]), ir.Name(b.join))
		flag(b.leaves[0], b.leaves[1], b.inLoop, b.doomed, b.optional)
	}
	for _, k := range s.calls {
		add(k.name, k.slot.Record, k.slot.Name, ir.Name(k.pointer), ir.Name(len(k.args)))
		for _, arg := range k.args {
			add(ir.Name(arg))
		}
	}
	return digest
}
