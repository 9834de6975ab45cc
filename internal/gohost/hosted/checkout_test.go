package hosted

import (
	"go/build"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/teardownlint/teardown/internal/input/project"
)

const freedTwice = `package app

// #include <stdlib.h>
import "C"

func F() {
	p := C.malloc(1)
	C.free(p)
	C.free(p)
}
`

func TestFindingInCgoFileStaysInItsCheckout(t *testing.T) {
	if !build.Default.CgoEnabled {
		t.Skip("cgo is off")
	}
	// Whichever was built first, here or in an earlier run, gives its cgo output to the other.
	for _, hostNamesFolder := range []bool{true, true, false} {
		dir := project.Real(t.TempDir())
		for name, text := range map[string]string{"go.mod": "module app\n\ngo 1.26\n", "app.go": freedTwice} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		t.Chdir(dir)
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, BuildFlags: []string{"-trimpath"}}, ".")
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Fatal(err)
		}
		if !hostNamesFolder {
			loaded[0].Module.Dir = ""
		}
		configs, err := Configs(project.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		passes, err := Analyzers(project.Settings{}, configs)
		if err != nil {
			t.Fatal(err)
		}
		graph, err := checker.Analyze(passes, loaded, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, action := range graph.Roots {
			for _, diagnostic := range action.Diagnostics {
				got = append(got, action.Package.Fset.Position(diagnostic.Pos).String())
			}
		}
		if want := filepath.Join(dir, "app.go") + ":9:2"; len(got) != 1 || got[0] != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
