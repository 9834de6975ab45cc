// Package hosted adapts the Go passes for drivers other than the command, such as
// go vet and golangci-lint, so that one config gives the same findings under all.
package hosted

import (
	"go/token"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzers returns a pass for each Go rule that one of the configs enables, and "unusedignore".
// In each package they honour the config that governs it, and ignore comments.
func Analyzers(settings project.Settings, configs []*config.Config) ([]*analysis.Analyzer, error) {
	w := newWorkspace(settings)
	isWanted := func(rule string) bool {
		return slices.ContainsFunc(configs, func(c *config.Config) bool { return c.Enabled(rule) })
	}
	var passes []*analysis.Analyzer
	for _, pass := range gopass.New(func(pass *analysis.Pass) goengine.Settings {
		governor := w.configOf(pass)
		return goengine.Settings{Models: governor.Go.Models, CModels: governor.C.Models, Preview: governor.Previews(rules.Go)}
	}) {
		if isWanted(pass.Name) {
			passes = append(passes, filtered(pass, w))
		}
	}
	if isWanted(rules.UnusedIgnore) {
		passes = append(passes, unusedIgnore(slices.Clone(passes), w))
	}
	return passes, analysis.Validate(passes)
}

// filtered wraps a pass. Its result says which comments it used.
func filtered(inner *analysis.Analyzer, w *workspace) *analysis.Analyzer {
	outer := *inner
	outer.ResultType = reflect.TypeFor[ignore.Used]()
	outer.Run = func(pass *analysis.Pass) (any, error) {
		used, files, settings := ignore.Used{}, newFiles(w), w.configOf(pass)
		if !settings.Enabled(inner.Name) {
			return used, nil
		}
		innerPass := *pass
		innerPass.Report = func(diagnostic analysis.Diagnostic) {
			w.relocate(pass, &diagnostic)
			found := asFinding(pass.Fset, inner.Name, diagnostic)
			path := found.Location.File
			if files.project(path).Reports(found) && !files.comments(path).Silence(found, used) &&
				(diagnostic.Category != gopass.LowConfidence || settings.MinConfidence == config.Low) {
				diagnostic.Message += nearMissAt(found.Location)
				pass.Report(diagnostic)
			}
		}
		_, err := inner.Run(&innerPass)
		return used, err
	}
	return &outer
}

func asFinding(fset *token.FileSet, rule string, diagnostic analysis.Diagnostic) finding.Finding {
	locate := func(pos token.Pos) finding.Location {
		position := fset.Position(pos)
		return finding.Location{File: project.Real(position.Filename), Line: position.Line}
	}
	found := finding.Finding{Rule: rule, Location: locate(diagnostic.Pos)}
	for _, related := range diagnostic.Related {
		found.Related = append(found.Related, finding.Step{Location: locate(related.Pos)})
	}
	return found
}

func unusedIgnore(passes []*analysis.Analyzer, w *workspace) *analysis.Analyzer {
	rule, _ := rules.Lookup(rules.UnusedIgnore)
	run := func(pass *analysis.Pass) (any, error) {
		used, files, settings := ignore.Used{}, newFiles(w), w.configOf(pass)
		checked := func(rule string) bool {
			return settings.Enabled(rule) && slices.ContainsFunc(passes, func(pass *analysis.Analyzer) bool { return pass.Name == rule })
		}
		for _, rulePass := range passes {
			maps.Copy(used, pass.ResultOf[rulePass].(ignore.Used))
		}
		for _, syntax := range pass.Files {
			name := w.sourceName(pass, syntax)
			path := project.Real(name)
			printNearMisses(path, files)
			if problems := files.comments(path).Problems(used, checked); problems != nil && settings.Enabled(rules.UnusedIgnore) && files.project(path).ReportsOn(path) {
				reportIn(pass, name, problems)
			}
		}
		return nil, nil
	}
	return &analysis.Analyzer{Name: "unusedignore", Doc: rule.Summary + "\n\n" + rule.Why, Requires: passes, Run: run}
}

func reportIn(pass *analysis.Pass, name string, problems []finding.Finding) {
	if place := placesIn(pass.Fset, name); place != nil {
		for _, problem := range problems {
			pass.Reportf(place(problem.Location.Line, problem.Location.Column), "%s", problem.Message)
		}
	}
}
