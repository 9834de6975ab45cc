//go:build unix

package goengine

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

func TestEveryDoubtHasAFixtureThatFailsWithoutIt(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/doubts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fixtures := map[string]string{}
	for _, file := range archive.Files {
		if _, ok := doubt.Lookup(file.Name); !ok {
			t.Errorf("%s is no doubt", file.Name)
		}
		fixtures[file.Name] = string(file.Data)
	}
	for _, id := range doubt.All() {
		if record := id.Record(); record.Language == rules.Go {
			t.Run(record.Name, func(t *testing.T) { testDoubt(t, id, fixtures[record.Name]) })
		}
	}
}

func testDoubt(t *testing.T, id doubt.ID, text string) {
	before, _, marked := strings.Cut(text, "// here")
	if !marked {
		t.Fatal("no fixture with a marked line")
	}
	in := load(t, "p.go", text)
	if name := id.Record().Name; strings.HasPrefix(name, "go-leak-") || strings.HasPrefix(name, "go-lock-") {
		in.Preview = []string{rules.Leak, rules.HeldLock}
	}
	analyze := func(switches doubt.Switches) Output {
		in.Doubts = switches
		return Analyze(in)
	}
	wantOne := func(run string, out Output, confidence finding.Confidence, doubts ...string) {
		if len(out.Findings) != 1 || out.Findings[0].Location.Line != strings.Count(before, "\n")+1 ||
			out.Findings[0].Confidence != confidence || !slices.Equal(out.Findings[0].Doubts, doubts) {
			t.Errorf("%s: want one finding on the marked line, with the doubts %v; got %+v", run, doubts, out.Findings)
		}
	}
	record, normal, shown := id.Record(), analyze(doubt.Switches{}), analyze(doubt.Switches{ShowDropped: true})
	wantOne("off", analyze(doubt.Switches{Off: doubt.Of(id)}), finding.High)
	if record.Effect == doubt.Lower {
		wantOne("on", normal, finding.Low, record.Name)
	} else if normal.Findings != nil {
		t.Errorf("on: got %+v", normal.Findings)
	}
	if record.Effect != doubt.Steer {
		wantOne("shown", shown, finding.Low, record.Name)
	}
	if !bytes.Equal(normal.Facts.Encode(), shown.Facts.Encode()) {
		t.Error("showing what was dropped changes the summaries")
	}
}
