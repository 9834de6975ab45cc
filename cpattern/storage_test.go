package cpattern_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
)

// chainOfFiles has a function in each file that writes a global of its own and calls the next. The last frees, and so does the top.
func chainOfFiles(t *testing.T, count int) cpattern.Options {
	options := cpattern.Options{Root: t.TempDir(), Jobs: 1}
	add := func(name, text string) {
		if err := os.WriteFile(filepath.Join(options.Root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		options.Files = append(options.Files, name)
	}
	add("box.h", "#pragma once\nstruct box { char *text; };\n")
	for i := range count {
		add(fmt.Sprint(i, ".c"), fmt.Sprintf("#include \"box.h\"\nint seen%d;\nvoid f%[1]d(struct box *b) { seen%[1]d = 1; f%d(b); }\n", i, i+1))
	}
	add("last.c", fmt.Sprintf("#include \"box.h\"\nchar *kept;\nvoid f%d(struct box *b) { free(b->text); kept = 0; }\n", count))
	add("top.c", "#include \"box.h\"\nextern char *kept;\nvoid top(struct box *b) { free(kept); f0(b); free(kept); free(b->text); }\n")
	return options
}

func findingsOf(t *testing.T, options cpattern.Options) []finding.Finding {
	t.Helper()
	report, err := cpattern.Analyze(t.Context(), options)
	if err != nil || len(report.Findings) != 1 || report.Functions != len(options.Files)-1 {
		t.Fatalf("want one finding and every function analyzed, got %v, %v, %v", report.Findings, report.Skips, err)
	}
	return report.Findings
}

func TestResultsNeedNoRoomInMemory(t *testing.T) {
	options := chainOfFiles(t, 40)
	want := findingsOf(t, options)
	for _, options.CacheDir = range slices.Repeat([]string{"", t.TempDir()}, 2) {
		if got := findingsOf(t, options.WithRoom(1)); !reflect.DeepEqual(got, want) {
			t.Errorf("with the cache in %q, got %v, want %v", options.CacheDir, got, want)
		}
	}
}

func TestDamageThatShowsLateChangesNothing(t *testing.T) {
	options := chainOfFiles(t, 3)
	options.CacheDir = t.TempDir()
	want := findingsOf(t, options)
	eachDamage(t, options.CacheDir, 23, func(where string) {
		for _, run := range []string{"that meets it", "after that"} {
			if !reflect.DeepEqual(findingsOf(t, options), want) {
				t.Fatalf("%s changes the finding of the run %s", where, run)
			}
		}
	})
}

// eachDamage checks the cache as it is now with one wrong byte, for one byte in each stride.
func eachDamage(t *testing.T, cacheDir string, stride int, check func(where string)) {
	entries := map[string][]byte{}
	if err := filepath.WalkDir(cacheDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			entries[path], err = os.ReadFile(path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for damaged, whole := range entries {
		for at := 0; at < len(whole); at += stride {
			whole[at]++
			for path, data := range entries {
				if err := os.WriteFile(path, data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			whole[at]--
			check(fmt.Sprintf("a wrong byte at %d of %s", at, damaged))
		}
	}
}

func TestInterruptedRunKeepsItsResults(t *testing.T) {
	const count = 600
	options := chainOfFiles(t, count)
	options.CacheDir = t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	left := 0
	options.Progress = func(stage string, done, total int) {
		if stage == "summarize" {
			if left = total; done >= count/3 {
				interrupt()
			}
		}
	}
	if _, err := cpattern.Analyze(ctx, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if findingsOf(t, options); left == 0 || left > 2*count/3+2 {
		t.Errorf("%d functions of %d were left for the second run", left, count+2)
	}
}
