package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// A container's destructor and the join of a thread run whatever function that one object was made with.

// trustees are the functions of a file that hand over one of the project's, or else one with that name.
type trustees struct {
	unit    *link.Unit
	library ir.Name
}

var freeName = ir.Hash("free")

func (s *Stage) trustsOf(who trustees) []trust {
	s.noteRead(who.unit)
	trusts, known := s.trusts[who]
	if known {
		return trusts
	}
	for _, function := range who.unit.Functions {
		if _, taken := function.Named(); len(taken) > 0 || slices.Contains(function.Symbols, who.library) {
			trusts = append(trusts, s.scriptOf(function).trusts...)
		}
	}
	s.trusts[who] = trusts
	return trusts
}

// eachTrust visits the functions that an object was made with, in the file of the frame that has it.
func (r *run) eachTrust(f *frame, object value, library ir.Name, visit func(t trust, place thingID)) {
	place := object.id
	if r.at(place).form == content {
		place = r.at(place).of
	}
	slot := r.slotOf(place)
	if !r.at(place).named || slot.Name == 0 {
		return
	}
	for ; f.caller != nil && len(f.args) > 0 && f.args[0].id == object.id; f = f.caller {
	}
	for _, t := range r.trustsOf(trustees{f.function.Unit, library}) {
		if t.slot == slot {
			visit(t, place)
		}
	}
}

// callTrusted reports whether a call through a pointer is that of a function which an object on the way was made with.
func (r *run) callTrusted(f *frame, class *link.Class, args []value) (called bool) {
	var library ir.Name
	if slices.Contains(class.Models, r.Program.ModelNamed(freeName)) {
		library = freeName
	}
	for outer := f; outer.caller != nil && !called; outer = outer.caller {
		if len(outer.args) == 0 {
			continue
		}
		r.eachTrust(outer.caller, outer.args[0], library, func(t trust, place thingID) {
			if t.function != library && !slices.Contains(class.Functions, r.Program.Function(t.function)) {
				return
			}
			if called = true; t.takesOwner && len(args) == 1 && r.at(place).form == member {
				args = []value{{id: r.at(place).of}}
			}
			f.trusting = true
			r.callKey(f, t.function, args, f.reach())
			f.trusting = false
		})
	}
	return called
}

// callBack is for a library's function that ends an object or joins a thread.
func (r *run) callBack(f *frame, roles names.CRoles, args []value) {
	const ends = names.RoleFrees | names.RoleEndsInPlace
	if len(args) == 0 || !roles.Has(ends|names.RoleJoins) || !r.isAnythingEnded() {
		return
	}
	r.eachTrust(f, args[0], 0, func(t trust, _ thingID) {
		if callee := r.Program.Function(t.function); callee != nil && (roles.Has(names.RoleJoins) || r.rolesOf(callee.Name).Has(ends)) {
			here := f.reach()
			here.unsure, here.guessed = true, here.guessed || roles.Has(names.RoleJoins)
			r.enter(f, callee, nil, here)
		}
	})
}
