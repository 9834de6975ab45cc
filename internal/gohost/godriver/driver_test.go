package godriver

import (
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/model"
)

// The fixtures import nothing from the standard library, which keeps them quick.
const bug = "func f(c chan int) { close(c); close(c) }\n"

func write(t *testing.T, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func tree(t *testing.T, archive string) string {
	t.Helper()
	root := t.TempDir()
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "BUG\n", bug))).Files {
		write(t, root, file.Name, string(file.Data))
	}
	return root
}

// goFiles lists the Go files below root, as the command does.
func goFiles(t *testing.T, root string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == "vendor" {
			return filepath.SkipDir
		}
		if strings.HasSuffix(path, ".go") {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// outline lists the files with findings, then the skips.
func outline(root string, report finding.Report) []string {
	relative := func(at finding.Location) string {
		path, _ := filepath.Rel(root, at.File)
		return filepath.ToSlash(path)
	}
	var lines []string
	for _, found := range report.Findings {
		lines = append(lines, relative(found.Location))
	}
	for _, skip := range report.Skips {
		kind := map[finding.SkipKind]string{finding.SkippedPackage: "skipped", finding.ExcludedFile: "excluded"}[skip.Kind]
		lines = append(lines, fmt.Sprintf("%s %s", kind, relative(skip.Location)))
	}
	return lines
}

func TestTrees(t *testing.T) {
	for _, test := range []struct {
		name, archive string
		tags, want    []string
		env           map[string]string
	}{
		{name: "nested modules, and a folder in none", want: []string{"a/a.go", "a/b/b.go", "skipped loose"}, archive: `
-- a/go.mod --
module a
-- a/a.go --
package a
BUG
-- a/b/go.mod --
module b
-- a/b/b.go --
package b
BUG
-- loose/l.go --
package l
BUG
`},
		{name: "a workspace, and a module that it leaves out", want: []string{"app/app.go", "out/out.go"}, archive: `
-- go.work --
go 1.22
use (
	./app
	./lib
)
-- lib/go.mod --
module example.com/lib
-- lib/lib.go --
package lib
func Close(c chan int) { close(c) }
-- app/go.mod --
module app
-- app/app.go --
package app
import "example.com/lib"
func f(c chan int) { lib.Close(c); close(c) }
-- out/go.mod --
module out
-- out/out.go --
package out
BUG
`},
		{name: "vendored code gives facts but no findings", want: []string{"app.go"}, archive: `
-- go.mod --
module app
go 1.22
require example.com/lib v1.0.0
-- vendor/modules.txt --
# example.com/lib v1.0.0
## explicit
example.com/lib
-- vendor/example.com/lib/lib.go --
package lib
func Close(c chan int) { close(c) }
BUG
-- app.go --
package app
import "example.com/lib"
func f(c chan int) { lib.Close(c); close(c) }
`},
		{name: "tags", tags: []string{"extra"}, want: []string{"on.go", "excluded off.go", "excluded only/off.go"}, archive: `
-- go.mod --
module app
-- on.go --
//go:build extra

package app
BUG
-- off.go --
//go:build !extra

package app
BUG
-- only/off.go --
//go:build !extra

package only
`},
		{name: "GOOS", env: map[string]string{"GOOS": "plan9", "GOARCH": "amd64"}, want: []string{"a_plan9.go", "excluded a_linux.go"}, archive: `
-- go.mod --
module app
-- a_plan9.go --
package app
BUG
-- a_linux.go --
package app
BUG
`},
		{name: "packages that do not load", want: []string{"good/good.go", "skipped cycle", "skipped missing", "skipped syntax", "skipped types"}, archive: `
-- go.mod --
module app
-- good/good.go --
package good
import "app/types"
var _ = types.Fine
BUG
-- types/types.go --
package types
const Fine = 1
var x int = "text"
-- syntax/syntax.go --
package syntax
func {
-- missing/missing.go --
package missing
import _ "example.invalid/absent"
-- cycle/cycle.go --
package cycle
import _ "app/cycle"
`},
		{name: "tests of both kinds", want: []string{"p/inner_test.go", "p/outer_test.go"}, archive: `
-- go.mod --
module app
go 1.22
-- p/p.go --
package p
import "app/q"
type T struct{ C chan int }
func init() { q.F() }
func Same[E any](e E) E { return e }
func (t T) stop() { close(t.C) }
-- p/inner_test.go --
package p
func (t T) Stop() { t.stop() }
func send(t T) { defer func() { t.C <- 1 }(); defer t.stop() }
-- p/outer_test.go --
package p_test
import "app/helper"
func send() { t := helper.New(); defer func() { t.C <- 1 }(); defer t.Stop() }
-- helper/helper.go --
package helper
import "app/p"
func New() (t p.T) { t.C = make(chan int); return t }
-- q/q.go --
package q
func F() {}
`},
		{name: "line directives hold only within the package", want: []string{"a.go", "b.y"}, archive: `
-- go.mod --
module app
-- a.go --
package a
//line /elsewhere/a.tmpl:7
BUG
-- b.go --
package a
//line b.y:7
func g(c chan int) { close(c); close(c) }
`},
		{name: "a folder named like an option, which go refuses", want: []string{"skipped -x"}, archive: `
-- go.mod --
module app
-- -x/x.go --
package x
BUG
`},
		{name: "no go on PATH", env: map[string]string{"PATH": ""}, want: []string{"skipped ."}, archive: `
-- go.mod --
module app
-- a.go --
package a
BUG
`},
	} {
		t.Run(test.name, func(t *testing.T) {
			for name, value := range test.env {
				t.Setenv(name, value)
			}
			root := tree(t, test.archive)
			report, err := Analyze(t.Context(), Options{Root: root, Files: goFiles(t, root), Tags: test.tags})
			if got := outline(root, report); err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %q, %v; want %q\n%v", got, err, test.want, report.Skips)
			}
		})
	}
}

const twoPackages = `
-- go.mod --
module app
-- a/a.go --
package a
BUG
-- b/b.go --
package b
import _ "app/a"
BUG
`

func TestTargetsChooseWhatIsReported(t *testing.T) {
	root := tree(t, twoPackages)
	for name, options := range map[string]Options{
		"file":    {Files: []string{filepath.Join(root, "b", "b.go")}},
		"pattern": {Dir: root, Patterns: []string{"app/b"}},
		"both":    {Dir: root, Patterns: []string{"app/b"}, Files: goFiles(t, filepath.Join(root, "b"))},
	} {
		report, err := Analyze(t.Context(), options)
		if got := outline(root, report); err != nil || !slices.Equal(got, []string{"b/b.go"}) || report.Files != 1 {
			t.Errorf("%s: got %q in %d files, %v", name, got, report.Files, err)
		}
	}
}

func TestBadPatternIsAnError(t *testing.T) {
	root := tree(t, twoPackages)
	for _, pattern := range []string{"app/absent", "app/absent/...", "-n"} {
		if _, err := Analyze(t.Context(), Options{Dir: root, Patterns: []string{pattern}}); err == nil {
			t.Errorf("%s: no error", pattern)
		}
	}
}

func TestGoModIsLeftAlone(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod") // with which go would add a go line
	root := tree(t, twoPackages)
	if _, err := Analyze(t.Context(), Options{Files: goFiles(t, root)}); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(filepath.Join(root, "go.mod")); string(text) != "module app\n" {
		t.Errorf("go.mod is now %q", text)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyze(ctx, Options{Files: goFiles(t, tree(t, twoPackages))}); err == nil {
		t.Error("no error")
	}
}

func TestModelsAndExplain(t *testing.T) {
	root := tree(t, `
-- go.mod --
module app
-- a.go --
package app
type Pool struct{}
func (*Pool) Drain() {}
func (*Pool) Take() {}
func finish(p *Pool) { p.Drain() }
func f(p *Pool) { finish(p); p.Take() }
`)
	options := Options{Files: goFiles(t, root), CacheDir: t.TempDir()}
	for _, want := range []int{0, 1} {
		report, err := Analyze(t.Context(), options)
		if err != nil || len(report.Findings) != want {
			t.Errorf("with %d models: %v, %v", want, report.Findings, err)
		}
		options.Models = []model.GoFunction{{Names: []string{"(*app.Pool).Drain"}, Releases: model.Receiver}}
	}
	functions, err := Explain(t.Context(), options, "finish")
	if text := explain.Text(functions, true); err != nil || !strings.Contains(text, "closes parameter1 always") || !strings.Contains(text, "It closes argument 1.") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestHiddenFileCostsOnlyItself(t *testing.T) {
	root := tree(t, twoPackages)
	link := filepath.Join(root, "a", "gone.go")
	if err := os.Symlink("nowhere", link); err != nil {
		t.Skip(err)
	}
	report, err := Analyze(t.Context(), Options{Files: []string{filepath.Join(root, "a", "a.go")}, Hidden: []string{link}})
	if got := outline(root, report); err != nil || !slices.Equal(got, []string{"a/a.go"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCgoPackageWithoutItsHeader(t *testing.T) {
	if !build.Default.CgoEnabled {
		t.Skip("cgo is off")
	}
	root := tree(t, `
-- go.mod --
module app
-- native/native.go --
package native
// #include "generated.h"
import "C"
func Version() int { return int(C.version()) }
-- app.go --
package app
import "app/native"
var _ = native.Version()
BUG
`)
	report, err := Analyze(t.Context(), Options{Files: goFiles(t, root)})
	if got := outline(root, report); err != nil || !slices.Equal(got, []string{"app.go", "skipped native"}) {
		t.Fatalf("got %q, %v", got, err)
	}
	if reason := report.Skips[0].Reason; !strings.Contains(reason, "generated.h") {
		t.Errorf("the reason is %q", reason)
	}
}
