package rehearse

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/names"
)

// A pointer with several targets may not hold the one that comes too late, so only one such guess is made on the way to a use.
// It is made among fewTargets, or among mostTargets for a destructor, as shutdown ends objects of every kind.
const fewTargets, mostTargets = 4, 16

func (r *run) callPointer(f *frame, c *call, roles names.CRoles, args []value) value {
	pointer := f.values[c.pointer]
	r.use(f, pointer, dereferenced)
	if t := r.at(pointer.id); t.form == code {
		return r.callKey(f, t.name, args, f.reach())
	}
	class, table := f.function.Class(c.slot), r.tableOf(pointer.id)
	// The callback of a container is the one that its owner passed. What a global holds is meant for all who call through it.
	isHook := r.isGlobal(pointer.id) && (r.at(pointer.id).depth <= 2 || roles.Has(names.RoleTearsDown) && len(args) == 0)
	isOwn := isHook || !class.Passed
	switch target := r.Program.Cell(table, c.slot.Name); {
	case target != nil:
		return r.enter(f, target, args, f.reach())
	case len(args) == 1 && c.name == 0 && len(f.args) == 1 && args[0].id == f.args[0].id && r.rolesOf(f.function.Name).Has(names.RoleEndsInPlace):
		r.destruct(f, args[0])
	case class.Passed && r.callTrusted(f, class, args):
	case class.Size() == 1 && len(class.Models) == 1:
		return r.callLibrary(f, class.Models[0], roles, args)
	case class.Size() == 1 && !class.Open && (isOwn || !f.reach().looped) && (table == 0 || !r.Program.IsTabled(class.Functions[0])):
		return r.enter(f, class.Functions[0], args, f.reach())
	case isOwn && (table == 0 || !slices.ContainsFunc(class.Functions, r.Program.IsTabled)) && (class.Size() <= fewTargets || class.Size() <= mostTargets && roles.Has(names.RoleTearsDown)):
		r.guess(f, class, roles, args, !isHook && !roles.Has(names.RoleTearsDown))
		fallthrough
	default:
		r.unseen = r.tick()
	}
	return r.unknown(args...)
}

// guess runs each function of a class. An object is freed if all free it, and an allocator's block if any does.
func (r *run) guess(f *frame, class *link.Class, roles names.CRoles, args []value, isLoose bool) {
	here, frees := f.reach(), roles.Has(names.RoleFrees) && (len(args) == 1 || len(args) == 2)
	if here.guessed || !frees && !r.isAnythingEnded() {
		return
	}
	here.guessed, here.unsure = true, true
	targets, freeing := 0, 0
	for _, target := range class.Functions {
		if layout.Serves(target.Unit.Name, r.sequence.Unit.Name, r.Program.Platform()) {
			before := r.tick()
			here.loose = isLoose || r.isAbove(target, r.sequence)
			r.enter(f, target, args, here)
			if targets++; frees && r.at(args[len(args)-1].id).offered > before {
				freeing++
			}
		}
	}
	if freeing > 0 && (freeing == targets || len(args) == 2) {
		r.release(f, args[len(args)-1])
	}
}

// tableOf returns the key of the global record that a pointer is read from, or 0.
func (r *run) tableOf(pointer thingID) ir.Name {
	if t := r.at(pointer); t.form == content && r.at(t.of).form == member && r.at(r.at(t.of).of).form == variable {
		return r.at(r.at(t.of).of).name
	}
	return 0
}

// destruct is for a class system's call of an object's destructors, which its type tells.
func (r *run) destruct(f *frame, object value) {
	for _, destructor := range r.destructorsOf(r.at(object.id).record) {
		here := f.reach()
		here.looped = f.entry.looped // the loop is over the destructors
		r.enter(f, destructor, []value{object}, here)
	}
	if r.at(object.id).form != content {
		r.destroy(f, object)
	}
}
