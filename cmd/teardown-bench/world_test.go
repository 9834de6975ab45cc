//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

const standInFlag = "--stand-in"

// standIn plays teardown. It reports each line of a.c that starts with one of the words that it was built to know.
// A line's other words are its doubts. It logs its arguments.
func standIn(log string, known, args []string) int {
	file, _ := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	fmt.Fprintln(file, strings.Join(args, " "))
	text, _ := os.ReadFile("a.c")
	var base []byte
	if slices.Contains(args, "--new-from-rev") {
		base, _ = exec.Command("git", "show", "HEAD:a.c").Output()
	}
	if slices.Contains(args, "--jobs") && slices.Contains(known, "unsteady") {
		text = nil
	}
	type object = map[string]any
	findings, results := []object{}, []object{}
	for n, line := range strings.Split(string(text), "\n") {
		words := strings.Fields(line)
		if line == "crash" {
			fmt.Fprintln(os.Stderr, "cannot work")
			return 2
		}
		if len(words) == 0 || !slices.Contains(known, words[0]) || strings.Contains(string(base), line) {
			continue
		}
		doubts := slices.DeleteFunc(words[1:], func(name string) bool { return slices.Contains(args, name) })
		finding := object{"rule": "c-double-release", "confidence": "high", "message": words[0], "location": object{"file": "a.c", "line": n + 1}}
		if len(doubts) > 0 {
			finding["confidence"] = "low"
		}
		if slices.Contains(known, "doubts") {
			finding["doubts"] = doubts
		}
		place := object{"physicalLocation": object{"artifactLocation": object{"uri": "a.c"}, "region": object{"startLine": n + 1}}}
		findings, results = append(findings, finding), append(results, object{"ruleId": finding["rule"], "locations": []object{place}})
	}
	report := object{"findings": findings}
	if slices.Contains(args, "sarif") {
		report = object{"runs": []object{{"results": results}}}
	}
	_ = json.NewEncoder(os.Stdout).Encode(report)
	return min(len(findings), 1)
}

// world is a folder of clones with one repository, o/p, and empty data.
type world struct {
	*testing.T
	dir string
}

func newWorld(t *testing.T) world {
	w := world{t, t.TempDir()}
	for _, dir := range []string{"clones/O+P", "data/cases"} {
		w.check(os.MkdirAll(w.path(dir), 0o755))
	}
	w.check(trees.CommitAll(t.Context(), w.path("clones/O+P")))
	write(t, w.path("data"), "corpus.jsonl", `{"name":"p","language":"c","repo":"o/p"}`)
	return w
}

func (w world) path(name string) string { return filepath.Join(w.dir, name) }

func (w world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) git(args ...string) string {
	w.Helper()
	out, err := trees.Git(w.Context(), w.path("clones/O+P"), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "commit.gpgSign=false"}, args...)...)
	w.check(err)
	return strings.TrimSpace(string(out))
}

// commit makes the repository hold just these files, in which a comma ends a line. It returns the commit.
func (w world) commit(files map[string]string) string {
	w.git("rm", "-rq", "--ignore-unmatch", ".")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w.check(os.MkdirAll(filepath.Dir(w.path("clones/O+P/"+name)), 0o755))
		write(w.T, w.path("clones/O+P"), name, strings.ReplaceAll(files[name], ",", "\n")+"\n")
	}
	w.git("add", "--all")
	w.git("commit", "--quiet", "--allow-empty", "--message=change")
	return w.git("rev-parse", "HEAD")
}

// teardown returns a stand-in that knows the words.
func (w world) teardown(words ...string) string {
	self, err := os.Executable()
	w.check(err)
	known := strings.Join(words, ",")
	// Under -race a process otherwise sleeps for a second before it exits.
	script := fmt.Sprintf("#!/bin/sh\nGORACE=atexit_sleep_ms=0 exec '%s' %s '%s' %s \"$@\"\n", self, standInFlag, w.path("log"), known)
	return write(w.T, w.dir, "teardown-"+known, script)
}

func (w world) runs() int {
	log, _ := os.ReadFile(w.path("log"))
	return strings.Count(string(log), "\n")
}

// bench returns the output with single spaces between its words.
func (w world) bench(args ...string) (string, error) {
	var out strings.Builder
	err := run(w.Context(), slices.Concat(args[:1], []string{"--repos", w.path("clones"), "--trees", w.path("trees"), "--data", w.path("data")}, args[1:]), &out, io.Discard)
	return strings.Join(strings.Fields(out.String()), " "), err
}

func (w world) must(args ...string) string {
	w.Helper()
	out, err := w.bench(args...)
	w.check(err)
	return out
}

func (w world) expect(out string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			w.Errorf("no %q in: %s", want, out)
		}
	}
}
