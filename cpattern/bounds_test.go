package cpattern_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/cpattern/internal/budget"
)

// The programs here are mostly correct, and owe that to what a bound may forget: a reset in a callee or behind
// a second pointer, or a condition that two functions share.

const boundsHeader = `#pragma once
#include <stdlib.h>
struct inner { char *a, *b; };
struct object { char *a, *b; int live; struct inner *in; };
extern int in0, in1, in2;
#ifndef STAND_IN
#define STAND_IN(level)
#endif
`

const levels = 4

type carefulGenerator struct {
	*rand.Rand
	number int
}

func (g carefulGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g carefulGenerator) condition() string {
	return g.pick("", "!") + g.pick("in0", "in1", "in2", "o->live")
}

func (g carefulGenerator) statement(level int, canJump bool) string {
	field, test := g.pick("o->a", "o->b", "in->a", "in->a", "in->b"), g.condition()
	call := fmt.Sprintf("p%d_f%d(o)", g.number, g.IntN(max(level, 1)))
	switch choice := g.IntN(16); {
	case choice < 2:
		return field + g.pick(" = malloc(1);", " = 0;")
	case choice < 4:
		return fmt.Sprintf("free(%s); %[1]s = 0;", field)
	case choice == 4:
		return fmt.Sprintf("if (%s) *%[1]s = 1;", field)
	case choice == 5:
		return fmt.Sprintf("o->live = %d;", g.IntN(2))
	case choice < 8:
		return fmt.Sprintf("if (%s) { %s }", test, g.statement(level, canJump))
	case choice < 10 && canJump:
		return fmt.Sprintf("if (%s) { %s goto failed; }", test, g.pick("", "free("+field+");"))
	case level == 0:
		return fmt.Sprintf("if (%s) %s = 0;", test, field)
	case choice < 12 && canJump:
		return fmt.Sprintf("if (%s < 0) goto failed;", call)
	case choice < 14:
		return fmt.Sprintf("free(%s); %s; %s", field, call, g.pick("free("+field+"); ", "")+field+" = 0;")
	case choice == 14:
		return fmt.Sprintf("if (%s) { free(%s); %s; %[2]s = 0; }", test, field, call)
	}
	return call + ";"
}

// functions returns a program's functions, each of which calls only earlier ones.
func (g carefulGenerator) functions() (all [levels]string) {
	for level := range all {
		all[level] = fmt.Sprintf("int p%d_f%d(struct object *o)\n{\n\tstruct inner *in = o->in;\n\tSTAND_IN(%[2]d)\n", g.number, level)
		for range 1 + g.IntN(3) {
			all[level] += "\t" + g.statement(level, true) + "\n"
		}
		all[level] += "\treturn 0;\nfailed:\n\t" + g.statement(level, false) + "\n\treturn -1;\n}\n"
	}
	return all
}

// A function is faulty if it fails on some input. Its own branches are trusted to go both ways, so it is also
// tried with harmless stand-ins for all or some calls of a callee: these leave every field valid, and return anything.
const boundsHarness = `
#include <stdio.h>
#include <sanitizer/asan_interface.h>
static int failed, stand_ins;
#define STAND_IN(level) if (level < 3 && stand_ins >> level & 1 && (stand_ins < 8 || rand() & 1)) return scramble(o), -(rand() & 1);
#include "common.h"
int in0, in1, in2;
const char *__asan_default_options(void) { return "halt_on_error=0:suppress_equal_pcs=0:print_legend=0:print_summary=0:log_path=/dev/null:malloc_context_size=0"; }
void __asan_on_error(void) { failed = 1; }
static char *field(void) { return rand() & 3 ? malloc(1) : 0; }
static void scramble(struct object *o) { o->a = field(), o->b = field(), o->in->a = field(), o->in->b = field(), o->live = rand() & 1; }
static void try(const char *name, int level, int (*function)(struct object *))
{
	failed = 0;
	for (int run = 0; run < 1024 && !failed; run++) {
		struct inner in;
		struct object o = {.in = &in};
		scramble(&o);
		in0 = run & 1, in1 = run & 2, in2 = run & 4, stand_ins = run >> 3 & (8 | (1 << level) - 1);
		function(&o);
	}
	if (failed)
		puts(name);
}
`

func TestBoundsAndUnknownCodeOnlyLoseFindings(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var whole, calls strings.Builder
	var without [levels - 1]strings.Builder
	programs := map[string]string{}
	for number := range *programCount {
		functions := carefulGenerator{random, number}.functions()
		for level, function := range functions {
			name := fmt.Sprintf("p%d_f%d", number, level)
			programs[name] = strings.Join(functions[:level+1], "")
			whole.WriteString(function)
			fmt.Fprintf(&calls, "try(%q, %d, %[1]s);\n", name, level)
			for gone := range without {
				if gone == level {
					fmt.Fprintf(&without[gone], "int %s(struct object *o);\n", name)
				} else {
					without[gone].WriteString(function)
				}
			}
		}
	}
	write("common.h", boundsHeader)
	write("harness.c", boundsHarness+whole.String()+"int main(void) {\n"+calls.String()+"}\n")
	output, err := runSanitized(t, sanitized(t, dir, "-fsanitize-recover=address", "harness.c"))
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	faulty := map[string]bool{}
	for name := range strings.FieldsSeq(string(output)) {
		faulty[name] = true
	}
	if 2*len(faulty) > len(programs) {
		t.Fatalf("%d of %d functions are faulty, which leaves little room for a false finding", len(faulty), len(programs))
	}

	check := func(name, source string, limits budget.Limits) {
		t.Run(name, func(t *testing.T) {
			write("all.c", "#include \"common.h\"\n"+source)
			report, err := cpattern.Analyze(t.Context(), cpattern.Options{Root: dir, Files: []string{"all.c", "common.h"}}.WithLimits(limits))
			if err != nil {
				t.Fatal(err)
			}
			found := 0
			for _, f := range report.Findings {
				// The claim of a field left set is about a caller outside the program.
				if len(f.Doubts) > 0 || strings.Contains(f.Message, "released but still set") {
					continue
				}
				if found++; !faulty[f.Function] {
					t.Errorf("%s: %s, but it never fails:\n%s", f.Function, f.Message, programs[f.Function])
				}
			}
			if t.Logf("%d findings; %d of %d functions are faulty", found, len(faulty), len(programs)); found == 0 {
				t.Error("nothing was found")
			}
		})
	}
	for name, tighten := range map[string]func(*budget.Limits){
		"default":       func(*budget.Limits) {},
		"states":        func(l *budget.Limits) { l.States, l.Correlated = 2, 1 },
		"steps":         func(l *budget.Limits) { l.Steps = 10 },
		"giving up":     func(l *budget.Limits) { l.GiveUpSteps = 20 },
		"facts":         func(l *budget.Limits) { l.Facts = 0 },
		"marks":         func(l *budget.Limits) { l.Marks = 1 },
		"no loads":      func(l *budget.Limits) { l.Loads = 0 },
		"one load":      func(l *budget.Limits) { l.Loads = 1 },
		"failure cases": func(l *budget.Limits) { l.FailureCases = 1 },
		"needs":         func(l *budget.Limits) { l.Needs, l.UseGuards = 1, 0 },
		"stores":        func(l *budget.Limits) { l.Stores = 0 },
		"releases":      func(l *budget.Limits) { l.Releases = 1 },
		"guards":        func(l *budget.Limits) { l.Guards = 0 },
		"case guards":   func(l *budget.Limits) { l.CaseGuards = 0 },
	} {
		limits := budget.Default()
		tighten(&limits)
		check(name, whole.String(), limits)
	}
	for gone := range without {
		check(fmt.Sprintf("no body at level %d", gone), without[gone].String(), budget.Default())
	}
}
