package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

func edit(path string, line, from, to int, text string) finding.Edit {
	return finding.Edit{Location: finding.Location{File: path, Line: line, Column: from, EndLine: line, EndColumn: to}, NewText: text}
}

func plan(fixes ...[]finding.Edit) *Plan {
	var issues []finding.Issue
	for _, edits := range fixes {
		issues = append(issues, finding.Issue{Finding: finding.Finding{Fix: &finding.Fix{Edits: edits}}})
	}
	return NewPlan(issues, func(path string) *source.File {
		file, _ := source.Read(path)
		return file
	})
}

func write(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "a.c")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestKeepsEncodingAndLineEnds(t *testing.T) {
	for before, after := range map[string]string{
		"a\nb\n":                         "a\nb\nc\n",
		"a\r\nb":                         "a\r\nb\r\nc",
		"a\rb\r":                         "a\rb\rc\r",
		"a\nb\r\n":                       "a\nb\r\nc\r\n",
		"\ufeffa\nb\n":                   "\ufeffa\nb\nc\n",
		"\xe9\nb\n":                      "\xe9\nb\nc\n",
		"\xff\xfea\x00\n\x00b\x00\n\x00": "\xff\xfea\x00\n\x00b\x00\n\x00c\x00\n\x00",
	} {
		path := write(t, before)
		if err := plan([]finding.Edit{edit(path, 2, 2, 2, "\nc")}).Apply(time.Now()); err != nil {
			t.Fatal(err)
		}
		expect(t, path, after)
	}
}

func TestEachFixIsWholeOrAbsent(t *testing.T) {
	path := write(t, "one two three\n")
	p := plan(
		[]finding.Edit{edit(path, 1, 1, 4, "1")},
		[]finding.Edit{edit(path, 1, 1, 4, "1")},
		[]finding.Edit{edit(path, 1, 9, 14, "3"), edit(path, 1, 2, 6, "overlaps")},
		[]finding.Edit{edit(path, 1, 5, 8, "2"), edit(path+".other", 1, 1, 1, "not editable")},
		[]finding.Edit{edit(path, 9, 1, 1, "past the end")},
	)
	if err := p.Apply(time.Now()); err != nil || p.Fixed != 2 {
		t.Errorf("fixed %d, %v", p.Fixed, err)
	}
	expect(t, path, "1 two three\n")
}

func TestRefusesAFileThatChangedMeanwhile(t *testing.T) {
	path := write(t, "one\n")
	err := plan([]finding.Edit{edit(path, 1, 1, 4, "1")}).Apply(time.Now().Add(-time.Minute))
	if err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
	expect(t, path, "one\n")
}

func TestDiffQuotesOddNames(t *testing.T) {
	path := write(t, "one\n")
	changes := Patch{}
	err := changes.Add(plan([]finding.Edit{edit(path, 1, 1, 4, "1")}))
	patch := changes.Unified(func(string) string { return "a\x1b.c" })
	if want := "--- \"a/a\\033.c\"\n+++ \"b/a\\033.c\"\n@@ -1 +1 @@\n-one\n+1\n"; err != nil || string(patch) != want {
		t.Errorf("got %q, %v", patch, err)
	}
	expect(t, path, "one\n")
}
