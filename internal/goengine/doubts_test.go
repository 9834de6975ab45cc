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
	in.ReadFile = func(string) ([]byte, error) { return []byte(text), nil } // for comments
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

func TestALoweringDoubtSparesTheTwinOfItsFixture(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/doubts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	edits := map[string][2]string{
		"go-flag-for-others": {"!m.closed", "true"},
		"go-never-served":    {"func (d *Door) Close", "func Open() interface{ Close() error } { return new(Door) }\nfunc (d *Door) Close"},
		"go-leak-default":    {"\tTail\n", "\tTail\n\tMiddle\n"},
		"go-leak-message":    {"io.WriteCloser", "io.ReadWriteCloser"},
		"go-lock-default":    {"const (", "const (\n\tStay Way = \"stay\""},
	}
	for name, edit := range edits {
		at := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name })
		in := load(t, "p.go", strings.Replace(string(archive.Files[at].Data), edit[0], edit[1], 1))
		in.Preview = []string{rules.Leak, rules.HeldLock}
		if found := Analyze(in).Findings; len(found) != 1 || found[0].Confidence != finding.High {
			t.Errorf("%s: want one confident finding; got %+v", name, found)
		}
	}
}
