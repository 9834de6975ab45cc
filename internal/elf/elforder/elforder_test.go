//go:build linux

package elforder

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

var sources = map[string]string{
	"table.c": `#include <stdlib.h>
int *table;
__attribute__((destructor)) SCOPE void RELEASER(void) { free(table); }
int main(void) { table = calloc(4, sizeof *table); return 0; }
`,
	"stats.c": `extern int *table;
volatile int total;
__attribute__((destructor)) SCOPE void USER(void) { total = table[1]; }
`,
}

var (
	distinct = []string{"-DSCOPE=static", "-DRELEASER=drop", "-DUSER=report"}
	sameName = []string{"-DSCOPE=static", "-DRELEASER=drop", "-DUSER=drop"}
	exported = []string{"-DSCOPE=", "-DRELEASER=drop", "-DUSER=report", "-shared", "-fPIC"}
	// Destructors run against the order of linking.
	fatalOrder = []string{"stats.c", "table.c"}
	luckyOrder = []string{"table.c", "stats.c"}
)

func link(t *testing.T, args ...[]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("cc", append(slices.Concat(args...), "-o", "app")...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(dir, "app")
}

func annotate(t *testing.T, path, user string) string {
	t.Helper()
	binary, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	findings := []finding.Finding{{Rule: rules.CDestructorOrder, Message: "Bug", Destructors: &finding.DestructorPair{
		Releaser: finding.Symbol{Name: "drop", File: "/src/table.c"},
		User:     finding.Symbol{Name: user, File: "/src/stats.c"},
	}}}
	binary.Annotate(findings)
	return findings[0].Message
}

func TestFatalExactlyWhenAddressSanitizerFails(t *testing.T) {
	failures := 0
	for _, order := range [][]string{fatalOrder, luckyOrder} {
		path := link(t, sameName, order, []string{"-fsanitize=address"})
		command := exec.Command(path)
		command.Env = append(os.Environ(), "ASAN_OPTIONS=detect_leaks=0:symbolize=0")
		output, err := command.CombinedOutput()
		want := "safe only by luck"
		if strings.Contains(string(output), "heap-use-after-free") {
			want = "fatal order"
			failures++
		} else if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		if got := annotate(t, path, "drop"); !strings.Contains(got, want) {
			t.Errorf("linked as %v: got %q, want %q", order, got, want)
		}
	}
	if failures != 1 {
		t.Errorf("%d of the two orders failed, want 1", failures)
	}
}

func TestKindsOfLink(t *testing.T) {
	for name, flags := range map[string][]string{
		"position-independent": distinct,
		"fixed address":        append(slices.Clip(distinct), "-no-pie"),
		"static":               append(slices.Clip(distinct), "-static"),
		"packed relocations":   append(slices.Clip(distinct), "-Wl,-z,pack-relative-relocs"),
		"symbolic relocations": exported,
		"stripped, exported":   append(slices.Clip(exported), "-s"),
		"hidden":               append(slices.Clip(exported), "-fvisibility=hidden"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := annotate(t, link(t, flags, fatalOrder), "report"); got != "Bug. `app` runs them in the fatal order: `drop` (table.c), then `report` (stats.c)" {
				t.Error(got)
			}
			if got := annotate(t, link(t, flags, luckyOrder), "report"); !strings.Contains(got, "safe only by luck") {
				t.Error(got)
			}
		})
	}
}

func TestSaysWhenItCannotTell(t *testing.T) {
	for _, test := range []struct{ path, user, want string }{
		{link(t, distinct, fatalOrder, []string{"-s"}), "report", "its symbols are stripped"},
		{link(t, distinct, fatalOrder), "elsewhere", "`elsewhere` (stats.c) is not among its destructors"},
		{link(t, distinct, []string{"table.c"}), "drop", "`drop` (stats.c) is not among its destructors"},
		{withoutFileSymbols(t, link(t, sameName, fatalOrder)), "drop", "the same name"},
	} {
		if got := annotate(t, test.path, test.user); !strings.Contains(got, "Cannot tell") || !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func withoutFileSymbols(t *testing.T, path string) string {
	if output, err := exec.Command("strip", "--strip-debug", path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func TestOnlyDestructorOrderIsAnnotated(t *testing.T) {
	findings := []finding.Finding{{Rule: rules.ELFIntegrity, Message: "Other"}, {Rule: rules.CDestructorOrder, Message: "Handlers"}}
	(&Binary{name: "app"}).Annotate(findings)
	if findings[0].Message != "Other" || !strings.HasPrefix(findings[1].Message, "Handlers. Link order does not decide") {
		t.Errorf("got %+v", findings)
	}
}

func TestOpenRefusesWhatWasNotLinked(t *testing.T) {
	object := link(t, distinct, []string{"-c", "table.c"})
	for path, want := range map[string]string{
		object: "not a linked program",
		filepath.Join(filepath.Dir(object), "table.c"): "not an ELF file",
		filepath.Dir(object):                           "not a regular file",
	} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
