package link

import (
	"maps"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// A function with no body and no model counts as a release when it is named as one, the project
// hands it what the same library made, and the project does not mostly go on to use that.

// resource is a place, as one library sees it.
type resource struct {
	place   Slot
	library string
}

// pairing learns the models of libraries from all that the project hands them.
type pairing struct {
	words  map[ir.Name]names.CRole
	makers map[resource][]*Handover
	// releases are the calls that look like the end of a resource, in the order of the text.
	releases []*Handover
	models   map[ir.Name]*Implied
}

func inferModels(surveys []*Survey) (all []Implied) {
	p := &pairing{words: map[ir.Name]names.CRole{}, makers: map[resource][]*Handover{}, models: map[ir.Name]*Implied{}}
	var given []*Handover
	for _, survey := range surveys {
		for i := range survey.Handovers {
			if h := &survey.Handovers[i]; !h.Made {
				given = append(given, h)
			} else if r := p.resourceOf(h); !slices.ContainsFunc(p.makers[r], func(old *Handover) bool { return old.Function == h.Function && old.From == h.From }) {
				p.makers[r] = append(p.makers[r], h)
			}
		}
	}
	p.findReleases(given)
	for _, h := range p.releases {
		p.learnRelease(h)
	}
	for _, h := range p.releases {
		for _, maker := range p.makers[p.resourceOf(h)] {
			p.learnMaker(maker)
		}
	}
	p.learnParents()
	for _, name := range slices.Sorted(maps.Keys(p.models)) {
		all = append(all, *p.models[name])
	}
	return all
}

func (p *pairing) role(h *Handover) names.CRole {
	role, known := p.words[h.Function]
	if !known {
		role = names.CRoleOf(h.Function.String())
		p.words[h.Function] = role
	}
	return role
}

func (p *pairing) resourceOf(h *Handover) resource { return resource{h.Place, p.role(h).Library} }

// ends reports whether a call looks like the end of what the maker made.
func (p *pairing) ends(h, maker *Handover) bool {
	role, made := p.role(h), p.role(maker)
	switch {
	case h.InPlace:
		return maker.InPlace && h.Arguments == 1 && role.EndsInPlace && role.HasNounsOf(made)
	case role.Step < 0, role.Step == 0 && made.Allocates:
		return false
	case h.Arguments > 1:
		// In delete(table, key) the first argument lives on, and delete(connection, entry, options) is a request.
		return made.Creates && role.HasNounsOf(made) && (h.Index > 0 || h.Alone && !role.Deletes) && (h.Arguments == 2 || !role.Deletes)
	case role.EndsInVerb && made.Creates:
		return true
	case made.Accesses && !made.Creates:
		// What a getter gives is the caller's if it has a destructor of the same nouns.
		return len(role.Nouns) > 0 && role.Step > 0 && !role.Deletes && role.IsWithin(made)
	}
	return (made.Creates || maker.Pointer) && p.fits(h, maker) && (role.EndsInVerb || len(role.Nouns) > 0)
}

// fits reports whether the release's name speaks of the whole object, and not of some part of it.
func (p *pairing) fits(h, maker *Handover) bool { return h.Fits || p.role(h).IsWithin(p.role(maker)) }

// findReleases keeps, for each resource, the most final of the functions that fit it best.
func (p *pairing) findReleases(given []*Handover) {
	type tally struct{ last, followed, index int }
	ranks, best, tallies, rejected := map[*Handover]int{}, map[resource]int{}, map[ir.Name]*tally{}, map[ir.Name]bool{}
	hasLaterStep := map[resource]bool{}
	for _, h := range given {
		r := p.resourceOf(h)
		for _, maker := range p.makers[r] {
			if p.ends(h, maker) {
				ranks[h] = max(ranks[h], 2+p.role(h).Step+len(names.CReleaseSteps)*int(bit(p.fits(h, maker))))
			}
		}
		if ranks[h] == 0 {
			hasLaterStep[r] = hasLaterStep[r] || h.Arguments == 1 && !h.InPlace && p.role(h).Step >= 0
			continue
		}
		best[r], p.releases = max(best[r], ranks[h]), append(p.releases, h)
		if tallies[h.Function] == nil {
			tallies[h.Function] = &tally{}
		}
		t := tallies[h.Function]
		t.last, t.followed, t.index = t.last+int(bit(!h.Followed)), t.followed+int(bit(h.Followed)), max(t.index, h.Index)
	}
	for _, h := range p.releases {
		// One use afterwards may be the bug. Several show that the object lives on.
		r, t := p.resourceOf(h), tallies[h.Function]
		if ranks[h] < best[r] || p.role(h).Step == 0 && hasLaterStep[r] || t.followed > 1 && 4*t.followed > t.last {
			rejected[h.Function] = true
		}
	}
	p.releases = slices.DeleteFunc(p.releases, func(h *Handover) bool { return rejected[h.Function] || h.Index != tallies[h.Function].index })
}

func (p *pairing) learnRelease(h *Handover) {
	if p.models[h.Function] == nil {
		p.models[h.Function] = &Implied{Name: h.Function, Index: h.Index, InPlace: h.InPlace, Counted: p.role(h).Counts}
	}
}

func (p *pairing) learnMaker(h *Handover) {
	if h.Pointer && h.Index < 0 && p.role(h).Creates && p.models[h.Function] == nil {
		p.models[h.Function] = &Implied{Name: h.Function, Index: -1}
	}
}

// learnParents ties what is made from a library's context to that context, if the project releases the two in that order.
func (p *pairing) learnParents() {
	type visit struct {
		resource
		owner ir.Name
	}
	last := map[visit]int{}
	for i, h := range p.releases {
		if !p.role(h).Counts && !h.InPlace {
			last[visit{p.resourceOf(h), h.Owner}] = i + 1
		}
	}
	kept, broken := map[ir.Name]int{}, map[ir.Name]int{}
	for child, at := range last {
		for _, maker := range p.makers[child.resource] {
			parent := resource{maker.From, child.library}
			parentAt := last[visit{parent, child.owner}]
			if parentAt == 0 || parent == child.resource || p.role(maker).Copies || !slices.ContainsFunc(p.makers[parent], func(h *Handover) bool { return p.role(h).MakesContext }) {
				continue
			}
			kept[maker.Function] += int(bit(at < parentAt))
			broken[maker.Function] += int(bit(at > parentAt))
		}
	}
	for name, count := range kept {
		if m := p.models[name]; m != nil && m.Index < 0 && count > 0 && (broken[name] <= 1 || 4*broken[name] <= count) {
			m.Parented = true
		}
	}
}

// AllocatorRelease returns the model for a call through an allocator's pointer to its free.
// The block is the one argument that is not the allocator's own state, a size or a place in the source.
func (s *Scope) AllocatorRelease(call *ir.Expr) *api.Function {
	callee, args := s.Callee(call), s.Code.List(call)
	if !s.isAllocatorFree(callee, args) {
		return nil
	}
	record := s.Expr(callee).X
	var blocks []int
	for i, arg := range args {
		if arg = s.Uncast(arg); s.mayBeBlock(arg) && !s.SameExpr(arg, record) {
			blocks = append(blocks, i)
		}
	}
	alone := len(blocks) == 1
	blocks = slices.DeleteFunc(blocks, func(i int) bool {
		member := s.memberOf(record, args[i])
		return member != "" && (!alone && i == 0 || names.IsAllocatorState(member))
	})
	if len(blocks) != 1 {
		return nil
	}
	return &api.Function{Releases: api.Argument(blocks[0]), Kind: model.Memory, AcceptsNull: true, Ignores: ^api.Set(0)}
}

// memberOf returns the name of the record's member that the expression is, if it is one.
func (s *Scope) memberOf(record, id ir.ExprID) string {
	if e := s.Expr(s.Uncast(id)); (e.Op == ir.OpArrow || e.Op == ir.OpMember) && s.SameExpr(e.X, record) {
		return e.Name().String()
	}
	return ""
}

// isAllocatorFree recognizes the free member of a record that also has one that allocates. Where the
// record or the pointer's value is out of sight, it goes by the name, and by the state that is passed.
func (s *Scope) isAllocatorFree(callee ir.ExprID, args []ir.ExprID) bool {
	switch e := s.Expr(callee); e.Op {
	case ir.OpSymbol:
		return names.IsLibraryFree(e.Name().String()) && s.ClassOf(callee).Size() == 0
	case ir.OpDeref: // the hook is thread-local, and behind an accessor
		call := s.Expr(s.Uncast(e.X))
		return call.Op == ir.OpCall && call.Value == 0 && s.Expr(call.X).Op == ir.OpSymbol && names.IsLibraryFree(s.Expr(call.X).Name().String())
	case ir.OpArrow, ir.OpMember:
		if !names.IsFreeMember(e.Name().String()) {
			return false
		}
		record := s.Program.Record(s.Unit, s.Owner(callee))
		if record == nil {
			return len(args) == 2 && names.IsAllocatorState(s.memberOf(e.X, args[0]))
		}
		return slices.ContainsFunc(record.Fields, func(field ir.Field) bool { return names.IsAllocMember(field.Name.String()) })
	default:
		return false
	}
}

func (s *Scope) mayBeBlock(arg ir.ExprID) bool {
	switch s.Expr(arg).Op {
	case ir.OpAddr, ir.OpInt, ir.OpString:
		return false
	case ir.OpSymbol:
		if s.Symbol(arg).Kind != Variable {
			return false
		}
	default:
	}
	return !IsNumber(s.TypeOf(arg))
}
