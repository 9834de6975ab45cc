package front

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

var editSeeds = flag.Uint64("seeds", 4, "how many sequences of edits to try")

// whole returns all that was read of a project.
func whole(project *Project) any {
	var drafts []*ir.Draft
	for _, file := range project.Files {
		draft := file.Draft()
		draft.Contents, draft.Functions = nil, nil
		for _, f := range file.Functions {
			loaded := *f
			loaded.Body, loaded.Decode = f.Load(), nil
			draft.Functions = append(draft.Functions, &loaded)
		}
		drafts = append(drafts, draft)
	}
	return []any{drafts, project.Skips, project.Warnings}
}

// parsed loads the project, and tells which files had to be parsed.
func parsed(t *testing.T, options Options) (project *Project, paths []string) {
	var mutex sync.Mutex
	options.onParse = func(path string) {
		mutex.Lock()
		defer mutex.Unlock()
		paths = append(paths, path)
	}
	project = load(t, options)
	slices.Sort(paths)
	return project, paths
}

func TestCacheKeepsAllOfTheIR(t *testing.T) {
	for _, path := range archives(t) {
		files, _, _ := readArchive(t, path)
		options := Options{Root: write(t, t.TempDir(), files), CacheDir: t.TempDir()}
		cold := load(t, options)
		warm, again := parsed(t, options)
		if again != nil {
			t.Errorf("%s: %v did not come from the cache", path, again)
		}
		if !reflect.DeepEqual(whole(cold), whole(warm)) {
			t.Errorf("%s: cold\n%s\nwarm\n%s", path, describe(cold), describe(warm))
		}
	}
}

func TestOnlyWhatAnEditAffectsIsRedone(t *testing.T) {
	root := write(t, t.TempDir(), map[string]string{
		"h.h":      "#define A 1\n#define B 1\n",
		"edited.c": "void e(void) {}",
		"uses_a.c": "#include \"h.h\"\nint a(void) { return A; }",
		"uses_b.c": "#include \"h.h\"\nint b(void) { return B; }",
	})
	options := Options{Root: root, CacheDir: t.TempDir()}
	load(t, options)
	write(t, root, map[string]string{"h.h": "#define A 2\n#define B 1\n", "edited.c": "void f(void) {}"})
	if _, again := parsed(t, options); fmt.Sprint(again) != "[edited.c h.h uses_a.c]" {
		t.Errorf("parsed %s", again)
	}
}

func TestInterruptedLoadKeepsWhatItHasRead(t *testing.T) {
	files := map[string]string{"a.c": "void a(void) {}", "b.c": "void b(void) {}", "c.c": "void c(void) {}"}
	options := Options{Root: write(t, t.TempDir(), files), CacheDir: t.TempDir(), Jobs: 1}
	ctx, interrupt := context.WithCancel(t.Context())
	cutShort := options
	cutShort.Files, cutShort.onParse = slices.Collect(maps.Keys(files)), func(path string) {
		if path == "b.c" {
			interrupt()
		}
	}
	if _, err := Load(ctx, cutShort); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, again := parsed(t, options); fmt.Sprint(again) != "[c.c]" {
		t.Errorf("parsed %s", again)
	}
}

func TestCachedLoadsAgreeWithFreshOnes(t *testing.T) {
	paths := []string{"a.c", "src/b.c", "src/c.c", "tests/t.c", "x.h", "src/x.h", "include/x.h", "include/y.h", "src/z.h", "src/t.inc"}
	for seed := range *editSeeds {
		random := rand.New(rand.NewPCG(seed, 0))
		options := Options{Root: t.TempDir(), CacheDir: t.TempDir()}
		for i := range 40 { // enough that an edit leaves the first volume in place
			write(t, options.Root, map[string]string{fmt.Sprintf("stable/%d.c", i): "void s(void) {}"})
		}
		for step := range 30 {
			switch path := paths[random.IntN(len(paths))]; random.IntN(10) {
			case 0:
				must(t, os.RemoveAll(filepath.Join(options.Root, path)))
			case 1:
				options.Defines = [][]string{nil, {"A"}, {"B=0"}}[random.IntN(3)]
			case 2:
				options.IncludeDirs = [][]string{nil, {"include"}}[random.IntN(2)]
			default:
				write(t, options.Root, map[string]string{path: randomFile(random)})
			}
			fresh := options
			fresh.CacheDir, fresh.Jobs = "", 1+random.IntN(3)
			if got, want := load(t, options), load(t, fresh); !reflect.DeepEqual(whole(got), whole(want)) {
				t.Fatalf("seed %d, step %d: cached\n%s\nfresh\n%s", seed, step, describe(got), describe(want))
			}
		}
	}
}

func randomFile(random *rand.Rand) string {
	lines := []string{
		`#include "x.h"`, `#include <x.h>`, `#include <y.h>`, `#include <lib/z.h>`, `#include "t.inc"`, `#include "c.c"`,
		"#define A 1", "#define A 2", "#undef A", "#define B(p) free(p)", "#ifdef A\n#define B(p)\n#endif", "#pragma once",
		"typedef int T;", "// a comment", "int f(int p) { B(p); return (T)(A); }", "#if A > 1\nvoid g(void) { h(__LINE__); }\n#endif",
		"void broken(void) { ( }",
	}
	text := ""
	for range 1 + random.IntN(6) {
		text += lines[random.IntN(len(lines))] + "\n"
	}
	if random.IntN(3) == 0 {
		return "#ifndef LIB_H\n#define LIB_H\n" + text + "#endif\n"
	}
	return text
}
