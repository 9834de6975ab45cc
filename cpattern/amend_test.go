package cpattern_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
)

// workshop has one finding, in user.c, whose function reaches tally.c. The order of shutdown in close_shop rests on sweep.c.
var workshop = map[string]string{
	"shop.h": `#pragma once
#define NOTE() note(__LINE__)
struct shop { char *name, *sign; int count; struct shop *owner; void (*greet)(char *); };
int tally(struct shop *s); int total(struct shop *s); void keep(char *p); void sweep(struct shop *s); void close_shop(struct shop *s);
`,
	"tally.c": `#include "shop.h"
static int twice(int n) { return 2 * n; }
int tally(struct shop *s) {
	int n = s->count;
	return twice(n);
}
void keep(char *p) {
	puts("kept");
}
static void hello(char *p) { puts("hello"); }
void open_shop(struct shop *s) { void (*greeting)(char *) = hello; s->greet = greeting; }
`,
	"total.c": `#include "shop.h"
int total(struct shop *s) { return tally(s) > 1; }
void hand_over(void) { char *p = malloc(1); keep(p); free(p); }
void visit(struct shop *s) { char *p = malloc(1); s->greet(p); free(p); }
`,
	"user.c": `#include "shop.h"
void use(struct shop *s) { total(s); free(s->name); free(s->name); }
`,
	"sweep.c": `#include "shop.h"
static void unused(void) {}
void sweep(struct shop *s) {
	NOTE();
	s->owner->count = 0;
}
`,
	"close.c": `#include "shop.h"
static void free_sign(struct shop *s) { free(s->sign); }
void close_shop(struct shop *s) { NOTE(); free_sign(s); sweep(s); }
`,
	"Makefile": "all:\n",
}

func openWorkshop(t *testing.T) cpattern.Options {
	options := cpattern.Options{Root: t.TempDir(), CacheDir: t.TempDir(), Jobs: 1, Files: slices.Sorted(maps.Keys(workshop))}
	options.Models = []cpattern.Model{{Names: []string{"shelve"}, Releases: "arg1"}}
	for name, text := range workshop {
		save(t, options, name, text)
	}
	reportOf(t, options)
	return options
}

func save(t *testing.T, options cpattern.Options, name, text string) {
	if err := os.WriteFile(filepath.Join(options.Root, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// reportOf returns the report without its stages, and whether it was amended.
func reportOf(t *testing.T, options cpattern.Options) (report cpattern.Report, isAmended bool) {
	t.Helper()
	report, err := cpattern.Analyze(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	isAmended = len(report.Stages) == 1
	report.Stages = nil
	if len(report.Skips) == 0 {
		report.Skips = nil
	}
	return report, isAmended
}

func TestAmendedRunReportsWhatAWholeOneDoes(t *testing.T) {
	for _, c := range []struct {
		name, file, old, text string
		focus                 string // if not the file
		findings              int
		isAmended             bool
	}{
		{"no edit", "tally.c", "", "", "", 1, true},
		{"a file that no finding reaches", "sweep.c", "static void", "/* idle */\nstatic void", "", 0, true},
		{"a new variable", "tally.c", "{ void (*greeting)", "{ int n = 1; void (*greeting)", "", 1, true},
		{"a summary that its callers shrug off", "tally.c", `puts("kept")`, `puts(p)`, "", 1, true},
		{"a summary that gives a caller a bug", "tally.c", `puts("kept")`, `free(p)`, "", 2, false},
		{"the same through a pointer", "tally.c", `puts("hello")`, `free(p)`, "", 2, false},
		{"a bug in the file", "tally.c", `puts("kept")`, `char *q = malloc(1); free(q); free(q)`, "", 2, false},
		{"a function that does not parse", "tally.c", `puts("kept");`, `puts("kept") ) (;`, "", 1, false},
		{"another call", "tally.c", "return twice(n)", "return n", "", 1, false},
		{"another signature", "tally.c", "static int twice(int n)", "static int twice(long n)", "", 1, false},
		{"a macro", "tally.c", "static int twice", "#define ONE 1\nstatic int twice", "", 1, false},
		{"the first use of a model", "tally.c", `puts("kept")`, `shelve(0)`, "", 1, false},
		{"a file with a finding", "user.c", "void use", "\nvoid use", "", 1, false},
		{"that, out of focus", "user.c", "void use", "\nvoid use", "tally.c", 1, false},
		{"a header, out of focus", "shop.h", "int count;", "long count;", "tally.c", 1, false},
		{"a build file", "Makefile", "all:", "all: user.o", "tally.c", 1, false},
		{"lines above a step of shutdown", "close.c", "static void", "\n\nstatic void", "", 0, true},
		{"what a rehearsal cannot see", "sweep.c", "NOTE();", "long idle = 1;\nNOTE();", "", 0, true},
		{"what it can", "sweep.c", "count = 0", "count = s->owner->count", "", 0, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := openWorkshop(t)
			save(t, options, c.file, strings.Replace(workshop[c.file], c.old, c.text, 1))
			if options.Detail, options.Focus = finding.DetailInFocus, []string{c.file}; c.focus != "" {
				options.Focus[0] = c.focus
			}
			got, isAmended := reportOf(t, options)
			options.CacheDir = ""
			if want, _ := reportOf(t, options); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v\nand without the cache %+v", got, want)
			}
			if len(got.Findings) != c.findings || isAmended != c.isAmended {
				t.Errorf("%d findings, amended: %v", len(got.Findings), isAmended)
			}
		})
	}
}

func TestDamageThatAnAmendmentMeetsChangesNothing(t *testing.T) {
	options := openWorkshop(t)
	save(t, options, "tally.c", strings.Replace(workshop["tally.c"], `puts("kept")`, `puts(p)`, 1))
	options.Detail, options.Focus = finding.DetailInFocus, []string{"tally.c"}
	want, isAmended := reportOf(t, options)
	if !isAmended {
		t.Fatal("the run is not amended")
	}
	eachDamage(t, options.CacheDir, 61, func(where string) {
		if got, _ := reportOf(t, options); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s changes the report to %+v", where, got)
		}
	})
}
