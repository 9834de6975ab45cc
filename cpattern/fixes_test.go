package cpattern_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/output/fix"
)

// fixCase is buggy code, and a part of what the fixes make of it. With no part, it may only get advice.
type fixCase struct{ name, code, fixed string }

const sizePrelude = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct pt { long x, y, z; };
`

var sizeCases = []fixCase{
	{"parameter", `void f(struct pt *p) { memset(p, 0, sizeof(p)); }`, "sizeof(*p)"},
	{"no parentheses", `void f(struct pt *p) { memset((void *)p, 0, sizeof p); }`, "sizeof *p"},
	{"typedef", `typedef struct { long a, b; } pair; void f(pair *p) { memset(p, 0, sizeof(p)); }`, "sizeof(*p)"},
	{"allocation", `struct pt *f(int x) { struct pt *p = malloc(sizeof(p)); if (p) p->x = x; return p; }`, "malloc(sizeof(*p))"},
	{"counted allocation", `int *f(size_t n) { int *a = malloc(n * sizeof(a)); return a; }`, "n * sizeof(*a)"},
	{"calloc", `struct pt *f(size_t n) { struct pt *a = calloc(n, sizeof(a)); return a; }`, "calloc(n, sizeof(*a))"},
	{"copy", `void f(struct pt *to, const struct pt *from) { memcpy(to, from, sizeof(to)); }`, "sizeof(*to)"},
	{"comparison", `int f(struct pt *a, struct pt *b) { return memcmp(a, b, sizeof(a)); }`, "sizeof(*a)"},
	{"field", `struct box { struct pt *corner; }; void f(struct box *b) { memset(b->corner, 0, sizeof(b->corner)); }`, "sizeof(*b->corner)"},
	{"number that is no count", `void f(struct pt *p, size_t size) { memset(p, 0, sizeof(p)); p->x = size; }`, "sizeof(*p)"},
	{"caller with one", `void f(struct pt *p) { memset(p, 0, sizeof(p)); } void g(void) { struct pt one; f(&one); }`, "sizeof(*p)"},
	{"plural type", `struct stats { long a, b; }; void f(struct stats *stats) { memset(stats, 0, sizeof(stats)); }`, "sizeof(*stats)"},
	{"allocated and cleared", `struct pt *f(void) { struct pt *p = malloc(sizeof(p)); memset(p, 0, sizeof(p)); return p; }`,
		"malloc(sizeof(*p)); memset(p, 0, sizeof(*p))"},

	{"array of n", `int *f(size_t n) { int *c = malloc(n * sizeof(*c)); memset(c, 0, sizeof(c)); return c; }`, ""},
	{"records", `struct pt *f(void) { struct pt *p = malloc(4 * sizeof(*p)); memset(p, 0, sizeof(p)); return p; }`, ""},
	{"array parameter", `void f(struct pt p[4]) { memset(p, 0, sizeof(p)); }`, ""},
	{"count beside", `void f(struct pt *p, size_t n) { memset(p, 0, sizeof(p)); }`, ""},
	{"numbers", `void f(int *v) { memset(v, 0, sizeof(v)); }`, ""},
	{"plural", `void f(struct pt *corners) { memset(corners, 0, sizeof(corners)); }`, ""},
	{"indexed", `void f(struct pt *p) { memset(p, 0, sizeof(p)); p[2].x = 1; }`, ""},
	{"alias of an array", `void f(void) { struct pt all[4], *p = all; memset(p, 0, sizeof(p)); }`, ""},
	{"caller with an array", `void f(struct pt *p) { memset(p, 0, sizeof(p)); } void g(void) { struct pt all[4]; f(all); }`, ""},
	{"callee makes several", `struct pt *g(void) { return calloc(4, sizeof(struct pt)); } void f(void) { struct pt *p = g(); memset(p, 0, sizeof(p)); }`, ""},
	{"field with a count", `struct box { struct pt *at; int n; }; void f(struct box *b) { memset(b->at, 0, sizeof(b->at)); }`, ""},
	{"field set elsewhere", `struct box { struct pt *at; }; void g(struct box *b) { b->at = calloc(4, sizeof(*b->at)); }
		void f(struct box *b) { memset(b->at, 0, sizeof(b->at)); }`, ""},
	{"global set to an array", `struct pt all[4], *at = all; void f(void) { memset(at, 0, sizeof(at)); }`, ""},
	{"void", `void f(void *p) { memset(p, 0, sizeof(p)); }`, ""},
	{"char", `void f(char *p) { memset(p, 0, sizeof(p)); }`, ""},
	{"incomplete", `struct h; void f(struct h *h) { memset(h, 0, sizeof(h)); }`, ""},
	{"incomplete typedef", `typedef struct h h_t; void f(h_t *h) { memset(h, 0, sizeof(h)); }`, ""},
	{"defined later", `struct h; void f(struct h *h) { memset(h, 0, sizeof(h)); } struct h { long a, b; };`, ""},
	{"defined in a function", `struct h; void g(void) { struct h { long a, b; } x; } void f(struct h *h) { memset(h, 0, sizeof(h)); }`, ""},
	{"defined in one build", "struct h;\n#ifdef PRIVATE\nstruct h { long a, b; };\n#endif\nvoid f(struct h *h) { memset(h, 0, sizeof(h)); }", ""},
	{"flexible array", `struct m { long n, k; char text[]; }; void f(struct m *m) { memset(m, 0, sizeof(m)); }`, ""},
	{"arithmetic", `void f(struct pt *d, int i) { memset(d + i, 0, sizeof(d + i)); }`, ""},
	{"address", `void f(void) { struct pt one; memset(&one, 0, sizeof(&one)); }`, ""},
	{"cast", `void f(void *p) { memset((struct pt *)p, 0, sizeof((struct pt *)p)); }`, ""},
	{"call", `struct pt *next(void); void f(void) { memset(next(), 0, sizeof(next())); }`, ""},
	{"macro", "#define WIPE(p, n) memset(p, 0, n)\nvoid f(struct pt *p) { WIPE(p, sizeof(p)); }", ""},
	{"short source", `void f(struct pt *p) { char raw[8] = {0}; memcpy(p, raw, sizeof(p)); }`, ""},
	{"size in a variable", `size_t f(struct pt *p) { size_t n = sizeof(p); memset(p, 0, n); return n; }`, ""},
	{"size tested again", `int f(struct pt *p) { return read(0, p, sizeof(p)) == sizeof(p); }`, ""},
	{"short allocation", `struct pt *f(void) { struct pt *p = malloc(8); memset(p, 0, sizeof(p)); return p; }`, ""},
	{"sum", `void f(struct pt *p) { memset(p, 0, sizeof(p) - 1); }`, ""},
	{"length", `struct pt *f(struct pt *p) { return p + sizeof(p); }`, ""},

	{"wiped pointer", `int f(struct pt **out) { *out = malloc(sizeof(**out)); if (!*out) return -1; memset(out, 0, sizeof(*out)); return 0; }`,
		"memset(*out, 0, sizeof(**out))"},
	{"wiped array", `int f(struct pt **out, int n) { *out = malloc(n * sizeof(**out)); if (!*out) return -1; memset(out, 0, sizeof(*out)); return 0; }`, ""},
	{"wiped text", `int f(char **out) { *out = malloc(80); if (!*out) return -1; memset(out, 0, sizeof(*out)); return 0; }`, ""},
	{"wiped after use", `int f(struct pt **out) { *out = malloc(sizeof(**out)); if (!*out) return -1; (*out)->x = 1; memset(out, 0, sizeof(*out)); return 0; }`, ""},
}

func TestSizesAreFixedOnlyWhenCertain(t *testing.T) {
	for _, c := range sizeCases {
		t.Run(c.name, func(t *testing.T) { checkFix(t, sizePrelude+c.code+"\n", c.fixed) })
	}
}

const failingInit = `#include <stdlib.h>
struct conn { char *buf; int busy; };
int start(void);
static int conn_init(struct conn *c)
{
	c->buf = malloc(8);
	if (!c->buf)
		return -1;
	if (start() < 0) {
		free(c->buf);
		return -1;
	}
	return 0;
}
static void conn_destroy(struct conn *c)
{
	free(c->buf);
}
int run(struct conn *c)
{
	if (conn_init(c) < 0) {
		conn_destroy(c);
		return -1;
	}
	return c->buf[0];
}
`

func TestResetsAreAddedOnlyWhenCertain(t *testing.T) {
	const release, cleanup, reset = "\t\tfree(c->buf);\n", "{\n\tfree(c->buf);\n", "\t\tc->buf = NULL;\n\t\treturn -1;"
	for name, c := range map[string]struct {
		edits []string
		fixed string
	}{
		"plain":          {nil, reset},
		"comment after":  {[]string{release, "\t\tfree(c->buf); /* undo */\n"}, reset},
		"tested cleanup": {[]string{cleanup, "{\n\tif (c->buf)\n\t\tfree(c->buf);\n"}, reset},
		"no caller":      {[]string{cleanup, "{\n\tif (c->buf != NULL)\n\t\tfree(c->buf);\n", "conn_destroy(c);", "", "static ", ""}, reset},
		"no NULL":        {[]string{"#include <stdlib.h>", "void *malloc(unsigned long); void free(void *);"}, "c->buf = 0;"},
		"out-parameter": {[]string{"conn_init(struct conn *c)\n{\n\tc->buf", "conn_init(char **out)\n{\n\t*out", "!c->buf", "!*out",
			release, "\t\tfree(*out);\n", "conn_init(c)", "conn_init(&c->buf)"}, "*out = NULL;"},

		"unbraced if":      {[]string{release, "\t\tif (c->busy)\n\t" + release}, ""},
		"unbraced else":    {[]string{release, "\t\tif (c->busy) { return 0; } else\n\t" + release}, ""},
		"comment before":   {[]string{release, "\t\tif (c->busy) // then:\n\t" + release}, ""},
		"label in a body":  {[]string{release, "\t\tif (c->busy)\nundo:\n\t" + release}, ""},
		"directive before": {[]string{release, "\t\tif (c->busy)\n#define STEP start();\n\t" + release}, ""},
		"in a return":      {[]string{release + "\t\treturn -1;", "\t\treturn free(c->buf), -1;"}, ""},
		"open comment":     {[]string{release, "\t\tfree(c->buf); /* undo\n\t\tit */\n"}, ""},
		"const field":      {[]string{"char *buf", "char *const buf", "c->buf = malloc(8);", ""}, ""},
		"const object":     {[]string{"conn_init(struct", "conn_init(const struct", "c->buf = malloc(8);", "", "return c->buf[0];", "c->buf = 0; return 0;"}, ""},
		"descriptor":       {[]string{"stdlib.h>", "unistd.h>", "char *buf", "int buf", "malloc(8)", "dup(0)", "!c->buf", "c->buf < 0", "free(", "close(", "[0]", ""}, ""},
		"stream":           {[]string{"stdlib.h>", "stdio.h>", "char *buf", "FILE *buf", "malloc(8)", "tmpfile()", "free(", "fclose(", "c->buf[0]", "0"}, ""},
		"use in cleanup":   {[]string{cleanup, "{\n\tc->buf[0] = 0;\n\tfree(c->buf);\n"}, ""},
		"use in one case":  {[]string{cleanup, "{\n\tif (c->busy) c->buf[0] = 0;\n\telse free(c->buf);\n"}, ""},
		"copy": {[]string{"c->buf = malloc(8);", "", "if (conn_init(c)", "char *copy = c->buf = malloc(8);\n\tif (!copy) return -1;\n\tif (conn_init(c)",
			"conn_destroy(c);", "free(copy);"}, ""},
	} {
		t.Run(name, func(t *testing.T) { checkFix(t, strings.NewReplacer(c.edits...).Replace(failingInit), c.fixed) })
	}
}

func checkFix(t *testing.T, code, fixed string, preview ...string) {
	t.Parallel()
	options := cpattern.Options{Root: t.TempDir(), Files: []string{"a.c"}, Preview: preview}
	path := filepath.Join(options.Root, "a.c")
	if err := os.WriteFile(path, []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	var issues []finding.Issue
	for _, found := range confident(t, options) {
		if issues = append(issues, finding.Issue{Finding: found}); (found.Fix != nil) != (fixed != "") || found.Advice == "" {
			t.Fatalf("%s: the fix is %+v, and the advice %q", found.Message, found.Fix, found.Advice)
		}
	}
	if issues == nil {
		t.Fatal("no finding")
	}
	if fixed == "" {
		return
	}
	open := func(path string) *source.File {
		file, _ := source.Read(path)
		return file
	}
	if err := fix.NewPlan(issues, open).Apply(time.Now()); err != nil {
		t.Fatal(err)
	}
	if result := string(open(path).Text); !strings.Contains(result, fixed) {
		t.Errorf("want %q in\n%s", fixed, result)
	}
	if output, err := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", "-Werror", "-Wsizeof-pointer-memaccess", path).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if left := confident(t, options); len(left) > 0 {
		t.Errorf("still reported: %s", left[0].Message)
	}
}
