package link

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// A function with no body and no model counts as a release when the project hands
// it what a creator from the same library made, and both are named for their roles.

// Handover says that a function with no body filled a place, or was given what the place holds.
type Handover struct {
	Place    Slot
	Function ir.Name
	Library  ir.Name // the first word of the function's name
	// Finality is 0 for a creator, and otherwise 1 plus the index in names.CReleaseSteps.
	Finality int
}

// otherStep is the Finality of a function with a release verb inside its name, as in close_handle.
// It is no release itself, but shows that a mere close is not the last step.
var otherStep = len(names.CReleaseSteps) + 1

func (s *surveyor) place(id ir.ExprID) Slot {
	if e := s.Expr(s.Uncast(id)); e.Op == ir.OpLocal {
		return s.localPlace(e.X)
	}
	if slot, ok := s.Slot(id); ok {
		return slot
	}
	return Slot{}
}

func (s *surveyor) localPlace(local ir.ExprID) Slot {
	return Slot{Record: s.Function.Key, Name: ir.Name(local)}
}

// foreignWords returns the words of the callee's name, if nothing else is known about it.
func (s *surveyor) foreignWords(call *ir.Expr) (ir.Name, []string) {
	symbol := s.Symbol(s.Callee(call))
	if symbol == nil || symbol.Function != nil || symbol.Model != nil || symbol.Ambiguous || symbol.Kind == Variable {
		return 0, nil
	}
	name := symbol.Name.String()
	if split := names.SplitC(name); len(split) > 1 && !names.IsMacroLike(name) {
		return symbol.Name, split
	}
	return 0, nil
}

func (s *surveyor) handOver(place Slot, function ir.Name, split []string, finality int) {
	if place != (Slot{}) {
		s.survey.Handovers = appendNew(s.survey.Handovers, Handover{place, function, ir.Hash(split[0]), finality})
	}
}

func (s *surveyor) handoverOfResult(place Slot, value ir.ExprID) {
	if call := s.Expr(s.Uncast(value)); call.Op == ir.OpCall {
		if function, split := s.foreignWords(call); names.IsCCreator(split) {
			s.handOver(place, function, split, 0)
		}
	}
}

func (s *surveyor) handoversOfCall(call *ir.Expr) {
	function, split := s.foreignWords(call)
	if function == 0 {
		return
	}
	args := s.Code.List(call)
	if verb := names.CReleaseStep(split); verb >= 0 && len(args) == 1 {
		s.handOver(s.place(args[0]), function, split, verb+1)
	} else if len(args) == 1 && names.HasCReleaseStep(split) {
		s.handOver(s.place(args[0]), function, split, otherStep)
	} else if names.IsCCreator(split) {
		for _, arg := range args {
			if e := s.Expr(s.Uncast(arg)); e.Op == ir.OpAddr {
				s.handOver(s.place(e.X), function, split, 0)
			}
		}
	}
}

func inferReleases(surveys []*Survey) map[ir.Name]*api.Function {
	type resource struct {
		place   Slot
		library ir.Name
	}
	created, mostFinal := map[resource]bool{}, map[resource]int{}
	var releases []Handover
	for _, survey := range surveys {
		for _, h := range survey.Handovers {
			r := resource{h.Place, h.Library}
			if h.Finality == 0 {
				created[r] = true
				continue
			}
			if h.Finality == otherStep {
				mostFinal[r] = max(mostFinal[r], 2)
				continue
			}
			mostFinal[r] = max(mostFinal[r], h.Finality)
			releases = append(releases, h)
		}
	}
	// Whether it takes null is unknown, so null must not be reported.
	release := &api.Function{Releases: api.Argument(0), Kind: model.Handle, AcceptsNull: true, Fails: model.FailsNonzero, On: model.OnSuccess}
	paired := map[ir.Name]*api.Function{}
	for _, h := range releases {
		if created[resource{h.Place, h.Library}] {
			paired[h.Function] = release
		}
	}
	for _, h := range releases {
		if h.Finality < mostFinal[resource{h.Place, h.Library}] {
			delete(paired, h.Function)
		}
	}
	return paired
}

// AllocatorRelease returns the model for a call through the free member of a record that also has a member
// that allocates. The block is the one argument that is not the allocator's own state.
func (s *Scope) AllocatorRelease(call *ir.Expr) *api.Function {
	callee := s.Callee(call)
	member := s.Expr(callee)
	if member.Op != ir.OpArrow && member.Op != ir.OpMember || !names.IsFreeMember(member.Name().String()) {
		return nil
	}
	record := s.Program.Record(s.Unit, s.Owner(callee))
	if record == nil || !slices.ContainsFunc(record.Fields, func(field ir.Field) bool { return names.IsAllocMember(field.Name.String()) }) {
		return nil
	}
	var release *api.Function
	for i, arg := range s.Code.List(call) {
		if !s.isAllocatorState(s.Uncast(arg), member.X) {
			if release != nil {
				return nil
			}
			release = &api.Function{Releases: api.Argument(i), Kind: model.Memory, AcceptsNull: true, Ignores: ^api.Set(0)}
		}
	}
	return release
}

// isAllocatorState reports whether the argument is an address, the record itself, or a member of it that is named as such.
func (s *Scope) isAllocatorState(arg, record ir.ExprID) bool {
	e := s.Expr(arg)
	if e.Op == ir.OpAddr {
		return true
	}
	isMember := e.Op == ir.OpArrow || e.Op == ir.OpMember
	return s.SameExpr(arg, record) || isMember && s.SameExpr(e.X, record) && names.IsAllocatorState(e.Name().String())
}
