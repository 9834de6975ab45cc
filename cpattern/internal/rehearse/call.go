package rehearse

import (
	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// call returns no value if the callee does not return.
func (r *run) call(f *frame, c *call) value {
	roles := r.rolesOf(c.name)
	if f.caller == nil {
		r.beginStep(f, roles)
		defer r.endStep(f, roles)
	}
	args := make([]value, len(c.args))
	for i, arg := range c.args {
		args[i] = f.values[arg]
	}
	var result value
	switch {
	case c.symbol == nil:
		whole := r.withoutParts(args)
		// An address that a callback computes from its argument does not make its caller an allocator.
		if result = r.callPointer(f, c, roles, args); !roles.Has(names.RoleFrees) {
			for _, id := range whole {
				r.at(id).hasParts = false
			}
		}
	case c.symbol.NoReturn || c.symbol.Model != nil && c.symbol.Model.NoReturn:
		return value{}
	case c.symbol.Function != nil:
		before := r.clock
		result = r.enter(f, c.symbol.Function, args, f.reach())
		// Where a body frees its argument in one of several ways, its name says that it always does.
		if len(args) == 1 && roles.Has(names.RoleFrees) && r.at(args[0].id).offered > before {
			r.release(f, args[0])
		}
	case c.symbol.Ambiguous:
		result = r.unknown(args...)
		r.passToUnknown(args, roles.Has(names.RoleTearsDown))
	default:
		r.callBack(f, roles, args)
		result = r.callLibrary(f, r.Program.ModelOf(c.symbol), roles, args)
	}
	// What led up to a step that does not come back has not happened for those that follow.
	if f.caller == nil && result.id == 0 {
		r.forgetEnds()
	}
	// What a step returns may tell whether it has ended anything.
	result.changed = result.changed || f.caller == nil && r.lastEnd > r.stepStart
	if t := r.at(result.id); t.form == anonymous && (roles.Has(names.RoleCounts) || len(args) == 2 && args[1].id == minusOne) {
		t.form = count
	} else if t.form == anonymous && f.caller == nil {
		t.named, t.label, t.record = true, f.op.label, f.op.record
	}
	if len(args) > 0 && roles.Has(names.RoleSetsUp) && r.at(args[0].id).form != content {
		r.at(args[0].id).end = nil
	}
	return result
}

func (r *run) withoutParts(args []value) (whole []thingID) {
	for _, arg := range args {
		if !r.at(arg.id).hasParts {
			whole = append(whole, arg.id)
		}
	}
	return whole
}

func (r *run) callKey(f *frame, key ir.Name, args []value, here reach) value {
	if callee := r.Program.Function(key); callee != nil {
		return r.enter(f, callee, args, here)
	}
	return r.callLibrary(f, r.Program.ModelOfKey(key), 0, args)
}

// callLibrary is for a function with no body. It may have no model either.
func (r *run) callLibrary(f *frame, m *api.Function, roles names.CRoles, args []value) value {
	result := r.unknown(args...)
	for _, arg := range args {
		result.changed = result.changed || r.isEarlier(r.at(arg.id).emptied)
	}
	if m == nil {
		r.callUnknown(f, roles, args)
		return result
	}
	for i, arg := range args {
		switch {
		case i == m.Releases.Index() && m.Releases.Indirect:
			r.takeBack(f, arg)
		case i == m.Releases.Index():
			if r.use(f, arg, released); !m.Counted && !m.Acquires.IsSet() {
				r.release(f, arg)
			}
		case i == m.Destroys.Index():
			if !m.Lingers { // or its members are still its user's to read
				r.destroy(f, arg)
			}
		case i == m.Initializes.Index(), i == m.Acquires.Index(), m.Writes.Has(i):
			r.use(f, arg, dereferenced)
			r.overwrite(arg.id)
			r.at(arg.id).emptied = r.clock
		case m.Ignores.Has(i), m.Format.IsSet() && i > m.Format.Index():
		case i == 0 && m.Kind == model.Lock:
			r.use(f, arg, locked)
		default:
			r.use(f, arg, handedOver)
		}
	}
	return result
}

func (r *run) callUnknown(f *frame, roles names.CRoles, args []value) {
	if len(args) == 0 || roles.Has(names.RoleOnlyLooks) {
		return
	}
	switch t := r.at(args[0].id); {
	case len(args) == 1 && roles.Has(names.RoleFrees) && t.form == content:
		r.use(f, args[0], released)
		r.release(f, args[0])
		return
	case t.form == cleared && !r.wasReleased(t.also), roles.Has(names.RoleTearsDown | names.RoleListEnd), roles.Has(names.RoleSetsUp) && t.form != content:
	default:
		r.use(f, args[0], operatedOn)
	}
	r.passToUnknown(args, roles.Has(names.RoleTearsDown))
}

// passToUnknown forgets what is at the addresses. Code that tears down may also empty what a pointer leads to.
func (r *run) passToUnknown(args []value, empties bool) {
	for _, arg := range args {
		if t := r.at(arg.id); t.form == variable || t.form >= member || empties && t.form == content && r.owned[t.record] != arg.id {
			if r.overwrite(arg.id); empties {
				t.emptied = r.clock
			}
		}
	}
}

// takeBack releases the pointer at an address, and leaves null there.
func (r *run) takeBack(f *frame, address value) {
	pointer := r.load(address, 0)
	r.use(f, pointer, released)
	r.release(f, pointer)
	r.assign(f, address, value{id: zero})
}
