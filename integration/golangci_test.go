//go:build integration && linux

package integration

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

// customGCL is golangci-lint with the plugin, as the example .custom-gcl.yml describes it.
// `golangci-lint custom` clones GitHub; this imports the same release as a module. It is a
// module of its own, because golangci-lint is under the GPL.
var customGCL = shared("custom-gcl", func(t *testing.T, path string) {
	example := decodeYAML[struct {
		Version string
		Plugins []struct{ Module, Import string }
	}](t, checkout(t).read("examples/golangci/.custom-gcl.yml"))
	plugin := example.Plugins[0]
	module := in(t, t.TempDir(), "CGO_ENABLED=0")
	module.write(files{
		"go.mod": fmt.Sprintf("module custom\n\ngo 1.26.0\n\nrequire github.com/golangci/golangci-lint/v2 %s\nrequire %s v0.0.0\nreplace %[2]s => %q\n",
			example.Version, plugin.Module, checkout(t).dir),
		"main.go": fmt.Sprintf(`package main

import (
	"fmt"
	"os"

	"github.com/golangci/golangci-lint/v2/pkg/commands"

	_ %q
)

func main() {
	if err := commands.Execute(commands.BuildInfo{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
`, plugin.Import),
	})
	// Unoptimized, its hundred linters compile in half the time. The rest is in the build cache already.
	module.run("go", "build", "-mod=mod", "-ldflags=-s -w", "-gcflags=github.com/...=-N -l", "-gcflags=honnef.co/...=-N -l", "-o", path, ".")
})

type golangciIssue struct {
	FromLinter, Text string
	Pos              struct {
		Filename string
		Line     int
	}
}

// newLintedProject uses the example config. Its runs share a cache, as a user's do.
func newLintedProject(t *testing.T, content ...files) shell {
	example := files{".golangci.yml": checkout(t).read("examples/golangci/.golangci.yml")}
	project := newProject(t, append(content, example)...)
	project.env = []string{"GOLANGCI_LINT_CACHE=" + t.TempDir()}
	return project
}

func lint(project shell) []golangciIssue {
	t := project.t
	t.Helper()
	out := in(t, t.TempDir())
	project.run(customGCL(t), "run", "--allow-parallel-runners", "--enable-only", "teardown", "--issues-exit-code", "0",
		"--output.json.path", filepath.Join(out.dir, "issues.json"), "./...")
	var report struct{ Issues []golangciIssue }
	if err := json.Unmarshal([]byte(out.read("issues.json")), &report); err != nil {
		t.Fatal(err)
	}
	return report.Issues
}

func TestGolangciReportsAcrossPackagesAndNolintSilences(t *testing.T) {
	t.Parallel()
	project := newLintedProject(t, goLibrary, goBug)
	project.run(customGCL(t), "config", "verify")
	contains(t, project.expect(1, customGCL(t), "run", "--allow-parallel-runners"), "save.go:17", "useafterclose", "(teardown)")
	issues := lint(project)
	if len(issues) != 1 || issues[0].FromLinter != "teardown" {
		t.Fatalf("want one issue, got %+v", issues)
	}
	contains(t, issues[0].Text, "save.go:14")

	for _, comment := range []string{"//nolint:teardown // a test", "// teardown:ignore useafterclose a test"} {
		project.write(files{"save.go": replace(t, goBug["save.go"], `("done")`, `("done") `+comment)})
		if issues := lint(project); len(issues) != 0 {
			t.Errorf("with %s: %+v", comment, issues)
		}
	}
}

// Only a model says that Return ends a lease, and the finding rests on a fact about another package.
var leases = files{
	"pool/pool.go": `package pool

type Lease struct{ id int }

func Take() *Lease       { return &Lease{} }
func (l *Lease) Return() {}
func (l *Lease) Send()   {}
func Done(l *Lease)      { l.Return() }
`,
	"send.go": `package app

import "example.com/app/pool"

func Send() {
	lease := pool.Take()
	pool.Done(lease)
	lease.Send()
}
`}

const leaseModels = `[{names: [example.com/app/pool.Lease.Return], releases: receiver}, {names: [example.com/app/pool.Lease.Send]}]`

func TestGolangciAgreesWithTheCommandAsTheConfigChanges(t *testing.T) {
	t.Parallel()
	project := newLintedProject(t, goLibrary, goBug, leases)
	for _, step := range []struct {
		config string
		want   []string
	}{
		{"", []string{"save.go:17"}},
		{"go: {models: " + leaseModels + "}", []string{"save.go:17", "send.go:8"}},
		{"exclude: [save.go]\ngo: {models: " + leaseModels + "}", []string{"send.go:8"}},
		{"rules: {useafterclose: off}", nil},
	} {
		project.write(files{".teardown.yml": step.config})
		var fromPlugin []string
		for _, issue := range lint(project) {
			fromPlugin = append(fromPlugin, fmt.Sprintf("%s:%d", issue.Pos.Filename, issue.Pos.Line))
		}
		for driver, got := range map[string][]string{
			"plugin":  fromPlugin,
			"command": commandFindings(project),
			"hook":    commandFindings(project, "--hook", "save.go", "send.go"),
		} {
			if slices.Sort(got); !slices.Equal(got, step.want) {
				t.Errorf("%s with config %q: got %v, want %v", driver, step.config, got, step.want)
			}
		}
	}
}

func commandFindings(project shell, args ...string) []string {
	t := project.t
	t.Helper()
	out := in(t, t.TempDir())
	project.run(teardown(t), append([]string{"--fail-on", "never", "--format", "json", "--output", filepath.Join(out.dir, "report.json")}, args...)...)
	var report struct {
		Findings []struct {
			Location struct {
				File string
				Line int
			}
		}
	}
	if err := json.Unmarshal([]byte(out.read("report.json")), &report); err != nil {
		t.Fatal(err)
	}
	var places []string
	for _, f := range report.Findings {
		places = append(places, fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line))
	}
	return places
}

func TestGolangciSettings(t *testing.T) {
	t.Parallel()
	project := newLintedProject(t, goLibrary, leases)
	example := project.read(".golangci.yml")
	project.write(files{".golangci.yml": replace(t, example, "settings: {}", "settings: {models: "+leaseModels+"}")})
	if issues := lint(project); len(issues) != 1 || issues[0].Pos.Filename != "send.go" {
		t.Errorf("got %+v", issues)
	}
	project.write(files{".golangci.yml": replace(t, example, "settings: {}", "settings: {disable: [useafterclos]}")})
	contains(t, project.expect(3, customGCL(t), "run", "--allow-parallel-runners"), "useafterclose")
}
