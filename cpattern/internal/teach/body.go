package teach

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/model"
)

// BodyOf reads a summary for a caller in Go. locate finds one of the function's places in the source.
func BodyOf(name string, s *summary.Summary, parameters int, returnsPointer bool, locate func(place int32) model.CPlace) model.CBody {
	body := model.CBody{CFunction: ModelOf(name, s, parameters, returnsPointer)}
	n := inference{Summary: s}
	released, _, releases := body.Releases.Argument()
	for i := range s.Cases {
		k := &s.Cases[i]
		for _, e := range k.Effects {
			switch t := s.Terms[e.Target]; {
			case e.Status == life.Released && e.Resource != life.Descriptor && n.readFree(&body, e, locate):
			case t.Kind != term.Param || e.Status > life.Dropped:
			case !releases || int(t.Value) != released:
				body.MayRelease = with(body.MayRelease, int(t.Value))
			default:
				if body.ReleasedAt = locate(e.Place); body.On != "" && k.Values.Low == k.Values.High {
					body.Gives = new(k.Values.Low)
				}
			}
		}
		for _, store := range k.Stores {
			n.readStore(&body, k, store)
		}
	}
	for _, need := range s.Needs {
		pointer := s.Terms[n.base(need.Target)]
		if field, ok := n.fieldOf(pointer.A, 0); ok && pointer.Kind == term.Load && pointer.B == 0 && need.Kind != life.Release &&
			!slices.ContainsFunc(need.Guards, func(g summary.Guard) bool { return g.Term != n.base(need.Target) && s.Terms[g.Term].Kind != term.Param }) &&
			!slices.ContainsFunc(body.Reads, func(known model.CField) bool { return known.Argument == field.Argument && known.Name == field.Name }) {
			field.At = locate(need.Place)
			body.Reads = append(body.Reads, field)
		}
	}
	n.readResult(&body)
	return body
}

// readFree reports whether an effect is a release that always happens, other than the one that the model has.
func (n *inference) readFree(body *model.CBody, e summary.Effect, locate func(place int32) model.CPlace) bool {
	t := n.Terms[e.Target]
	field, ok := n.fieldOf(t.A, 0)
	switch {
	case t.Kind == term.Param:
		field, ok = model.CField{Argument: int(t.Value)}, argument(int(t.Value)) != body.Releases
	case t.Kind != term.Load || t.B != 0:
		return false
	case n.Terms[t.A].Kind == term.Param:
		field, ok = model.CField{Argument: int(n.Terms[t.A].Value), Name: model.CPointee}, true
	}
	if !ok || !n.holdsOn("", field.Argument, func(k *summary.Case) bool {
		return slices.ContainsFunc(k.Effects, func(other summary.Effect) bool {
			return other.Target == e.Target && other.Status == life.Released && n.isSure(other, field.Argument)
		})
	}) {
		return false
	}
	if !slices.ContainsFunc(body.Frees, func(known model.CField) bool { return known.Argument == field.Argument && known.Name == field.Name }) {
		field.At = locate(e.Place)
		body.Frees = append(body.Frees, field)
	}
	return true
}

// readResult finds out whether all results but null are one field of an argument, or its address.
func (n *inference) readResult(body *model.CBody) {
	var result term.ID
	for i := range n.Cases {
		switch k := &n.Cases[i]; {
		case returnsZero(k):
		case k.Result == 0 || result != 0 && k.Result != result:
			return
		default:
			result = k.Result
		}
	}
	address := result
	if t := n.Terms[result]; t.Kind == term.Load && t.B == 0 {
		address = t.A
	}
	// One that also writes the field hands over what was there.
	if field, ok := n.fieldOf(address, 0); ok && field.Argument >= 0 && !slices.Contains(body.Sets, field) {
		body.Returns, body.Inside = &field, address == result
	}
}

func (n *inference) readStore(body *model.CBody, k *summary.Case, store summary.Store) {
	field, isField := n.fieldOf(store.Address, k.Result)
	whole := n.Terms[store.Address]
	if whole.Kind == term.Fill {
		whole = n.Terms[whole.A]
	}
	switch value := n.Terms[store.Value]; {
	case whole.Kind == term.Param:
		body.Sets = with(body.Sets, model.CField{Argument: int(whole.Value)})
		if store.Value == 0 || value.Flags&term.Blurred != 0 {
			body.Unknown = with(body.Unknown, int(whole.Value))
		}
	case !isField:
	case value.Kind == term.Param && n.holdsOn(model.OnSuccess, int(value.Value), func(other *summary.Case) bool {
		return slices.ContainsFunc(other.Stores, func(same summary.Store) bool {
			there, _ := n.fieldOf(same.Address, other.Result)
			return there == field && same.Value == store.Value
		})
	}):
		body.Holds = with(body.Holds, model.CHold{CField: field, Value: int(value.Value)})
	case field.Argument != model.CResult:
		body.Sets = with(body.Sets, field)
	}
}

// fieldOf names an address, if it is that of a member of what a parameter or the result points to.
func (n *inference) fieldOf(address, result term.ID) (model.CField, bool) {
	member := n.Terms[address]
	if member.Kind != term.Field {
		return model.CField{}, false
	}
	field := model.CField{Argument: model.CResult, Name: ir.Name(member.Value).String()}
	if holder := n.Terms[member.A]; holder.Kind == term.Param {
		field.Argument = int(holder.Value)
		return field, true
	}
	return field, member.A == result
}

func with[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
