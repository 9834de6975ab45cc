//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/cases"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/doubts"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/ledger"
	"github.com/teardownlint/teardown/internal/doubt"
)

// addCase commits a.c before and after a fix. The site is line 2.
func (w world) addCase(id, before, after string) {
	w.commit(map[string]string{"a.c": before})
	w.addCaseAt(id, "o/p", w.commit(map[string]string{"a.c": after}))
}

func (w world) addCaseAt(id, repo, fix string) {
	write(w.T, w.path("data/cases"), id+".jsonl", fmt.Sprintf(`{"id":%q,"repo":%q,"fix":%q,"rule":"r","sites":[{"file":"a.c","lines":[2,2]}]}`, id, repo, fix))
}

func TestScore(t *testing.T) {
	w := newWorld(t)
	w.addCase("gone", "a,b,bug,d,e,bug", "a,b,c,d,e,bug")
	w.addCase("far", "a,b,c,bug", "a,b,c,d")
	w.addCase("shifted", "a,bug,c", "x,y,z,a,bug,c")
	w.addCase("broken", "crash", "a")
	w.addCaseAt("unknown", "o/q", "HEAD")
	teardown := w.teardown("bug")
	first := w.must("score", "--teardown", teardown)
	w.expect(first, "caught gone c-double-release; 1 findings elsewhere", "missed far", "sticks shifted", "error broken", "cannot work", "absent unknown",
		"caught 1 of 5 (20%); 1 sticks, 1 error, 1 absent")

	before := w.runs()
	if again := w.must("score", "--teardown", teardown); again != first || w.runs() != before+1 {
		t.Errorf("only the failed run was to be repeated, but %d were: %s", w.runs()-before, again)
	}
	w.expect(w.must("score", "--teardown", teardown, "--only", "gon", "--again", "--min", "100"), "caught 1 of 1")
	if w.runs() != before+3 {
		t.Error("--again did not run both trees")
	}
	if _, err := w.bench("score", "--teardown", w.teardown("other"), "--only", "gone", "--min", "1"); !errors.Is(err, errUnmet) {
		t.Errorf("a binary that catches nothing: %v", err)
	}
}

func TestReplay(t *testing.T) {
	w := newWorld(t)
	w.addCase("clean", "a,bug,c", "a,b,c")
	w.addCase("sloppy", "a,bug,c,d,e,f", "a,b,c,d,e,slip")
	w.addCase("unseen", "a,b,c", "a,x,c")
	w.expect(w.must("replay", "--teardown", w.teardown("bug", "slip")), "stopped clean", "blocked sloppy", "of 2 caught cases, 2 bugs are stopped (100%), and 1 fixes (50%)")
}

func TestATreeTakesEachCommitInTurn(t *testing.T) {
	w := newWorld(t)
	buggy := map[string]string{"same": "1", "edited": "old", "gone/file": "2", "swapped/file": "3"}
	fixed := map[string]string{"same": "1", "edited": "new", "added": "4", "swapped": "5"}
	w.commit(buggy)
	w.addCaseAt("case", "o/p", w.commit(fixed))
	for i, want := range []map[string]string{buggy, fixed, buggy} {
		tree := w.must("export", fmt.Sprint("--fixed=", i == 1))
		got := map[string]string{}
		w.check(fs.WalkDir(os.DirFS(tree), ".", func(path string, _ fs.DirEntry, err error) error {
			if text, err := os.ReadFile(filepath.Join(tree, path)); err == nil {
				got[path] = strings.TrimSpace(string(text))
			}
			return err
		}))
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("export %d: got %v, want %v", i, got, want)
		}
	}
}

func TestAFileThatTheCloneLacksIsPassedOver(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"0-large": "lost", "a.c": "bug"})
	object := w.git("rev-parse", "HEAD:0-large")
	w.check(os.Remove(w.path("clones/O+P/.git/objects/" + object[:2] + "/" + object[2:])))
	w.expect(w.must("run", "-v", "--teardown", w.teardown("bug")), "a.c:1 [c-double-release] bug")
}

func TestCompare(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"a.c": "both,old,new,both c-doubt"})
	old := w.teardown("both", "old")
	out := w.must("compare", old, w.teardown("both", "new"), "--modes", "cold")
	w.expect(out, "a.c:2", "a.c:3", "2 findings and 0 skips changed", "c-double-release appeared high 0 0 1", "c-double-release vanished high 0 0 1", "c cold")
	w.must("run", "--teardown", old)
	if w.runs() != 2 {
		t.Errorf("%d runs, though a cold one serves in place of a cached one", w.runs())
	}

	w.expect(w.must("compare", old, w.teardown("both", "old", "doubts"), "--exact", "--modes", "cold,warm,one-job"), "identical on 1 projects")
	for name, args := range map[string][]string{
		"another finding":         {w.teardown("both", "new"), "--exact"},
		"another report per mode": {w.teardown("both", "old", "unsteady"), "--modes", "cold,one-job"},
	} {
		if out, err := w.bench(append([]string{"compare", old}, args...)...); !errors.Is(err, errUnmet) || !strings.Contains(out, `- "message": "old"`) {
			t.Errorf("%s: got %v and %s", name, err, out)
		}
	}
}

func TestJudging(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"a.c": "bug,bug,bug,bug c-doubt,\x1b[2Jnear"})
	teardown := w.teardown("bug")
	listing := w.must("unjudged", "--teardown", teardown, "--context", "2")
	w.expect(listing, "> 2 bug", "\ufffd[2Jnear", "3 of 3 findings are unjudged")
	ids := regexp.MustCompile(`p:[0-9a-f]{8}`).FindAllString(listing, -1)
	w.must("judge", ids[1], "true", "At first sight.")
	w.must("judge", ids[0], "true", "It happens.")
	w.must("judge", ids[1], "false", "On second thought.")
	w.expect(w.must("precision", "--teardown", teardown), "c-double-release 1 1 1 1 of 2 (50%)")
	w.expect(w.must("precision", "--teardown", teardown, "--low", "--by-project"), "p 1 1 2")
	w.expect(w.must("unjudged", "--teardown", teardown), ids[2], "1 of 3")
	w.expect(w.must("show", ids[0]), "> 1 bug")

	text, err := os.ReadFile(w.path("data/verdicts/c.jsonl"))
	w.check(err)
	if lines := slices.Collect(strings.Lines(string(text))); len(lines) != 2 || !slices.IsSorted(lines) {
		t.Errorf("the ledger is\n%s", text)
	}
	// A merge can keep two verdicts on one finding.
	write(t, w.path("data/verdicts"), "c.jsonl", string(text)+strings.ReplaceAll(string(text), `"false"`, `"true"`))
	w.expect(w.must("precision", "--teardown", teardown), "all 1 0 2")
}

func TestDoubts(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"a.c": "bug,bug c-lower,bug c-lower,bug c-lower c-drop,bug c-drop,bug c-steer"})
	choice := projectChoice{settings: &settings{repos: w.path("clones"), trees: w.path("trees"), data: w.path("data"), timeout: time.Hour}}
	command := &cobra.Command{}
	command.SetErr(io.Discard)
	st, err := choice.open(command, w.teardown("bug", "doubts"))
	w.check(err)
	records := []doubt.Doubt{
		{Name: "c-lower", Effect: doubt.Lower, Reason: "a | b"}, {Name: "c-drop", Effect: doubt.Drop}, {Name: "c-steer", Effect: doubt.Steer}, {Name: "go-other"},
	}
	for steer, want := range map[bool]string{false: "not run | not run | not run", true: "0 | 0 | 1"} {
		rows, err := doubts.Measure(t.Context(), st.bench, st.projects, records, steer)
		w.check(err)
		var table strings.Builder
		doubts.PrintTable(&table, rows, ledger.Ledger{{Fault: rows[0].Removed[0].Fault(), Verdict: ledger.False}})
		if !strings.HasSuffix(table.String(), "| `c-lower` | lower | a \\| b | 0 | 1 | 1 |\n| `c-drop` | drop |  | 0 | 0 | 1 |\n| `c-steer` | steer |  | "+want+" |\n") {
			t.Errorf("got\n%s", &table)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"a.c": "bug"})
	teardown := w.teardown("bug")
	id := regexp.MustCompile(`p:[0-9a-f]{8}`).FindString(w.must("run", "-v", "--teardown", teardown))
	w.check(os.MkdirAll(w.path("mine/c/p"), 0o755))
	list := func(name, text string) string { return write(t, w.dir, name, text) }
	for want, args := range map[string][]string{
		`typo:2: json: unknown field "comit"`: {"run", "--projects", list("typo", "\ufeff\r\n{\"comit\":\"x\"}\r\n")},
		"cannot name a folder":                {"run", "--projects", list("escape", `{"name":"../x","language":"c","repo":"o/p"}`)},
		"[first, last]":                       {"score", list("site", `{"id":"x","repo":"o/p","fix":"f","rule":"r","sites":[{"file":"a.c","lines":[2]}]}`)},
		`did you mean "p"`:                    {"precision", "-p", "pp"},
		"no project is chosen":                {"precision", "--lang", "go"},
		"no case is chosen":                   {"score"},
		"true or false":                       {"judge", id, "maybe", "why"},
		"needs a reason":                      {"judge", id, "true", " "},
		"no run stored":                       {"judge", "p:0", "true", "why"},
		"inside the repository":               {"run", "--trees", w.path("clones/O+P/trees")},
		"not exported by this command":        {"precision", "--trees", w.path("mine")},
		"unknown doubt":                       {"doubts", "c-none"},
	} {
		if _, err := w.bench(append(args, "--teardown", teardown)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestTheProjectsOwnDataIsSound(t *testing.T) {
	s := settings{data: "../../bench"}
	files, errFiles := s.dataFiles("cases")
	all, errCases := jsonl.Read[cases.Case](files...)
	projects, errCorpus := jsonl.Read[corpus.Project]("../../bench/corpus.jsonl")
	_, errNames := corpus.Choose(projects, "", nil)
	verdicts, errLedger := s.ledger()
	if err := errors.Join(errFiles, errCases, errCorpus, errNames, errLedger); err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, c := range all {
		if ids[c.ID] {
			t.Errorf("two cases are named %s", c.ID)
		}
		ids[c.ID] = true
	}
	for i, a := range verdicts {
		if slices.ContainsFunc(verdicts[:i], func(b ledger.Entry) bool { return a.Verdict != b.Verdict && a.Equal(b.Fault) }) {
			t.Errorf("%s %s is judged both true and false; judge it again", a.Repo, a.At)
		}
	}
}
