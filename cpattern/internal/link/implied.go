package link

import (
	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
)

// Implied is what the project's own use shows of a function with no body and no model.
type Implied struct {
	Name ir.Name
	// Index is that of the argument that it ends, or -1 if it makes its result.
	Index                      int
	InPlace, Counted, Parented bool
}

func (m Implied) model() *api.Function {
	switch {
	case m.Index < 0:
		return &api.Function{Acquires: api.Operand{Result: true}, Kind: model.Handle, Fails: model.FailsNull, Keeps: ^api.Set(0), Parents: api.Set(bit(m.Parented))}
	case m.InPlace:
		// Like a lock, it must be ended once for each time that it is set up.
		return &api.Function{Destroys: api.Argument(0), Kind: model.Lock, AcceptsNull: true}
	}
	// Whether it takes null is unknown, so null must not be reported.
	return &api.Function{
		Releases: api.Argument(m.Index), Kind: model.Handle, AcceptsNull: true, Fails: model.FailsNonzero, On: model.OnSuccess,
		Counted: m.Counted, Keeps: ^api.Set(1 << m.Index),
	}
}

// imply gives the program those models, and returns a digest of them.
func (p *Program) imply(all []Implied) (digest ir.Name) {
	p.implied, p.paired = all, make(map[ir.Name]*api.Function, len(all))
	for _, m := range all {
		p.paired[m.Name] = m.model()
		digest += Combine(Combine(m.Name, ir.Name(m.Index)), bit(m.Parented)<<2|bit(m.Counted)<<1|bit(m.InPlace))
	}
	return digest
}
