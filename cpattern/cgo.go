package cpattern

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/teach"
	"github.com/teardownlint/teardown/internal/model"
)

var cgoCall = regexp.MustCompile(`\bC\.(\w+)\(`)

// cgoBodies describes, for each folder with cgo, the functions that its Go files call and whose bodies the project has.
func (o *Options) cgoBodies(analysis *engine.Analysis, sources *rules.Sources) map[string][]model.CBody {
	program := analysis.Program
	called := map[string]map[string]*link.Function{}
	for _, unit := range program.Units {
		file := unit.Path.String()
		if !strings.HasSuffix(file, ".go") {
			continue
		}
		dir := o.absolute(path.Dir(file))
		if called[dir] == nil {
			called[dir] = map[string]*link.Function{}
		}
		for _, match := range cgoCall.FindAllSubmatch(o.read(file), -1) {
			name := string(match[1])
			function := program.Symbol(unit, ir.Hash(name)).Function
			// Files for different platforms may each have their own.
			if known, seen := called[dir][name]; seen && known != function || function != nil && function.Rivalled {
				function = nil
			}
			called[dir][name] = function
		}
	}
	bodies := map[string][]model.CBody{}
	for dir, functions := range called {
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			function := functions[name]
			if function == nil || analysis.Outcome(function).Unknown {
				continue
			}
			outcome := analysis.Outcome(function)
			returnsPointer := link.IsAddress(program.Expand(function.Unit, function.Result))
			bodies[dir] = append(bodies[dir], teach.BodyOf(name, &outcome.Summary, len(function.Params), returnsPointer, func(place int32) model.CPlace {
				span := function.Span
				if 0 <= place && int(place) < len(outcome.Places) {
					span = outcome.Places[place].Span
				}
				at := sources.Locate(span)
				return model.CPlace{File: at.File, Line: at.Line, Column: at.Column}
			}))
		}
	}
	return bodies
}
