package cpattern_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

var leakRules = []string{rules.CLeak, rules.CHeldLock}

// preview returns the preview rules that are on for the fixture.
func (f fixture) preview() []string {
	if strings.HasPrefix(f.name, "leak/") {
		return leakRules
	}
	return nil
}

// The runs share a cache, which must keep them apart.
func TestLeakRulesAreOffByDefaultAndChangeNoOtherFinding(t *testing.T) {
	root, err := filepath.Abs("../testdata/c")
	if err != nil {
		t.Fatal(err)
	}
	options := cpattern.Options{Root: root, CacheDir: t.TempDir()}
	options.Files = slices.DeleteFunc(filesBelow(t, root), func(file string) bool { return filepath.Ext(file) != ".c" && filepath.Ext(file) != ".h" })
	slices.Sort(options.Files)
	run := func(preview ...string) (own, others []finding.Finding) {
		options.Preview = preview
		report, err := cpattern.Analyze(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.Findings {
			if slices.Contains(preview, f.Rule) {
				own = append(own, f)
			} else {
				others = append(others, f)
			}
		}
		return own, others
	}
	_, want := run()
	cold, others := run(leakRules...)
	if len(cold) == 0 || !reflect.DeepEqual(others, want) {
		t.Errorf("with %d findings of the preview rules, the others have %d in place of %d, or differ", len(cold), len(others), len(want))
	}
	if warm, _ := run(leakRules...); !reflect.DeepEqual(warm, cold) {
		t.Error("a cached run differs")
	}
	if locks, others := run(rules.CHeldLock); len(locks) == 0 || len(others) != len(want) {
		t.Errorf("one rule alone gives %d findings, and %d others", len(locks), len(others))
	}
}

const forgetfulReader = `#include <errno.h>
#include <pthread.h>
#include <stdio.h>
static pthread_mutex_t guard;
int first(const char *path)
{
	FILE *file = fopen(path, "r");
	if (!file)
		return -1;
	if (fgetc(file) < 0) {
		return -2;
	}
	fclose(file);
	return 0;
}
`

func TestReleasesAreAddedOnlyWhenCertain(t *testing.T) {
	const giveUp = "{\n\t\treturn -2;\n\t}"
	for name, c := range map[string]struct {
		edits []string
		fixed string
	}{
		"stream": {nil, "\t\tfclose(file);\n\t\treturn -2;"},
		"lock": {[]string{"FILE *file = fopen(path, \"r\");\n\tif (!file)\n\t\treturn -1;", "pthread_mutex_lock(&guard);", "fgetc(file)", "*path",
			"fclose(file)", "pthread_mutex_unlock(&guard)"}, "\t\tpthread_mutex_unlock(&guard);\n\t\treturn -2;"},

		"unbraced":       {[]string{giveUp, "\n\t\treturn -2;"}, ""},
		"reads errno":    {[]string{"-2", "-errno"}, ""},
		"reads the file": {[]string{"-2", "-1 - ferror(file)"}, ""},
		"may be null":    {[]string{"if (!file)\n\t\treturn -1;", "", "fgetc(file) < 0", "!file || !*path"}, ""},
		"reassigned":     {[]string{giveUp, "{\n\t\tfile = NULL;\n\t\treturn -2;\n\t}"}, ""},
		"shadowed":       {[]string{giveUp, "{\n\t\tint file = 0;\n\t\treturn -2;\n\t}"}, ""},
		"on some paths":  {[]string{giveUp, "{\n\t\tif (*path) { fclose(file); goto out; }\n\t\tgoto out;\nout:\n\t\t;\n\t\treturn -2;\n\t}"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			checkFix(t, strings.NewReplacer(c.edits...).Replace(forgetfulReader), c.fixed, leakRules...)
		})
	}
}

// leakyStatement writes one that acquires, releases, hands on or gives up. Any release also resets its pointer.
func (g *generator) leakyStatement(canJump bool) string {
	place := []string{"p", "q", "n->a"}[g.IntN(3)]
	guard := map[string]string{"n->a": "if (n) "}[place]
	switch choice := g.IntN(16); {
	case choice < 3:
		return fmt.Sprintf("%s{ if (!%s) %[2]s = make(); }", guard, place)
	case choice == 3:
		return "if (!n) n = calloc(1, sizeof(*n));"
	case choice < 6:
		return fmt.Sprintf("%s{ free(%s); %[2]s = 0; }", guard, place)
	case choice == 6:
		return []string{"free(n); n = 0;", "drop(n); n = 0;"}[g.IntN(2)]
	case choice == 7:
		return fmt.Sprintf("%s{ keep(o, %s); %[2]s = 0; }", guard, place)
	case choice == 8:
		return fmt.Sprintf("%s{ if (offer(o, %s) == 0) %[2]s = 0; }", guard, place)
	case choice < 11:
		return fmt.Sprintf("if (%s) { %s }", g.condition(), g.leakyStatement(canJump))
	case choice < 14 && canJump:
		return fmt.Sprintf("if (%s) goto failed;", g.condition())
	}
	return fmt.Sprintf("if (%s) return -1;", g.condition())
}

func (g *generator) leakyProgram() string {
	g.Reset()
	g.printf("#include \"common.h\"\nstatic int p%d(struct object *o)\n{\n\tchar *p = 0, *q = 0;\n\tstruct object *n = 0;\n", g.number)
	for range 3 + g.IntN(5) {
		g.printf("\t%s\n", g.leakyStatement(true))
	}
	g.printf("\tfree(p); keep(o, q); drop(n);\n\treturn 0;\nfailed:\n")
	for range g.IntN(3) {
		g.printf("\t%s\n", g.leakyStatement(false))
	}
	g.printf("\t%s\n\treturn -1;\n}\n", []string{"", "free(p); free(q); drop(n);"}[g.IntN(2)])
	return g.String()
}

const leakyHeader = `#pragma once
#include <stdlib.h>
struct object { char *a; int live; };
extern int in0, in1, in2, in3;
static inline char *make(void) { return malloc(1); }
static inline void drop(struct object *n) { if (n) free(n->a); free(n); }
static inline void keep(struct object *o, char *p) { free(o->a); o->a = p; }
static inline int offer(struct object *o, char *p) { if (in3) return -1; keep(o, p); return 0; }
`

// The harness runs each program on all inputs in a process of its own, and asks LeakSanitizer whether anything was lost.
const leakyHarness = `
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <sanitizer/lsan_interface.h>
int in0, in1, in2, in3;
const char *__lsan_default_options(void) { return "use_stacks=0:use_registers=0:symbolize=0:log_path=/dev/null"; }
static void try(int number, int (*function)(struct object *))
{
	int status;
	if (fork() == 0) {
		for (int bits = 0; bits < 1 << 5; bits++) {
			struct object o = {0, !!(bits & 16)};
			in0 = bits & 1, in1 = bits & 2, in2 = bits & 4, in3 = bits & 8;
			function(&o);
			free(o.a);
		}
		_exit(__lsan_do_recoverable_leak_check() ? 7 : 0);
	}
	if (wait(&status) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) % 7)
		exit(1);
	if (WEXITSTATUS(status))
		dprintf(1, "program %d leaks\n", number);
}
`

func TestGeneratedProgramsThatAreReportedReallyLeak(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("common.h", leakyHeader)
	g := &generator{Rand: rand.New(rand.NewPCG(3, 4))}
	files := []string{"common.h"}
	var programs []string
	var includes, calls strings.Builder
	for g.number = range *programCount {
		programs, files = append(programs, g.leakyProgram()), append(files, fmt.Sprintf("%d.c", g.number))
		write(files[len(files)-1], programs[g.number])
		fmt.Fprintf(&includes, "#include \"%d.c\"\n", g.number)
		fmt.Fprintf(&calls, "try(%d, p%[1]d);\n", g.number)
	}
	write("harness.c", includes.String()+leakyHarness+"int main(void) {\n"+calls.String()+"_exit(0);\n}\n")
	output, err := exec.CommandContext(t.Context(), sanitized(t, dir, "harness.c")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	leaking := map[int]bool{}
	for _, match := range regexp.MustCompile(`program (\d+) leaks`).FindAllSubmatch(output, -1) {
		number, _ := strconv.Atoi(string(match[1]))
		leaking[number] = true
	}

	reported := map[int]bool{}
	for _, f := range confident(t, cpattern.Options{Root: dir, Files: files, Preview: leakRules}) {
		if f.Rule != rules.CLeak {
			continue
		}
		number, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(f.Location.File), ".c"))
		if reported[number] = true; !leaking[number] {
			t.Errorf("line %d: %s, but no input leaks:\n%s", f.Location.Line, f.Message, programs[number])
		}
	}
	t.Logf("%d of %d programs leak, and %d are reported", len(leaking), len(programs), len(reported))
	if 4*len(reported) < 3*len(leaking) || len(leaking) == 0 {
		t.Error("want at least three quarters of the leaking programs reported")
	}
}
