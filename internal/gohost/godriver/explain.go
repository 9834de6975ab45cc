package godriver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Explain describes the functions with the given name, such as "Close", "T.Close" or "pkg.T.Close". They are
// those of the packages that options names or, if these have none, of the packages that they import.
func Explain(ctx context.Context, options Options, name string) ([]explain.Function, error) {
	_, targets, err := analyze(ctx, options)
	if err != nil {
		return nil, err
	}
	name = model.GoName(name)
	found := describeIn(targets, options.Models, name)
	if len(found) == 0 {
		var imported []*unit
		for _, target := range targets {
			imported = slices.AppendSeq(imported, maps.Values(target.imports))
		}
		found = describeIn(imported, options.Models, name)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b explain.Function) int { return cmp.Compare(a.Name, b.Name) }), nil
}

func describeIn(units []*unit, models []model.GoFunction, name string) map[string]explain.Function {
	found := map[string]explain.Function{}
	for _, u := range units {
		for _, key := range u.functionNames() {
			if key != name && !strings.HasSuffix(key, "."+name) && !strings.HasSuffix(key, "/"+name) {
				continue
			}
			if written, source := modelOf(key, models); written != nil {
				found[key] = explain.Function{Name: key, Source: source, Go: written, Sentences: explain.OrNothing(explain.OfGo(*written))}
			} else if facts := u.facts(); facts != nil {
				found[key] = describeBody(key, strings.Contains(key[len(u.path)+1:], "."), cmp.Or(facts.Functions[key], &summary.Function{}))
			}
		}
	}
	return found
}

func modelOf(name string, models []model.GoFunction) (*model.GoFunction, string) {
	for _, list := range []struct {
		models []model.GoFunction
		source string
	}{{model.ExpandGo(models, slices.Values([]string{name})), explain.FromConfig}, {model.BuiltinGo(), explain.FromTable}} {
		for _, written := range list.models {
			if slices.ContainsFunc(written.Names, func(other string) bool {
				return model.GoName(other) == name || written.Library != "" && other == model.Unversioned(name)
			}) {
				written.Names = []string{name}
				return &written, list.source
			}
		}
	}
	return nil, ""
}

var outcomes = map[summary.Outcome]string{0: " on some paths", summary.Success: " when it succeeds", summary.Failure: " when it fails"}

func describeBody(name string, isMethod bool, f *summary.Function) explain.Function {
	inferred := model.GoFunction{Names: []string{name}, NoReturn: f.NoReturn}
	var rest []string
	say := func(format string, args ...any) {
		if sentence := fmt.Sprintf(format, args...); !slices.Contains(rest, sentence) {
			rest = append(rest, sentence)
		}
	}
	for _, release := range f.Releases {
		if operand, steps := operandOf(release.Path, isMethod); steps == "" && operand != model.Result && release.On == summary.Always && release.Guards == nil && inferred.Releases == "" {
			inferred.Releases, inferred.Kind, inferred.Repeat = operand, release.Kind, release.Repeat
		} else if release.Guards != nil {
			say("It closes %s under a condition.", spell(release.Path, isMethod))
		} else {
			say("It closes %s%s.", spell(release.Path, isMethod), outcomes[release.On])
		}
	}
	for _, use := range f.Uses {
		say("It needs %s to be open.", spell(use.Path, isMethod))
	}
	for _, link := range f.Links {
		say("It leaves %s holding %s.", spell(link.Holder, isMethod), spell(link.Held, isMethod))
	}
	for _, hook := range f.Hooks {
		if !hook.Clears {
			say("It sets a finalizer or cleanup on %s.", spell(hook.Object, isMethod))
		}
	}
	for _, borrow := range f.Borrows {
		say("Its caller must keep %s alive.", spell(borrow.Owner, isMethod))
	}
	return explain.Function{
		Name: name, Source: explain.FromBody(""), Go: &inferred, Details: f.Describe(),
		Sentences: explain.OrNothing(append(explain.OfGo(inferred), rest...)), IsRicher: rest != nil,
	}
}

func operandOf(path summary.Path, isMethod bool) (operand model.Operand, steps string) {
	root, steps := path.Split()
	steps = strings.Trim(strings.NewReplacer("*", "", "~", "").Replace(steps), ".")
	switch {
	case path[0] == 'r':
		return model.Result, steps
	case isMethod && root == 0:
		return model.Receiver, steps
	case isMethod:
		root--
	}
	return model.Operand(fmt.Sprint("arg", root+1)), steps
}

func spell(path summary.Path, isMethod bool) string {
	operand, steps := operandOf(path, isMethod)
	name := "its " + string(operand)
	if index, _, isArgument := operand.Argument(); isArgument {
		name = fmt.Sprint("argument ", index+1)
	}
	if steps == "" {
		return name
	}
	return "the field `" + steps + "` of " + name
}
