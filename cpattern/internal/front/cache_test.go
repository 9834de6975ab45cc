package front

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

var editSeeds = flag.Uint64("seeds", 4, "how many sequences of edits to try")

// whole returns the project with every body decoded, and without its timings.
func whole(project *Project) *Project {
	project.Stages, project.macros = nil, nil
	for _, file := range project.Files {
		for _, f := range file.Functions {
			f.Body, f.Decode = f.Load(), nil
		}
	}
	return project
}

func cachedFiles(project *Project) (paths []ir.Name) {
	for _, file := range project.Files {
		if len(file.Functions) > 0 && file.Functions[0].Body == nil {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func TestCacheKeepsAllOfTheIR(t *testing.T) {
	for _, path := range archives(t) {
		files, _, _ := readArchive(t, path)
		options := Options{Root: write(t, t.TempDir(), files), CacheDir: t.TempDir()}
		cold, warm := load(t, options), load(t, options)
		if len(cachedFiles(warm)) == 0 {
			t.Errorf("%s: nothing came from the cache", path)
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
	if got := fmt.Sprint(cachedFiles(load(t, options))); got != "[uses_b.c]" {
		t.Errorf("from the cache came %s", got)
	}
}

func TestCachedLoadsAgreeWithFreshOnes(t *testing.T) {
	paths := []string{"a.c", "src/b.c", "src/c.c", "tests/t.c", "x.h", "src/x.h", "include/x.h", "include/y.h", "src/z.h", "src/t.inc"}
	for seed := range *editSeeds {
		random := rand.New(rand.NewPCG(seed, 0))
		options := Options{Root: t.TempDir(), CacheDir: t.TempDir()}
		for i := range 40 { // enough that one edit goes into the pack of recent ones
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
			if got, want := whole(load(t, options)), whole(load(t, fresh)); !reflect.DeepEqual(got, want) {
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
