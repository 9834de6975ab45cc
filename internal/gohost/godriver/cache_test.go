package godriver

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/model"
)

// variants holds the texts that each file can have, where "" is no file. Whether app has a finding rests on all of them.
var variants = []struct {
	name  string
	texts []string
}{
	{"low/low.go", []string{
		"package low\ntype T struct{ C chan int }\nfunc (t *T) Close() { close(t.C) }\n",
		"package low\ntype T struct{ C chan int }\nfunc (t *T) Close() {}\n",
		"package low\ntype T struct{ C chan int; done bool }\nfunc (t *T) Close() { if !t.done { t.done = true; close(t.C) } }\n",
		"package low\ntype T struct{ C chan int }\nfunc (t *T) Close() { close(t.D) }\n",
	}},
	{"mid/mid.go", []string{
		"package mid\nimport \"app/low\"\nfunc New() *low.T { return &low.T{C: make(chan int)} }\nfunc Stop(t *low.T) { t.Close() }\n",
		"package mid\nimport \"app/low\"\nfunc New() *low.T { return &low.T{C: make(chan int)} }\nfunc Stop(t *low.T) {}\n",
	}},
	{"app.go", []string{
		"package app\nimport \"app/mid\"\nfunc f() { t := mid.New(); t.Close(); t.Close() }\n",
		"package app\nimport \"app/mid\"\nfunc f() { t := mid.New(); mid.Stop(t); t.C <- 1 }\n",
	}},
	{"extra.go", []string{"", "package app\nfunc g(c chan int) { close(c); c <- 1 }\n", "//go:build extra\n\npackage app\nfunc g(c chan int) { close(c); close(c) }\n"}},
	{"app_test.go", []string{"", "package app\nimport \"app/mid\"\nfunc h() { t := mid.New(); defer func() { t.C <- 1 }(); defer mid.Stop(t) }\n"}},
}

func TestCachedRunsAgreeWithUncached(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	root, cacheDir := tree(t, "-- go.mod --\nmodule app\ngo 1.22\n"), t.TempDir()
	set := func(file, text int) {
		if variants[file].texts[text] == "" {
			_ = os.Remove(filepath.Join(root, variants[file].name))
			return
		}
		write(t, root, variants[file].name, strings.Repeat("\n", random.IntN(2))+variants[file].texts[text])
	}
	for file := range variants {
		set(file, 0)
	}
	var options Options
	outcomes := map[string]bool{}
	for step := range 40 {
		switch file := random.IntN(len(variants) + 3); file - len(variants) {
		case 0:
			options.Tags = [][]string{nil, {"extra"}}[random.IntN(2)]
		case 1:
			options.Models = [][]model.GoFunction{nil, {{Names: []string{"app/mid.Stop"}}}}[random.IntN(2)]
		case 2:
			damage(t, cacheDir, random)
		default:
			set(file, random.IntN(len(variants[file].texts)))
		}
		options.Files, options.CacheDir = goFiles(t, root), ""
		want, wantErr := Analyze(t.Context(), options)
		options.CacheDir = cacheDir
		got, gotErr := Analyze(t.Context(), options)
		want.Stages, got.Stages = nil, nil
		if wantErr != nil || gotErr != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d:\ncached   %+v, %v\nuncached %+v, %v", step, got, gotErr, want, wantErr)
		}
		outcomes[fmt.Sprint(want.Findings)] = true
	}
	if len(outcomes) < 8 {
		t.Errorf("the edits led to only %d different results", len(outcomes))
	}
}

func entries(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func damage(t *testing.T, dir string, random *rand.Rand) {
	t.Helper()
	for _, path := range entries(t, dir) {
		if random.IntN(3) == 0 {
			if err := os.Truncate(path, int64(random.IntN(60))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestEditThatChangesNoFactRedoesOnePackage(t *testing.T) {
	t.Parallel()
	root := tree(t, "-- go.mod --\nmodule app\ngo 1.22\n")
	for _, file := range variants[:3] {
		write(t, root, file.name, file.texts[0])
	}
	options := Options{Files: goFiles(t, root), CacheDir: t.TempDir()}
	redone := func(low string) int {
		write(t, root, variants[0].name, low)
		before := len(entries(t, options.CacheDir))
		if _, err := Analyze(t.Context(), options); err != nil {
			t.Fatal(err)
		}
		return len(entries(t, options.CacheDir)) - before
	}
	redone(variants[0].texts[0])
	if got := redone(variants[0].texts[0] + "// a comment\n"); got != 1 {
		t.Errorf("a comment made %d new entries, want 1", got)
	}
	if got := redone(variants[0].texts[1]); got != 3 {
		t.Errorf("a changed summary made %d new entries, want 3", got)
	}
}
