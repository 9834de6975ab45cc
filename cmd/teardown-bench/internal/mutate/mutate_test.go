package mutate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

const source = `void box_free(struct box *b)
{
	free(b);
}
void box_put(struct box *b)
{
	if (--b->refcount) return;
	free(b);
}
int load(struct box *given)
{
	box_put(given);
	struct box *b = box_new();
	if (bad(given)) {
		free(given);
		return -1;
	}
	if (bad(b)) {
		box_free(b);
		return -1;
	}
}
void choose(struct box *b, int c)
{
	if (c)
		box_free(b);
	else
		keep(b);
}
`

func TestPlant(t *testing.T) {
	for kind, want := range map[string]struct {
		reportAt int
		line19   string
	}{
		"repeat": {19, "{ box_free(b); box_free(b); }"},
		"drop":   {20, ";"},
	} {
		tree := t.TempDir()
		file := filepath.Join(tree, "a.c")
		if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		slips, err := plant(tree, []function{
			{"box_free", "(struct box * b)", "a.c", 1, 4},
			{"box_put", "(struct box * b)", "a.c", 5, 9},
			{"load", "(struct box * given)", "a.c", 10, 22},
			{"choose", "(struct box * b,int c)", "a.c", 23, 29},
		}, kind)
		if err != nil || !slices.Equal(slips, []Slip{{At: runs.Place{File: "a.c", Line: want.reportAt}, Callee: "box_free"}}) {
			t.Errorf("%s: got %v, %v", kind, slips, err)
		}
		lines := strings.Split(source, "\n")
		lines[18] = want.line19
		if text, _ := os.ReadFile(file); string(text) != strings.Join(lines, "\n") {
			t.Errorf("%s: the file became\n%s", kind, text)
		}
	}
}

func TestBlindSpotsAreTheUnreportedSlipsByCallee(t *testing.T) {
	at := func(line int) runs.Place { return runs.Place{File: "a.c", Line: line} }
	slips := []Slip{{At: at(1), Callee: "f"}, {At: at(2), Callee: "f"}, {At: at(3), Callee: "g"}, {At: at(4), Callee: "g"}}
	markReported(slips, []runs.Finding{{Location: at(9), Trace: []runs.Step{{Location: at(1)}}}})
	if got := BlindSpots(slips); !slices.EqualFunc(got, [][]Slip{slips[2:], slips[1:2]}, slices.Equal) {
		t.Errorf("got %v", got)
	}
}
