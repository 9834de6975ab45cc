package swaps

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

func TestLinesAreExchangedOnlyDuringTheRun(t *testing.T) {
	tree, original := t.TempDir(), "flush();\nlog();\nfini();\n"
	read := func() string {
		text, _ := os.ReadFile(filepath.Join(tree, "a.c"))
		return string(text)
	}
	if err := os.WriteFile(filepath.Join(tree, "a.c"), []byte(original), 0o644); err != nil {
		t.Fatal(err)
	}
	var seen string
	run := func() ([]runs.Finding, error) {
		seen = read()
		return nil, nil
	}
	if _, err := (Swap{File: "a.c", Lines: [2]int{1, 3}}).during(tree, run); err != nil || seen != "fini();\nlog();\nflush();\n" || read() != original {
		t.Errorf("saw %q, left %q, error %v", seen, read(), err)
	}
	if _, err := (Swap{File: "a.c", Lines: [2]int{1, 9}}).during(tree, run); err == nil {
		t.Error("a line past the end was accepted")
	}
}

func TestOnlyNewFindingsAtTheLinesCount(t *testing.T) {
	at := func(message string, line int) runs.Finding {
		return runs.Finding{Message: message, Location: runs.Place{File: "a.c", Line: line}}
	}
	added := Swap{File: "a.c", Lines: [2]int{1, 3}}.added([]runs.Finding{at("old", 1)}, []runs.Finding{at("old", 3), at("elsewhere", 2), at("new", 3)})
	if len(added) != 1 || added[0].Message != "new" {
		t.Errorf("counted %v", added)
	}
}
