package teach

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/model"
)

// Program is an analyzed program.
type Program struct {
	*link.Program
	// Models are the user's, with no wildcards.
	Models  []model.CFunction
	Summary func(*link.Function) *summary.Summary
	Line    func(ir.Span) int
	// IsMentioned reports whether the code declares or refers to a name.
	IsMentioned func(name string) bool
}

// Describe says what is believed of the functions with that name.
func (p Program) Describe(name string) []explain.Function {
	var described []explain.Function
	wanted := ir.Hash(name)
	written, source := p.modelNamed(name)
	if written != nil {
		described = append(described, explain.Function{Name: name, Source: source, C: written, Sentences: explain.OrNothing(explain.OfC(*written, nil))})
	}
	for _, unit := range p.Units {
		for _, function := range unit.Functions {
			if function.Name == wanted && p.Symbol(unit, wanted).Model == nil {
				described = append(described, p.describeBody(function))
			}
		}
	}
	if described == nil && p.IsMentioned(name) {
		return []explain.Function{{Name: name, Source: explain.Unknown, C: &model.CFunction{Names: []string{name}}, Sentences: []string{
			"It is taken to release nothing, and may change or keep whatever it is given.",
			"A bug that runs through it is missed until a model says what it does.",
		}}}
	}
	return described
}

func (p Program) modelNamed(name string) (*model.CFunction, string) {
	for _, list := range []struct {
		models []model.CFunction
		source string
	}{{p.Models, explain.FromConfig}, {model.BuiltinC(), explain.FromTable}} {
		for _, written := range slices.Backward(list.models) {
			if slices.Contains(written.Names, name) {
				written.Names = []string{name}
				return &written, list.source
			}
		}
	}
	if paired := p.ModelOf(&link.Symbol{Name: ir.Hash(name)}); paired != nil && paired.Releases.Index() >= 0 {
		return &model.CFunction{
			Names: []string{name}, Releases: argument(paired.Releases.Index()), AcceptsNull: paired.AcceptsNull, Fails: paired.Fails, On: paired.On,
		}, explain.FromUse
	}
	return nil, ""
}

func (p Program) describeBody(function *link.Function) explain.Function {
	s, names := p.Summary(function), p.namesFor(function)
	inferred := ModelOf(function.Name.String(), s, len(function.Params), link.IsAddress(p.Expand(function.Unit, function.Result)))
	described := explain.Function{
		Name: function.Name.String(), Source: explain.FromBody(fmt.Sprintf("%s:%d", function.Span.File, p.Line(function.Span))),
		C: &inferred, Details: s.Describe(names),
	}
	if s.Unknown {
		described.Sentences = []string{"It could not be analyzed to the end, so callers treat it as unknown code."}
		return described
	}
	rest := otherEffects(s, names, inferred)
	described.Sentences, described.IsRicher = explain.OrNothing(append(explain.OfC(inferred, names.Parameter), rest...)), rest != nil
	return described
}

var verbs = map[life.Status]string{life.Released: "release", life.Destroyed: "destroy", life.Dropped: "drop a reference to", life.Retained: "add a reference to"}

// otherEffects words the releases that a model cannot hold: those of fields and globals, and those under a condition.
func otherEffects(s *summary.Summary, names summary.Names, said model.CFunction) (sentences []string) {
	n := inference{Summary: s}
	for _, k := range s.Cases {
		for _, e := range k.Effects {
			t := s.Terms[e.Target]
			isParameter := t.Kind == term.Param && argument(int(t.Value)) == cmp.Or(said.Releases, said.Destroys)
			isMember := t.Kind == term.Load && slices.Contains(said.Members, ir.Name(s.Terms[t.A].Value).String())
			if verbs[e.Status] == "" || isParameter || isMember || t.Flags&term.Internal != 0 {
				continue
			}
			has := func(k *summary.Case) bool {
				return slices.ContainsFunc(k.Effects, func(other summary.Effect) bool { return other.Target == e.Target && other.Certainty != life.Perhaps })
			}
			when := "On some paths it will"
			switch {
			case n.holdsOn("", -1, has):
				when = "It will"
			case n.holdsOn(model.OnFailure, -1, has):
				when = "When it fails, it will"
			case n.holdsOn(model.OnSuccess, -1, has):
				when = "When it succeeds, it will"
			}
			target := s.Spell(e.Target, names)
			reset := ""
			if t.Kind == term.Load && slices.ContainsFunc(k.Stores, func(store summary.Store) bool { return store.Address == t.A && store.Value != e.Target }) {
				reset = ", and reset it"
			}
			if sentence := fmt.Sprintf("%s %s `%s`%s%s.", when, verbs[e.Status], target, s.When(e.Guards, names), reset); !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}

func (p Program) namesFor(function *link.Function) summary.Names {
	return summary.Names{
		Parameter: func(index int) string {
			if locals := function.Load().Locals; index < len(locals) && locals[index].Name != 0 {
				return locals[index].Name.String()
			}
			return string(argument(index))
		},
		Global: func(key ir.Name) string {
			return cmp.Or(p.GlobalName(key).String(), key.String(), "a static local")
		},
		Function: func(key ir.Name) string {
			if target := p.Function(key); target != nil {
				key = target.Name
			}
			return key.String()
		},
	}
}
