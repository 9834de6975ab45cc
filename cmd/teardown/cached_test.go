//go:build unix

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	editSeeds = flag.Int("edit-seeds", 2, "how many sequences of edits TestCachedRunEqualsFreshRun tries")
	editSteps = flag.Int("edit-steps", 30, "the length of each sequence for C; Go gets a third of it")
)

// absent is the version of a file that does not exist.
const absent = "\x00"

// editable is a file and the contents that it may have. Versions of one length
// catch a cache that trusts sizes, and the test resets times to catch one that trusts those.
type editable struct {
	path     string
	versions []string
}

var cFiles = []editable{
	{"include/obj.h", []string{
		"#pragma once\n#include <stdlib.h>\nstruct obj { char *a, *b; long n; };\nextern int *table;\n#include \"mode.h\"\n",
		"#pragma once\n#include <stdlib.h>\nstruct obj { char *b, *a; char n; };\nextern int *table;\n#include \"mode.h\"\n",
		"#pragma once\n#include <stdlib.h>\nstruct obj { char *a, *b; long n; };\nextern int *table;\n",
	}},
	{"include/mode.h", []string{
		"#define DROP(p) free(p)\n", "#define DROP(p) keep(p)\n", "#define DROP(p) do { free(p); (p) = NULL; } while (0)\n",
		"#ifdef SAFE\n#define DROP(p) (void)(p)\n#else\n#define DROP(p) free(p)\n#endif\n", absent,
	}},
	{"lib/local.h", []string{absent, "#define FIELD b\n", "#define FIELD a\n"}}, // shadows the next
	{"include/local.h", []string{"#define FIELD a\n", "static inline void helper(char *p) { free(p); }\n#define FIELD a\n", absent}},
	{"lib/leaf.c", []string{
		"#include \"obj.h\"\n#include \"local.h\"\nvoid leaf(struct obj *o) { DROP(o->FIELD); }\n",
		"#include \"obj.h\"\nvoid leaf(struct obj *o) { free(o->a); }\n",
		"#include \"obj.h\"\nvoid leaf(struct obj *o) { free(o->b); }\n",
		"#include \"obj.h\"\nvoid middle(struct obj *o);\nvoid leaf(struct obj *o) { if (o->n--) middle(o); else free(o->a); }\n",
		"#include \"obj.h\"\nvoid leaf(struct obj *o) { free(o->a) ) ; }\n", absent,
	}},
	{"app/leaf.c", []string{absent, "#include \"obj.h\"\nvoid leaf(struct obj *o) { o->n = 0; }\n"}},
	{"lib/middle.c", []string{
		"#include \"obj.h\"\nvoid leaf(struct obj *o);\nvoid middle(struct obj *o) { leaf(o); }\n",
		"#include \"obj.h\"\nvoid leaf(struct obj *o);\nvoid middle(struct obj *o) { leaf(o); o->a = NULL; }\n",
		"#include \"obj.h\"\nvoid leaf(struct obj *o);\nvoid (*step)(struct obj *) = leaf;\nvoid middle(struct obj *o) { step(o); }\n",
		"#include \"obj.h\"\nvoid middle(struct obj *o) { foreign(o->a); }\n",
	}},
	{"app/top.c", []string{
		"#include \"obj.h\"\nvoid middle(struct obj *o);\nvoid top(struct obj *o) {\n\tmiddle(o);\n\tfree(o->a);\n}\n",
		"#include \"obj.h\"\nvoid middle(struct obj *o);\nvoid top(struct obj *o) {\n\tmiddle(o);\n\tfree(o->b);\n}\n",
		"#include \"obj.h\"\nvoid middle(struct obj *o);\nvoid top(struct obj *o) {\n\tmiddle(o);\n\to->a[0] = 1;\n}\n",
		"#include \"obj.h\"\nvoid middle(struct obj *o);\nvoid top(struct obj *o) {\n\tmiddle(o);\n\tfree(o->a); // teardown:ignore c-double-release test\n}\n",
	}},
	{"app/other.c", []string{
		"#include \"obj.h\"\n#include \"local.h\"\nvoid other(char *p) {\n\thelper(p);\n\tDROP(p);\n\tfree(p);\n}\n",
		"#include \"obj.h\"\n#include \"body.inl\"\n", absent,
	}},
	{"app/body.inl", []string{"void body(char *p) { DROP(p); *p = 0; }\n", "void body(struct obj *o) { memset(o, 0, sizeof(o)); }\n", absent}},
	{"lib/exit.c", []string{
		"#include \"obj.h\"\nint *table;\nvoid start(void) { table = malloc(8); }\n__attribute__((destructor)) void stop(void) { DROP(table); }\n",
		"#include \"obj.h\"\nint *table;\nvoid start(void) { table = malloc(8); }\n__attribute__((destructor(101))) void stop(void) { free(table); }\n", absent,
	}},
	{"lib/dump.c", []string{
		"#include \"obj.h\"\n__attribute__((destructor)) void dump(void) { table[0]++; }\n",
		"#include \"obj.h\"\n__attribute__((destructor)) void dump(void) { if (table) table[0]++; }\n", absent,
	}},
	{"app/main.c", []string{
		"void log_fini(void), db_fini(void);\nvoid idle(void) {}\nint main(void) {\n\tlog_fini();\n\tdb_fini();\n}\n",
		"void log_fini(void), db_fini(void);\nvoid idle(void) { int moved; }\nint main(void) {\n\tlog_fini();\n\tdb_fini();\n}\n",
		"void log_fini(void), db_fini(void);\nvoid idle(void) {}\nint main(void) {\n\tdb_fini();\n\tlog_fini();\n}\n",
	}},
	{"app/log.c", []string{
		"#include <stdlib.h>\nint *log, up;\nvoid note(void) { log[0]++; }\nvoid log_fini(void) { if (up) free(log); }\n",
		"#include <stdlib.h>\nint *log, up;\n\nvoid note(void) { log[0]++; }\nvoid log_fini(void) { if (up) free(log); }\n",
		"#include <stdlib.h>\nint *log, up;\nvoid note(void) { if (!log) log[0]++; }\nvoid log_fini(void) { if (up) free(log); }\n",
		"#include <stdlib.h>\nint *log, up;\nvoid note(void) { log[0]++; }\nvoid log_fini(void) { if (up) free(log), log = malloc(4); }\n",
	}},
	{"app/db.c", []string{"void note(void);\nvoid db_fini(void) { note(); }\n", "void note(void);\nvoid db_fini(void) {}\n"}},
	{"app/Makefile", []string{absent, "app.so:\n\tcc -shared\n"}},
	{".teardown.yml", []string{
		"", "c: {defines: [SAFE]}", "c: {include-dirs: [lib]}", "c: {platform: windows}", "exclude: [leaf.c]", "min-confidence: low",
		"c: {models: [{names: [foreign, keep], releases: arg1}]}", "c: {link-units: [[lib/exit.c], [lib/dump.c]]}",
	}},
}

var goFiles = []editable{
	{"go.mod", []string{"module example.com/p\n\ngo 1.26\n", "module example.com/p\n\ngo 1.21\n"}},
	{"leaf/leaf.go", []string{
		"package leaf\n\nfunc Stop(a, b chan int) { close(a) }\n", "package leaf\n\nfunc Stop(a, b chan int) { close(b) }\n",
		"package leaf\n\nfunc Stop(a, b chan int) {}\n", "package leaf\n\nfunc Stop(a, b chan int) { undefined(a) }\n",
	}},
	{"middle/middle.go", []string{
		"package middle\n\nimport \"example.com/p/leaf\"\n\nfunc Stop(a, b chan int) { leaf.Stop(a, b) }\n",
		"package middle\n\nimport \"example.com/p/leaf\"\n\nfunc Stop(a, b chan int) { leaf.Stop(b, a) }\n",
	}},
	{"top.go", []string{
		"package p\n\nimport \"example.com/p/middle\"\n\nfunc Top(a, b chan int) {\n\tmiddle.Stop(a, b)\n\tclose(a)\n}\n",
		"package p\n\nimport \"example.com/p/middle\"\n\nfunc Top(a, b chan int) {\n\tmiddle.Stop(a, b)\n\tb <- 1\n}\n",
	}},
	{"extra.go", []string{absent, "//go:build extra\n\npackage p\n\nfunc Extra(c chan int) {\n\tclose(c)\n\tclose(c)\n}\n"}},
	{".teardown.yml", []string{"", "go: {tags: [[extra]]}", "go: {models: [{names: [example.com/p/leaf.Stop], releases: arg2, repeat: harmful}]}"}},
}

func TestCachedRunEqualsFreshRun(t *testing.T) {
	for seed := range uint64(*editSeeds) {
		t.Run(fmt.Sprint("c/", seed), func(t *testing.T) { t.Parallel(); checkEdits(t, cFiles, seed, *editSteps) })
		t.Run(fmt.Sprint("go/", seed), func(t *testing.T) { t.Parallel(); checkEdits(t, goFiles, seed, *editSteps/3) })
	}
}

// Random sequences soon reach states in which an edit changes nothing. In the first state, nearly all matter.
func TestCachedRunSeesEachEdit(t *testing.T) {
	for name, files := range map[string][]editable{"c": cFiles, "go": goFiles} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, cacheDir := firstState(t, files), t.TempDir()
			first := compareRuns(t, dir, cacheDir, "--format", "json")
			for _, file := range files {
				for _, content := range file.versions[1:] {
					t.Logf("%s becomes %q", file.path, content)
					setVersion(t, dir, file.path, content, time.Time{})
					compareRuns(t, dir, cacheDir, "--format", "json")
					setVersion(t, dir, file.path, file.versions[0], time.Time{})
					if got := runIn(t, dir, cacheDir, "--format", "json"); got != first {
						t.Fatalf("after undoing that:\n%s\nat first:\n%s", got, first)
					}
				}
			}
		})
	}
}

func firstState(t *testing.T, files []editable) (dir string) {
	dir = t.TempDir()
	for _, file := range files {
		setVersion(t, dir, file.path, file.versions[0], time.Time{})
	}
	return dir
}

func compareRuns(t *testing.T, dir, cacheDir string, args ...string) outcome {
	cached, fresh := runIn(t, dir, cacheDir, args...), runIn(t, dir, cacheDir, append(args, "--no-cache")...)
	if cached != fresh || fresh.status == exitTrouble && !strings.Contains(fresh.stderr, "skipped package") {
		t.Fatalf("teardown %v\ncached:\n%s\nfresh:\n%s", args, cached, fresh)
	}
	return fresh
}

func checkEdits(t *testing.T, files []editable, seed uint64, steps int) {
	random := rand.New(rand.NewPCG(seed, 0))
	dir, cacheDir := firstState(t, files), t.TempDir()
	reports := map[string]bool{}
	for range steps {
		args := []string{"--format", "json", "--jobs", fmt.Sprint(1 + random.IntN(3))}
		// A hook's run, which may leave out work, must not spoil the cache for a whole one.
		if random.IntN(3) == 0 {
			args = append(args, "--hook", files[1+random.IntN(len(files)-2)].path)
		}
		reports[compareRuns(t, dir, cacheDir, args...).stdout] = true
		for range 1 + random.IntN(2) {
			editOne(t, random, dir, files[random.IntN(len(files))])
		}
		if random.IntN(10) == 0 {
			damage(t, random, cacheDir)
		}
	}
	if len(reports) < steps/4 {
		t.Errorf("%d edits gave only %d reports, which shows little", steps, len(reports))
	}
}

func editOne(t *testing.T, random *rand.Rand, dir string, file editable) {
	version := random.IntN(len(file.versions))
	content := file.versions[version]
	if content != absent && random.IntN(3) == 0 {
		content = strings.Repeat("\n", 1+random.IntN(2)) + content // only the positions change
	}
	var modified time.Time
	if info, err := os.Stat(filepath.Join(dir, file.path)); err == nil && random.IntN(2) == 0 {
		modified = info.ModTime()
	}
	t.Logf("%s becomes version %d", file.path, version)
	setVersion(t, dir, file.path, content, modified)
}

func setVersion(t *testing.T, dir, name, content string, modified time.Time) {
	path := filepath.Join(dir, name)
	if content == absent {
		must(t, os.RemoveAll(path))
		return
	}
	writeFile(t, path, content)
	must(t, os.Chtimes(path, time.Time{}, modified))
}

// damage cuts short or removes some entries, as a crash or an eviction would.
func damage(t *testing.T, random *rand.Rand, cacheDir string) {
	t.Log("the cache is damaged")
	choice := rand.New(rand.NewPCG(random.Uint64(), 0)) // so that later edits do not depend on the number of entries
	must(t, filepath.Walk(cacheDir, func(path string, info fs.FileInfo, err error) error {
		switch roll := choice.IntN(4); {
		case err != nil || info.IsDir() || roll > 1:
			return err
		case roll == 0:
			return os.Remove(path)
		default:
			return os.Truncate(path, info.Size()/2)
		}
	}))
}
