package cpattern_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
)

// everyKindOfStep prints the name of each step as it runs. Only one handler is registered after start-up.
const everyKindOfStep = `#include <stdio.h>
#include <stdlib.h>
#define STEP(name) static void name(void) { puts(#name); }
STEP(loaded_first) STEP(loaded_second) STEP(late)
__attribute__((destructor(100 + 2 * 50))) STEP(low)
__attribute__((destructor)) STEP(plain)
__attribute__((destructor(1 << 9))) STEP(high)
__attribute__((constructor)) static void load(void) { atexit(loaded_first); atexit(loaded_second); }
void start(void) { atexit(late); }
`

func TestTheTimelineHasTheOrderOfARealRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the order is that of glibc")
	}
	const callsStart = "void start(void);\nint main(void) { start(); return 0; }\n"
	const shared = "cc -shared -fPIC -o lib/libsteps.so lib/steps.c"
	for _, c := range []struct{ name, main, libraryBuild, build string }{
		{"program", callsStart, "", "cc -o run main.c lib/steps.c"},
		{"shared library", callsStart, shared, shared + " && cc -o run main.c ./lib/libsteps.so"},
		{
			"dlclose", `#include <dlfcn.h>
int main(void) { void *h = dlopen("./lib/libsteps.so", RTLD_NOW); ((void (*)(void))dlsym(h, "start"))(); return dlclose(h); }`,
			shared, shared + " && cc -o run main.c -ldl",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			files := map[string]string{"main.c": c.main, "lib/steps.c": everyKindOfStep, "lib/Makefile": "all:\n\t" + c.libraryBuild + "\n"}
			if err := os.Mkdir(filepath.Join(root, "lib"), 0o700); err != nil {
				t.Fatal(err)
			}
			for name, text := range files {
				if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			run := exec.CommandContext(t.Context(), "sh", "-c", c.build+" && ./run")
			run.Dir = root
			output, err := run.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			timelines, err := cpattern.Shutdown(t.Context(), cpattern.Options{Root: root, Files: []string{"lib/Makefile", "lib/steps.c", "main.c"}})
			if err != nil || len(timelines) != 1 {
				t.Fatalf("got %+v, %v", timelines, err)
			}
			var order []string
			for _, step := range timelines[0].Steps {
				order = append(order, step.Name)
			}
			if strings.Contains(timelines[0].Steps[0].Role, "dlclose runs it only after the destructors without a priority") {
				order[0], order[1] = order[1], order[0]
			}
			if ran := strings.Fields(string(output)); !slices.Equal(order, ran) {
				t.Errorf("the timeline has %v, but the run %v", order, ran)
			}
		})
	}
}

func TestAKeptTimelineFollowsTheCodeThatWasRehearsed(t *testing.T) {
	const program = `#include <stdlib.h>
struct input { struct app *app; int keys; };
struct app { int *log; struct input *input; };
void farewell(struct input *input);
static void log_uninit(struct app *app) { free(app->log); }
static void app_destroy(struct app *app) { log_uninit(app); farewell(app->input); }
int main(int count, char **arguments) { app_destroy((struct app *)arguments); }
`
	options := cpattern.Options{Root: t.TempDir(), CacheDir: t.TempDir(), Files: []string{"farewell.c", "main.c"}}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(options.Root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("main.c", program)
	const records = "struct input { struct app *app; int keys; };\nstruct app { int *log; struct input *input; };\n"
	for _, edit := range []struct {
		body string
		line int // of the use, or 0
	}{{"input->keys = 0;", 0}, {"input->app->log[0] = 0;", 3}, {"\n\ninput->app->log[0] = 0;", 5}, {"input->keys = 1;", 0}} {
		write("farewell.c", records+"void farewell(struct input *input) { "+edit.body+" }\n")
		for range 2 {
			line := 0
			for _, f := range confident(t, options) {
				line = f.Trace[len(f.Trace)-1].Location.Line
			}
			if line != edit.line {
				t.Errorf("with %q, the use is at line %d, want %d", edit.body, line, edit.line)
			}
		}
	}
}
