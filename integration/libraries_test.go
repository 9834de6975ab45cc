//go:build integration && linux

package integration

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/teardownlint/teardown/internal/model"
)

// libraries returns a copy of the module that requires every library with a built-in table.
func libraries(t *testing.T) shell {
	t.Helper()
	module := in(t, t.TempDir(), "CGO_ENABLED=0") // or pebble compiles a C library
	if err := os.CopyFS(module.dir, os.DirFS("testdata/libraries")); err != nil {
		t.Fatal(err)
	}
	return module
}

func TestLibraryTwins(t *testing.T) {
	t.Parallel()
	module := libraries(t)
	module.expect(1, teardown(t), "--strict", "--format", "json", "--output", "report.json", ".")
	type place struct {
		File string
		Line int
	}
	var report struct {
		Findings []struct {
			Message  string
			Location place
			Related  []struct{ Location place }
		}
	}
	if err := json.Unmarshal([]byte(module.read("report.json")), &report); err != nil {
		t.Fatal(err)
	}
	found := map[string]int{}
	for _, one := range report.Findings {
		places := []place{one.Location}
		for _, related := range one.Related {
			places = append(places, related.Location)
		}
		found[filepath.Dir(one.Location.File)]++
		if !slices.ContainsFunc(places, func(at place) bool {
			return at.File == one.Location.File && strings.Contains(strings.Split(module.read(at.File), "\n")[at.Line-1], "// want")
		}) {
			t.Errorf("%v: unwanted: %s", one.Location, one.Message)
		}
	}
	buggy, _ := filepath.Glob(filepath.Join(module.dir, "*_bad")) // the pattern is sound
	for _, dir := range buggy {
		if count := found[filepath.Base(dir)]; count != 1 {
			t.Errorf("%s has %d findings", filepath.Base(dir), count)
		}
	}
	if len(buggy) == 0 {
		t.Error("no twins")
	}
}

// The sources are only parsed, which takes in the files of every platform and compiles nothing.
func TestTablesMatchTheLibraries(t *testing.T) {
	t.Parallel()
	module := libraries(t)
	var download struct{ Dir string }
	dirs := map[string]string{"syscall": filepath.Join(strings.TrimSpace(module.run("go", "env", "GOROOT")), "src", "syscall")}
	requirements, err := modfile.Parse("go.mod", []byte(module.read("go.mod")), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, required := range slices.DeleteFunc(requirements.Require, func(required *modfile.Require) bool { return required.Indirect }) {
		output := module.run("go", "mod", "download", "-json", required.Mod.String())
		if err := json.Unmarshal([]byte(output[strings.Index(output, "{"):]), &download); err != nil {
			t.Fatal(err)
		}
		dirs[model.Unversioned(required.Mod.Path)] = download.Dir
	}
	declared, seen := map[string]map[string]*ast.FuncType{}, map[string]bool{}
	for _, function := range model.BuiltinGo() {
		for _, name := range function.Names {
			slash := strings.LastIndexByte(name, '/') + 1
			last, member, _ := strings.Cut(name[slash:], ".")
			path, dir := name[:slash]+last, ""
			for root, rootDir := range dirs {
				if below, ok := strings.CutPrefix(path+"/", root+"/"); ok {
					dir = filepath.Join(rootDir, below)
				}
			}
			if dir == "" && !strings.Contains(path, ".") {
				continue // the model package's own test has the rest of the standard library
			}
			if declared[dir] == nil {
				declared[dir] = declarations(t, dir)
			}
			if problem := mismatch(function, member, declared[dir][member]); problem != "" || seen[name] {
				t.Errorf("%s: %s (has two rows: %t)", name, problem, seen[name])
			}
			seen[name] = true
		}
	}
}

// declarations returns the signatures in a folder, by "Function" and "Type.Method".
func declarations(t *testing.T, dir string) map[string]*ast.FuncType {
	t.Helper()
	signatures := map[string]*ast.FuncType{}
	names, _ := filepath.Glob(filepath.Join(dir, "*.go")) // the pattern is sound
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				key := node.Name.Name
				if node.Recv != nil {
					key = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "." + key
				}
				signatures[key] = node.Type
				return false
			case *ast.TypeSpec:
				if contract, ok := node.Type.(*ast.InterfaceType); ok {
					for _, method := range contract.Methods.List {
						if signature, ok := method.Type.(*ast.FuncType); ok {
							signatures[node.Name.Name+"."+method.Names[0].Name] = signature
						}
					}
				}
			}
			return true
		})
	}
	return signatures
}

// mismatch says how a model fails to fit a declaration, or returns "".
func mismatch(f model.GoFunction, member string, signature *ast.FuncType) string {
	if signature == nil {
		return "not declared"
	}
	for _, operand := range append([]model.Operand{f.Releases, f.Revives, f.Wraps, f.Flushes, f.Reads, f.Borrows, f.Adopts, f.Advances, f.LendsTo}, f.Ignores...) {
		if i, _, ok := operand.Argument(); ok && i >= signature.Params.NumFields() || operand == model.Receiver && !strings.Contains(member, ".") {
			return fmt.Sprint("no ", operand)
		}
	}
	if f.Borrows != "" && f.LendsTo == "" && signature.Results.NumFields() == 0 {
		return "no result"
	}
	return ""
}
