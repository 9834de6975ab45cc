//go:build unix

package goengine

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// One importer serves all tests, which therefore do not run in parallel.
var standard = importer.Default()

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// load type-checks a package of one file, which need not be on disk.
func load(t failer, path, text string) Input {
	t.Helper()
	in := Input{Fset: token.NewFileSet(), Facts: func(string) *summary.Package { return nil }, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	file, err := parser.ParseFile(in.Fset, path, text, parser.SkipObjectResolution)
	if err == nil {
		in.Files = []*ast.File{file}
		in.Pkg, err = (&types.Config{Importer: standard}).Check("example.com/p", in.Fset, in.Files, in.Info)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return in
}

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachCallerHasItsOwnFinding(t *testing.T) {
	const text = `package p
import ("runtime"; "syscall")
type D struct{ fd int }
func New(d *D) { runtime.SetFinalizer(d, func(d *D) { syscall.Close(d.fd) }) }
func (d *D) sync() { syscall.Fsync(d.fd) }
func (d *D) First() { d.sync() }
func (d *D) Second() { d.sync() }
`
	found := Analyze(load(t, save(t, t.TempDir(), "p.go", text), text)).Findings
	var functions []string
	for _, one := range found {
		functions = append(functions, one.Function)
	}
	if !slices.Equal(functions, []string{"D.First", "D.Second"}) {
		t.Fatalf("findings in %v", functions)
	}
	if found[0].Former != nil || found[1].FormerIdentity() != found[0].Identity() {
		t.Errorf("former identities: %+v and %+v", found[0].Former, found[1].Former)
	}
}
