package cpattern_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

var heldBackComment = regexp.MustCompile(`// held back by (\S+)`)

// heldBack is a line of a correct twin that is reported unless a doubt is in force.
type heldBack struct {
	fixture
	place string
}

func linesHeldBack(t *testing.T) map[string][]heldBack {
	t.Helper()
	lines := map[string][]heldBack{}
	for _, f := range fixtures(t) {
		for _, file := range f.files {
			for i, line := range strings.Split(f.read(t, file), "\n") {
				if match := heldBackComment.FindStringSubmatch(line); match != nil {
					if _, known := doubt.Lookup(match[1]); !known || f.isBuggy() {
						t.Errorf("%s: %s must be a doubt, in a correct twin", f.name, match[1])
					}
					lines[match[1]] = append(lines[match[1]], heldBack{f, fmt.Sprintf("%s:%d", filepath.Join(f.root, file), i+1)})
				}
			}
		}
	}
	return lines
}

// reported returns the finding at the line, or nil.
func (h heldBack) reported(t *testing.T, cacheDir string, switches doubt.Switches) *finding.Finding {
	t.Helper()
	report, err := cpattern.Analyze(t.Context(), cpattern.Options{Root: h.root, Files: h.files, CacheDir: cacheDir, Doubts: switches, Preview: h.preview()})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line) == h.place {
			return &f
		}
	}
	return nil
}

// The runs share a cache, which must keep them apart.
func TestEveryDoubtHasAFixtureThatFailsWithoutIt(t *testing.T) {
	lines := linesHeldBack(t)
	for _, id := range doubt.All() {
		record := id.Record()
		if record.Language != rules.C {
			continue
		}
		t.Run(record.Name, func(t *testing.T) {
			if len(lines[record.Name]) == 0 {
				t.Fatalf("no correct twin has a line with `// held back by %s`", record.Name)
			}
			for _, h := range lines[record.Name] {
				dir := t.TempDir()
				if f := h.reported(t, dir, doubt.Switches{}); f != nil && (f.Confidence != finding.Low || record.Effect == doubt.Drop) {
					t.Errorf("%s: reported in a normal run", h.place)
				}
				// The second walk refutes some of what a doubt about joins and loops holds back.
				if f := h.reported(t, dir, doubt.Switches{Off: doubt.Of(id, doubt.CUnconfirmed)}); f == nil || f.Confidence != finding.High {
					t.Errorf("%s: no confident finding with the doubt off: %+v", h.place, f)
				}
				if record.Effect == doubt.Steer {
					continue
				}
				if f := h.reported(t, dir, doubt.Switches{ShowDropped: true}); f == nil || !slices.Equal(f.Doubts, []string{record.Name}) {
					t.Errorf("%s: want a finding that names this doubt alone, got %+v", h.place, f)
				}
			}
		})
	}
}
