package timeline_test

import (
	"fmt"
	"os"
	"path/filepath"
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
	return timeline.Build(analysis.Shutdown(&link.LinkUnits{Platform: "linux", Read: func(string) []byte { return nil }}))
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
