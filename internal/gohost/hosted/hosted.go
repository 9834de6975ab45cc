// Package hosted adapts the Go passes for drivers other than the command, such as
// go vet and golangci-lint, so that one config gives the same findings under all.
package hosted

import (
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzers returns a pass for each Go rule that the config enables, and
// "unusedignore". They honour its models, its excludes and ignore comments.
func Analyzers(settings *config.Config) ([]*analysis.Analyzer, error) {
	var passes []*analysis.Analyzer
	for _, pass := range gopass.New(goengine.Settings{Models: settings.Go.Models, CModels: settings.C.Models}) {
		if settings.Enabled(pass.Name) {
			passes = append(passes, filtered(pass, settings))
		}
	}
	if settings.Enabled(rules.UnusedIgnore) {
		passes = append(passes, unusedIgnore(slices.Clone(passes), settings))
	}
	return passes, analysis.Validate(passes)
}

// filtered wraps a pass. Its result says which comments it used.
func filtered(inner *analysis.Analyzer, settings *config.Config) *analysis.Analyzer {
	outer := *inner
	outer.ResultType = reflect.TypeFor[ignore.Used]()
	outer.Run = func(pass *analysis.Pass) (any, error) {
		used, files := ignore.Used{}, newFiles(settings)
		innerPass := *pass
		innerPass.Report = func(diagnostic analysis.Diagnostic) {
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

func unusedIgnore(passes []*analysis.Analyzer, settings *config.Config) *analysis.Analyzer {
	rule, _ := rules.Lookup(rules.UnusedIgnore)
	checked := func(rule string) bool {
		return slices.ContainsFunc(passes, func(pass *analysis.Analyzer) bool { return pass.Name == rule })
	}
	run := func(pass *analysis.Pass) (any, error) {
		used, files := ignore.Used{}, newFiles(settings)
		for _, rulePass := range passes {
			maps.Copy(used, pass.ResultOf[rulePass].(ignore.Used))
		}
		for _, syntax := range pass.Files {
			name := pass.Fset.Position(syntax.Package).Filename // the user's file, also after cgo
			path := project.Real(name)
			printNearMisses(path, files)
			if problems := files.comments(path).Problems(used, checked); problems != nil && files.project(path).ReportsOn(path) {
				reportIn(pass, name, problems)
			}
		}
		return nil, nil
	}
	return &analysis.Analyzer{Name: "unusedignore", Doc: rule.Summary + "\n\n" + rule.Why, Requires: passes, Run: run}
}

// reportIn adds the file to the pass's file set, which may hold only cgo's rewriting of it.
func reportIn(pass *analysis.Pass, name string, problems []finding.Finding) {
	file, err := source.Read(name)
	if err != nil {
		return
	}
	positions := pass.Fset.AddFile(name, -1, len(file.Text))
	positions.SetLinesForContent(file.Text)
	for _, problem := range problems {
		pass.Reportf(positions.Pos(file.Offset(problem.Location.Line, problem.Location.Column)), "%s", problem.Message)
	}
}

// files holds what one run of a pass has learnt of its files.
type files struct {
	settings *config.Config
	projects map[string]*project.Project // by folder
	scanned  map[string]ignore.Comments
}

func newFiles(settings *config.Config) *files {
	return &files{settings, map[string]*project.Project{}, map[string]ignore.Comments{}}
}

func (f *files) comments(path string) ignore.Comments {
	comments, known := f.scanned[path]
	if !known {
		file, _ := source.Read(path) // what cannot be read has no comments
		comments = ignore.Scan(path, file)
		f.scanned[path] = comments
	}
	return comments
}

// project takes the file's module as the target, as if the command were run there.
func (f *files) project(path string) *project.Project {
	dir := filepath.Dir(path)
	if f.projects[dir] == nil {
		module := moduleRoot(dir)
		root := project.FindRoot(dir, f.settings.Path, module)
		f.projects[dir] = project.New(root, f.settings, project.Target{Kind: project.Tree, Path: module})
	}
	return f.projects[dir]
}

func moduleRoot(dir string) string {
	for candidate := dir; candidate != filepath.Dir(candidate); candidate = filepath.Dir(candidate) {
		if _, err := os.Stat(filepath.Join(candidate, "go.mod")); err == nil {
			return candidate
		}
	}
	return dir
}
