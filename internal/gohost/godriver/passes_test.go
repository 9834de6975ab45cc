//go:build unix

package godriver

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/gohost/gopass"
)

func TestAgreesWithThePasses(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../../../analyzers/testdata")
	if err != nil {
		t.Fatal(err)
	}
	report, err := Analyze(t.Context(), Options{Files: goFiles(t, root)})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, found := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d: %s: %s", found.Location.File, found.Location.Line, found.Rule, found.Message))
	}
	// With -trimpath, cached cgo output may name the files of another checkout.
	flags := []string{"-trimpath=false"}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: root, Tests: true, BuildFlags: flags}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze(gopass.New(func(*analysis.Pass) goengine.Settings { return goengine.Settings{} }), loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		for _, diagnostic := range action.Diagnostics {
			at := action.Package.Fset.Position(diagnostic.Pos)
			want = append(want, fmt.Sprintf("%s:%d: %s: %s", at.Filename, at.Line, action.Analyzer.Name, diagnostic.Message))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	want = slices.Compact(want) // a package is analyzed once more with its tests
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the driver found\n%q\nand the passes\n%q", got, want)
	}
}
