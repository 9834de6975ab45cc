package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

func keyAt(text string, line, column int) Key {
	found := finding.Finding{Rule: "r", Function: "f", Location: finding.Location{File: "/p/a.c", Line: line, Column: column}}
	return KeyOf(found, "/p", func(string) *source.File { return &source.File{Text: []byte(text)} })
}

func load(t *testing.T, text string) (*Baseline, error) {
	path := filepath.Join(t.TempDir(), "b.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestKeySurvivesLayoutButNotOtherCode(t *testing.T) {
	original := keyAt("free(p);\n", 1, 1).String()
	for _, text := range []string{"\n\tfree (p);\n", "x();\r\n  free(p); /* twice? */\r\n", "\rfree( p ); // so\r"} {
		if got := keyAt(text, 2, 2).String(); got != original {
			t.Errorf("%q has key %s, want %s", text, got, original)
		}
	}
	if (Key{File: "e\u0301.c"}).String() != (Key{File: "\u00e9.c"}).String() {
		t.Error("the composition of accents shows")
	}
	if keyAt("free(q);\n", 1, 1).String() == original {
		t.Error("other code has the same key")
	}
}

func TestRoundTripCountsRepeats(t *testing.T) {
	twice, once := keyAt("x = free(p);", 1, 1), keyAt("close(fd);", 1, 1)
	keys := []Key{twice, once, twice}
	text, err := Encode(keys)
	if err != nil {
		t.Fatal(err)
	}
	slices.Reverse(keys[:2])
	if again, _ := Encode(keys); string(again) != string(text) {
		t.Errorf("the order of findings shows:\n%s\n%s", text, again)
	}
	baseline, err := load(t, "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := []bool{baseline.accepted.take(twice), baseline.accepted.take(twice), baseline.accepted.take(twice), baseline.accepted.take(once), baseline.accepted.take(once)}
	if !slices.Equal(got, []bool{true, true, false, true, false}) {
		t.Errorf("got %v", got)
	}
}

var badFiles = map[string]string{
	"":                                     "b.json:1: not a baseline",
	"{\n\"version\": 1,\n<<<<<<< HEAD\n":   "b.json:3: not a baseline",
	`{"version": 3, "findings": {}}`:       "not 3",
	`{"version": "2.1.0", "runs": []}`:     "b.json:1: not a baseline: version cannot be this string",
	`{"version": 1}`:                       "not a baseline",
	`{"version": 1, "findings": [{}]}`:     "finding 1 lacks",
	`{"version": 1, "findings": []} extra`: "not a baseline",
}

func TestErrors(t *testing.T) {
	for text, want := range badFiles {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version":1,"findings":[{"file":"a.c","function":"f","rule":"r","code":"free(p);","count":2}]}`)
	for text := range badFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		baseline, err := parse([]byte(text))
		if err != nil {
			return
		}
		var keys []Key
		for key := range baseline.accepted {
			keys = append(keys, key)
		}
		encoded, err := Encode(keys)
		if err != nil {
			t.Fatal(err)
		}
		again, err := parse(encoded)
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range keys {
			if !baseline.accepted.take(key) || !again.accepted.take(key) || again.accepted.take(key) {
				t.Fatalf("%v is miscounted", key)
			}
		}
	})
}
