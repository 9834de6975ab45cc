//go:build linux

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The bare parse and the stand-in for teardown run this binary again.
func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == standInFlag {
		os.Exit(standIn(os.Args[2], strings.Split(os.Args[3], ","), os.Args[4:]))
	}
	if len(os.Args) > 1 && os.Args[1] == bareParseFlag {
		main()
		return
	}
	os.Exit(m.Run())
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

const source = "int f(void)\n{\n\treturn 0;\n}\n"

// The measured program here records what it is given: this tests the method, not a speed.
func TestColdRunsGetNoCacheAndWarmRunsANewEdit(t *testing.T) {
	tree, tools := t.TempDir(), t.TempDir()
	original := write(t, tree, "a.c", source)
	log := filepath.Join(tools, "log")
	recorder := write(t, tools, "recorder", `#!/bin/sh
if [ -d "$TEARDOWN_CACHE" ]; then cache=warm; else cache=empty; fi
echo "$cache $* | $(cksum <a.c)" >>`+log+`
mkdir -p "$TEARDOWN_CACHE"
exit 1
`)
	var report strings.Builder
	args := []string{"--teardown", recorder, "--peers", "parse", "--scenarios", "cold,edit", "--rounds", "2", tree}
	if err := run(t.Context(), args, &report, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"1 files, 4 lines", "1 files parsed", "teardown cold / bare parse", "teardown after an edit / teardown cold"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("no %q in\n%s", want, &report)
		}
	}
	recorded, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	var calls []string
	edits := map[string]bool{}
	for line := range strings.Lines(string(recorded)) {
		call, checksum, _ := strings.Cut(line, " | ")
		calls = append(calls, call)
		edits[checksum] = true
	}
	const cold, hook = "empty --lang c", " --lang c --hook -- a.c"
	if got, want := strings.Join(calls, "\n"), strings.Join([]string{"empty" + hook, cold, "warm" + hook, cold, "warm" + hook}, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if len(edits) != 3 {
		t.Errorf("%d versions of the file were seen, want one for each run of the hook", len(edits))
	}
	if text, _ := os.ReadFile(original); string(text) != source {
		t.Errorf("the user's file became\n%s", text)
	}
}

func TestUnbuiltAndUncachedRunsStartFromNothing(t *testing.T) {
	tree, tools := t.TempDir(), t.TempDir()
	write(t, tree, "a.go", "package a\n")
	log := filepath.Join(tools, "log")
	script := `#!/bin/sh
case $GOCACHE in *unbuilt*) [ -d "$GOCACHE" ] && built=warm || built=empty; mkdir -p "$GOCACHE";; *) built=usual;; esac
echo "${0##*/} $built $*" >>` + log + "\n"
	args := []string{"--teardown", write(t, tools, "new", script), "--old", write(t, tools, "old", script), "--lang", "go", "--peers", "none"}
	var report strings.Builder
	if err := run(t.Context(), append(args, "--scenarios", "uncached,unbuilt", "--rounds", "1", tree), &report, io.Discard); err != nil {
		t.Fatal(err)
	}
	recorded, _ := os.ReadFile(log)
	if want := "new usual --no-cache --lang go ./...\nnew empty --lang go ./...\nold empty --lang go ./...\n"; !strings.HasSuffix(string(recorded), want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", recorded, want)
	}
	if want := "teardown with no build cache / the old one"; !strings.Contains(report.String(), want) {
		t.Errorf("no %q in\n%s", want, &report)
	}
}

func TestBadRunsAreErrors(t *testing.T) {
	tree := t.TempDir()
	write(t, tree, "a.c", source)
	failing := write(t, t.TempDir(), "failing", "#!/bin/sh\necho cannot work >&2\nexit 2\n")
	for want, args := range map[string][]string{
		"cannot work":       {"--scenarios", "cold", tree},
		"holds no .c":       {t.TempDir()},
		"name one source":   {},
		"cppcheck":          {"--peers", "cpcheck", tree},
		"needs --lang go":   {"--scenarios", "unbuilt", tree},
		"1 or more":         {"--rounds", "0", tree},
		"inside the tree":   {"--edit", "../a.c", tree},
		"no function to ed": {"--scenarios", "edit", "--edit", "b.c", tree},
	} {
		err := run(t.Context(), append([]string{"--teardown", failing, "--peers", "none"}, args...), io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestMedian(t *testing.T) {
	j := job{samples: []sample{{9, 1, 5}, {1, 2, 5}, {2, 9, 7}}}
	if got := j.median(); got != (sample{2, 2, 5}) {
		t.Errorf("of three: %v", got)
	}
	j.samples = append(j.samples, sample{4, 4, 7})
	if got := j.median(); got != (sample{3, 3, 6}) {
		t.Errorf("of four: %v", got)
	}
}
