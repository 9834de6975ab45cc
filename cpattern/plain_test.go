package cpattern_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
)

func TestBaseIsRecalledWhileNothingHasChanged(t *testing.T) {
	options := chainOfFiles(t, 3)
	options.CacheDir, options.Files = t.TempDir(), append(options.Files, "Makefile")
	edit := func(name, text string) {
		if err := os.WriteFile(filepath.Join(options.Root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	analyze := func(options cpattern.Options) cpattern.Report {
		report, err := cpattern.Analyze(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	check := func(when, focus string, findings int, recalled bool) {
		t.Helper()
		base := options
		base.Detail, base.Focus = finding.NoDetail, []string{focus}
		got := analyze(base)
		base.CacheDir = ""
		if want := analyze(base).Findings; len(want) != findings || findings > 0 && !reflect.DeepEqual(got.Findings, want) || len(got.Findings) != findings {
			t.Errorf("%s: got %v, and without the cache %v", when, got.Findings, want)
		}
		if (got.Stages == nil) != recalled {
			t.Errorf("%s: the stages are %v", when, got.Stages)
		}
	}
	edit("Makefile", "all:\n")
	options.Focus = []string{"box.h"}
	analyze(options)
	check("after a run with another focus", "top.c", 1, true)
	check("for a file with no part in the finding", "box.h", 0, true)
	edit("Makefile", "all: top.o\n")
	check("after an edit of a build file", "top.c", 1, false)
	edit("last.c", "#include \"box.h\"\nchar *kept;\nvoid f3(struct box *b) { kept = 0; }\n")
	check("after an edit of the code", "top.c", 0, false)
	check("once more", "top.c", 0, true)
}
