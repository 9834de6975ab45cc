package front

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func inFunction(body string) string { return "void f(int x)\n{\n" + body + "\n}\n" }

func TestPastALimitOnlyThatFunctionIsLost(t *testing.T) {
	nested := func(open, inner, closer string, depth int) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(closer, depth)
	}
	for reason, code := range map[string]string{
		"expands past the limit":      numbered(60, "#define M%d M%d M%[2]d\n") + inFunction("M0;"),
		"arguments nested past":       "#define F(x) x\n" + inFunction(nested("F(", "x", ")", 1100)+";"),
		"brackets nested past":        inFunction(nested("(", "x", ")", 100_000) + ";"),
		"statements nested past":      inFunction(strings.Repeat("if (x) ", 30_000) + ";"),
		"an expression nested past":   inFunction(strings.Repeat("x + ", 30_000) + "x;"),
		"more than the limit of 12 v": inFunction("x =\n#if 0\n" + numbered(20, "#elif V%d\n%d\n") + "#endif\n;"),
	} {
		project := loadCode(t, code+"void after(void) {}\n")
		functions := project.Files[0].Functions
		if len(project.Skips) != 1 || project.Skips[0].Name != "f" || !strings.Contains(project.Skips[0].Reason, reason) ||
			functions[len(functions)-1].Name.String() != "after" {
			t.Errorf("%s: skipped %+v", reason, project.Skips)
		}
	}
}

func TestPastALimitOnlyThatFileIsLost(t *testing.T) {
	files := map[string]string{"deep.c": `#include "0.h"`, "ifs.c": numbered(2000, "#if A%d > %d\n"), "fine.c": "int x;"}
	for i := range 250 {
		files[fmt.Sprintf("%d.h", i)] = fmt.Sprintf("#include \"%d.h\"\n", i+1)
	}
	got := describe(load(t, Options{Root: write(t, t.TempDir(), files)}))
	for _, want := range []string{"deep.c:0 : includes nested past", "ifs.c:0 : #if nested past", "var x int"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func TestLargeFunctionsAreRead(t *testing.T) {
	for _, body := range []string{
		numbered(10_000, "if (x == %d) g(%d); else ") + ";",
		"switch (x) {" + numbered(10_000, "case %d: g(%d); break;") + "}",
		numbered(10_000, "#ifdef A%d\ng(%d);\n#endif\n"),
	} {
		project := loadCode(t, inFunction(body))
		if len(project.Skips) > 0 || len(project.Files[0].Functions[0].Load().Blocks) < 20_000 {
			t.Errorf("%.40s...: skipped %+v", body, project.Skips)
		}
	}
}
