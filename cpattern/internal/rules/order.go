package rules

import (
	"fmt"

	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/rules"
)

func (r *reporter) reportParent(s story, resource life.Resource, release bool) *draft {
	parent, child, done := r.subject(resource, s.cause), r.subject(life.Handle, s.use), pastTense(resource)
	action := "used"
	if release {
		action = "released"
	}
	// The order that a library asks of its users does not bind its own code or its tests, which know better.
	if released := s.cause.last(); r.Program.ModelNamed(released.Callee) != nil {
		library := r.Program.Implementation(released.function.Unit, released.Callee)
		s.doubts.AddIf(doubt.COwnLibrary, library != nil && (r.LinkUnits.SameBuild(library.Unit, released.function.Unit) || layout.IsTest(released.function.Unit.Name)))
	}
	s.rule = rules.CReleaseOrder
	s.message = fmt.Sprintf("%s is %s after %s, which it depends on, was %s", child, action, parent, done)
	s.atCause = fmt.Sprintf("%s is %s%s", parent, done, by(s.cause.last()))
	s.atUse = fmt.Sprintf("%s is %s%s", child, action, by(s.use.last()))
	s.advice = fmt.Sprintf("Release in the reverse order of creation: finish with %s before %s.", child, parent)
	return r.tell(s)
}

func (r *reporter) reportStillClosing(s story) {
	handle, storage := r.subject(life.Handle, s.cause), r.subject(life.Memory, s.use)
	s.rule = rules.CReleaseOrder
	s.message = fmt.Sprintf("%s is freed while the library is still closing %s", storage, handle)
	s.atCause = fmt.Sprintf("the closing of %s is only started%s", handle, by(s.cause.last()))
	s.atUse = fmt.Sprintf("%s is freed%s", storage, by(s.use.last()))
	s.advice = fmt.Sprintf("Free %s once the library has finished with it, as in the callback of the close.", storage)
	r.tell(s)
}

// reportOrderings joins a function that makes one slot's object from another's, and one that releases them in that same order.
func (r *reporter) reportOrderings() {
	type kinship struct {
		function *link.Function
		event    int32
	}
	kin := map[[2]link.Slot]kinship{}
	for _, function := range r.Notable {
		for _, k := range r.Notes(function).Kinships {
			if pair := [2]link.Slot{k.First, k.Second}; kin[pair].function == nil {
				kin[pair] = kinship{function, k.FirstPlace}
			}
		}
	}
	for _, function := range r.Notable {
		for _, o := range r.Notes(function).Orderings {
			made, related := kin[[2]link.Slot{o.First, o.Second}]
			if !related || kin[[2]link.Slot{o.Second, o.First}].function != nil {
				continue
			}
			s := story{cause: r.followPlace(function, o.FirstPlace), use: r.followPlace(function, o.SecondPlace)}
			if at := r.Places(made.function)[made.event].Span; at.File != 0 {
				s.before = append(s.before, r.step(at, "the one comes to depend on the other here"))
			}
			d := r.reportParent(s, o.Resource, o.Release)
			d.Related = append(d.Related, s.before...)
		}
	}
}
