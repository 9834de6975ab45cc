package cpattern_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
)

var programCount = flag.Int("programs", 150, "how many programs the generator test writes")

// inputBits is how many independent conditions a generated program has. It is run on all their values.
const inputBits = 4

// generator writes a program of three functions that acquire, fail, release and use two fields.
type generator struct {
	*rand.Rand
	strings.Builder
	number int
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(g, format, args...) }

func (g *generator) field() string { return []string{"o->a", "o->b"}[g.IntN(2)] }

func (g *generator) condition() string {
	switch g.IntN(6) {
	case 0:
		return "o->live"
	case 1:
		return fmt.Sprintf("!in%d", g.IntN(inputBits))
	default:
		return fmt.Sprintf("in%d", g.IntN(inputBits))
	}
}

func (g *generator) statement(function int, canJump bool) string {
	field := g.field()
	switch choice := g.IntN(14); {
	case choice < 2:
		return field + " = malloc(1);"
	case choice == 2:
		return "free(" + field + ");"
	case choice == 3:
		return fmt.Sprintf("free(%s); %[1]s = 0;", field)
	case choice == 4:
		return fmt.Sprintf("if (o->live) { free(%s); o->live = 0; }", field)
	case choice == 5:
		return fmt.Sprintf("if (%s) *%[1]s = 1;", field)
	case choice == 6:
		return fmt.Sprintf("o->live = %d;", g.IntN(2))
	case choice < 9:
		return fmt.Sprintf("if (%s) { %s }", g.condition(), g.statement(function, canJump))
	case choice < 11 && canJump:
		return fmt.Sprintf("if (%s) goto failed;", g.condition())
	case function > 0 && canJump:
		return fmt.Sprintf("if (p%d_f%d(o) < 0) goto failed;", g.number, g.IntN(function))
	case function > 0:
		return fmt.Sprintf("p%d_f%d(o);", g.number, g.IntN(function))
	}
	return ";"
}

func (g *generator) program() string {
	g.Reset()
	g.printf("#include \"common.h\"\n")
	for function := range 3 {
		g.printf("static int p%d_f%d(struct object *o)\n{\n", g.number, function)
		for range 1 + g.IntN(4) {
			g.printf("\t%s\n", g.statement(function, true))
		}
		g.printf("\treturn 0;\nfailed:\n")
		for range g.IntN(3) {
			g.printf("\t%s\n", g.statement(function, false))
		}
		g.printf("\treturn -1;\n}\n")
	}
	return g.String()
}

// The harness runs each function on each input and valid starting state, and prints the programs that ever fail.
const harness = `
#include <stdio.h>
#include <sanitizer/asan_interface.h>
int in0, in1, in2, in3;
const char *__asan_default_options(void) { return "halt_on_error=0:suppress_equal_pcs=0:print_legend=0:print_summary=0:log_path=/dev/null"; }
static int failed;
void __asan_on_error(void) { failed = 1; }
static void try(int number, int (*function)(struct object *))
{
	failed = 0;
	for (int bits = 0; bits < 1 << 7 && !failed; bits++) {
		struct object o = {bits & 16 ? malloc(1) : 0, bits & 32 ? malloc(1) : 0, !!(bits & 64)};
		in0 = bits & 1, in1 = bits & 2, in2 = bits & 4, in3 = bits & 8;
		function(&o);
	}
	if (failed)
		printf("program %d fails\n", number);
}
`

func TestGeneratedProgramsThatAreReportedReallyFail(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("common.h", "#pragma once\n#include <stdlib.h>\nstruct object { char *a, *b; int live; };\nextern int in0, in1, in2, in3;\n")
	g := &generator{Rand: rand.New(rand.NewPCG(1, 2))}
	files := []string{"common.h"}
	var programs []string
	var includes, calls strings.Builder
	for g.number = range *programCount {
		programs, files = append(programs, g.program()), append(files, fmt.Sprintf("%d.c", g.number))
		write(files[len(files)-1], programs[g.number])
		fmt.Fprintf(&includes, "#include \"%d.c\"\n", g.number)
		fmt.Fprintf(&calls, "try(%d, p%[1]d_f0); try(%[1]d, p%[1]d_f1); try(%[1]d, p%[1]d_f2);\n", g.number)
	}
	write("harness.c", includes.String()+harness+"int main(void) {\n"+calls.String()+"}\n")
	output, err := runSanitized(t, sanitized(t, dir, "-fsanitize-recover=address", "harness.c"))
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	failing := map[int]bool{}
	for _, match := range regexp.MustCompile(`program (\d+) fails`).FindAllSubmatch(output, -1) {
		number, _ := strconv.Atoi(string(match[1]))
		failing[number] = true
	}

	reported := map[int]bool{}
	for _, f := range confident(t, cpattern.Options{Root: dir, Files: files}) {
		// That rule's claim is about a caller outside the program, which the harness is not.
		if strings.Contains(f.Message, "released but still set") {
			continue
		}
		number, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(f.Location.File), ".c"))
		if reported[number] = true; !failing[number] {
			t.Errorf("line %d: %s, but no input fails:\n%s", f.Location.Line, f.Message, programs[number])
		}
	}
	t.Logf("%d of %d programs fail, and %d are reported", len(failing), len(programs), len(reported))
	if 4*len(reported) < 3*len(failing) || len(failing) == 0 {
		t.Error("want at least three quarters of the failing programs reported")
	}
}
