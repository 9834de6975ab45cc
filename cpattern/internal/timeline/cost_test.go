package timeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/timeline"
)

func build(t *testing.T, source string) evidence.Timeline {
	t.Helper()
	return timeline.Build(inputOf(t, source))
}

func inputOf(t *testing.T, source string) timeline.Input {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "tables.c"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	project, err := front.Load(t.Context(), front.Options{Root: root, Files: []string{"tables.c"}, Platform: "linux", Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	analysis, err := engine.Run(t.Context(), project.Files, engine.Options{Options: link.Options{Platform: "linux", Models: api.NewTable(nil)}, Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Shutdown(&link.LinkUnits{Platform: "linux", Read: func(string) []byte { return nil }})
}

// work returns the steps that the timeline takes for so many copies of the text, each with a global of its own.
func work(t *testing.T, text string, copies, conflictsEach int) int {
	t.Helper()
	var source strings.Builder
	for i := range copies {
		source.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	line := build(t, source.String())
	if len(line.Steps) != 2*copies || len(line.Conflicts) != conflictsEach*copies || line.Work == 0 {
		t.Fatalf("%d copies give %d steps and %d conflicts, for the work of %d", copies, len(line.Steps), len(line.Conflicts), line.Work)
	}
	return line.Work
}

func TestWorkGrowsInStepWithTheDestructors(t *testing.T) {
	const pair = `static int *table#;
__attribute__((destructor(300))) static void first#(void) { %s }
__attribute__((destructor(200))) static void second#(void) { %s }
`
	for _, c := range []struct {
		name, first, second string
		conflicts           int
	}{
		{"right order", "table#[0] = 0;", "free(table#);", 0},
		{"guarded", "free(table#); table# = 0;", "if (table#) table#[0] = 0;", 0},
		{"wrong order", "free(table#);", "table#[0] = 0;", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := fmt.Sprintf(pair, c.first, c.second)
			if few, many := work(t, text, 100, c.conflicts), work(t, text, 400, c.conflicts); many > 5*few {
				t.Errorf("100 pairs take %d steps, and 400 take %d", few, many)
			}
		})
	}
}

func TestWorkGrowsInStepWithASequence(t *testing.T) {
	sequence := func(steps int) int {
		var functions, calls strings.Builder
		for i := range steps {
			fmt.Fprintf(&functions, "static int *table%d;\nstatic void part%[1]d_fini(void) { free(table%[1]d); }\n", i)
			fmt.Fprintf(&calls, "part%d_fini();\n", i)
		}
		return build(t, functions.String()+"void all_fini(void) {\n"+calls.String()+"}\n").Work
	}
	if few, many := sequence(100), sequence(400); few == 0 || many > 5*few {
		t.Errorf("100 steps take the work of %d, and 400 of %d", few, many)
	}
}

func TestOnlyStaleRehearsalsAreRunAgain(t *testing.T) {
	in := inputOf(t, `static int *a, *b;
static void drop_a(void) { free(a); }
static void drop_b(void) { free(b); }
void first_fini(void) { drop_a(); }
void second_fini(void) { drop_b(); }
`)
	fresh, _ := timeline.Rehearse(in, nil, nil)
	if len(fresh) != 2 {
		t.Fatalf("%d rehearsals", len(fresh))
	}
	for _, c := range []struct {
		name string
		edit func(first *evidence.Rehearsal)
		run  []bool
	}{
		{"nothing changed", func(*evidence.Rehearsal) {}, []bool{false, false}},
		{"its files changed", func(first *evidence.Rehearsal) { first.Basis++ }, []bool{true, false}},
		{"it taught something else", func(first *evidence.Rehearsal) {
			first.Basis++
			first.Lessons = append(first.Lessons, evidence.Lesson{Function: first.Sequence})
		}, []bool{true, true}},
	} {
		earlier := slices.Clone(fresh)
		earlier[0].Work, earlier[1].Work = 0, 0 // which tells them from new ones
		c.edit(&earlier[0])
		got, isNew := timeline.Rehearse(in, nil, earlier)
		if run := []bool{got[0].Work > 0, got[1].Work > 0}; !slices.Equal(run, c.run) || isNew != c.run[0] {
			t.Errorf("%s: run again: %v, %v", c.name, run, isNew)
		}
	}
}
