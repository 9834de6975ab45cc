package golangci

import (
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

// build returns the names of the passes, and of those that they require, for a project's config and the plugin's settings.
func build(t *testing.T, configText string, raw map[string]any) ([]string, error) {
	t.Helper()
	if err := os.WriteFile(".teardown.yml", []byte(configText), 0o644); err != nil {
		t.Fatal(err)
	}
	construct, err := register.GetPlugin("teardown")
	if err != nil {
		t.Fatal(err)
	}
	linter, err := construct(raw)
	if err != nil {
		return nil, err
	}
	passes, err := linter.BuildAnalyzers()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, pass := range slices.Concat(passes, passes[0].Requires) {
		names = append(names, pass.Name)
	}
	return names, analysis.Validate(passes)
}

func TestSettingsApplyOverTheConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	names, err := build(t, "rules: {finalizer: off, keepalive: off}", map[string]any{"enable": []string{"keepalive"}, "disable": []string{"doubleclose"}})
	if err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[string]bool{"useafterclose": true, "keepalive": true, "finalizer": false, "doubleclose": false} {
		if slices.Contains(names, rule) != want {
			t.Errorf("%s: want enabled = %v in %v", rule, want, names)
		}
	}
}

func TestPreviewRulesAreOffUnlessEnabled(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, raw := range map[bool]map[string]any{false: nil, true: {"enable": []string{"preview"}}} {
		names, err := build(t, "", raw)
		if err != nil || slices.Contains(names, "leak") != want || slices.Contains(names, "heldlock") != want {
			t.Errorf("%v: got %v, %v", raw, names, err)
		}
	}
}

func TestBadSettingsAreErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, raw := range map[string]map[string]any{
		"enabled":       {"enabled": []string{"finalizer"}},
		"useafterclose": {"disable": []string{"useafterclos"}},
		"medium":        {"min-confidence": "medium"},
		"model 1":       {"models": []any{map[string]any{"releases": "receiver"}}},
		"missing.yml":   {"config": "missing.yml"},
	} {
		if _, err := build(t, "", raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %q", raw, err, want)
		}
	}
}

func TestNamesInTheCacheKeysFollowTheConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	var builds [][]string
	for _, text := range []string{"", "", "exclude: [old]"} {
		names, err := build(t, text, nil)
		if err != nil {
			t.Fatal(err)
		}
		builds = append(builds, names)
	}
	if !slices.Equal(builds[0], builds[1]) {
		t.Errorf("one config gave %v and %v", builds[0], builds[1])
	}
	changed := slices.DeleteFunc(builds[2], func(name string) bool { return slices.Contains(builds[0], name) })
	if len(changed) != 2 {
		t.Errorf("want a new name for the issues and one for the facts, got %v", changed)
	}
}

func TestNamesInTheCacheKeysFollowThePluginsCode(t *testing.T) {
	t.Chdir(t.TempDir())
	before, err := build(t, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func(real func() string) { buildID = real }(buildID)
	buildID = func() string { return "another build" }
	after, err := build(t, "", nil)
	if changed := slices.DeleteFunc(after, func(name string) bool { return slices.Contains(before, name) }); err != nil || len(changed) != 2 {
		t.Errorf("want a new name for the issues and one for the facts, got %v, %v", changed, err)
	}
}

func TestCausesMoveIntoTheMessage(t *testing.T) {
	fset := token.NewFileSet()
	file := fset.AddFile("/src/store.go", -1, 20)
	file.SetLines([]int{0, 10})
	analyzer := &analysis.Analyzer{Run: func(pass *analysis.Pass) (any, error) {
		pass.Report(analysis.Diagnostic{Message: "used", Related: []analysis.RelatedInformation{{Pos: file.Pos(12), Message: "closed here"}}})
		return nil, nil
	}}
	foldRelated(analyzer)
	var got []analysis.Diagnostic
	if _, err := analyzer.Run(&analysis.Pass{Fset: fset, Report: func(d analysis.Diagnostic) { got = append(got, d) }}); err != nil {
		t.Fatal(err)
	}
	if len(got) != 1 || got[0].Message != "used (store.go:2: closed here)" || got[0].Related != nil {
		t.Errorf("got %+v", got)
	}
}
