package expand

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

func expandFiles(t testing.TB, files map[string]string, job Job) (*Unit, error) {
	t.Helper()
	return expandIn(t, t.TempDir(), files, job)
}

func expandIn(t testing.TB, root string, files map[string]string, job Job) (*Unit, error) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	job.Platform = "linux"
	return New(index.New(nil, root, slices.Sorted(maps.Keys(files)))).Expand(job)
}

func expandCode(t testing.TB, code string) string {
	t.Helper()
	unit, err := expandFiles(t, map[string]string{"a.c": code}, Job{Path: "a.c"})
	if err != nil {
		t.Fatal(err)
	}
	return spelled(unit)
}

// spelled shows a conditional as ⟨ first ¦ second ⟩.
func spelled(unit *Unit) string {
	words := make([]string, len(unit.Tokens))
	for i, t := range unit.Tokens {
		if words[i] = t.Sym.String(); t.IsMarker() {
			words[i] = []string{"⟨", "¦", "⟩"}[t.Kind-lex.If]
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "⟨ ¦ ⟩ ", "")
}

func TestUnknownConfiguration(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"an unknown macro is not zero":    {"#if X\na\n#elif Y > 2\nb\n#endif", "⟨ a ¦ b ¦ ⟩"},
		"other platforms are read":        {"#ifdef _WIN32\na\n#else\nb\n#endif", "⟨ a ¦ b ⟩"},
		"dead arms are not":               {"#if 0\na\n#elif defined __cplusplus\nb\n#else\nc\n#endif", "c"},
		"an arm settles those within":     {"#ifdef X\n#if !X\na\n#endif\nb\n#endif", "⟨ b ¦ ⟩"},
		"platforms exclude each other":    {"#ifdef __linux__\n#ifdef __APPLE__\na\n#endif\nb\n#endif", "⟨ b ¦ ⟩"},
		"a default may be overridden":     {"#ifndef N\n#define N 0\n#endif\n#if N\na\n#endif\nN", "⟨ a ¦ ⟩ 0"},
		"but is defined either way":       {"#ifndef N\n#define N 0\n#endif\n#ifdef N\na\n#else\nb\n#endif", "a"},
		"the active definition wins":      {"#ifdef X\n#define M(p) check(p)\n#else\n#define M(p) do {} while (0)\n#endif\nM(1)", "check ( 1 )"},
		"then the default one":            {"#ifdef X\n#define M a()\n#else\n#define M b()\n#endif\nM", "b ( )"},
		"each arm sees its own":           {"#ifdef X\n#define M a\n#else\n#define M b\n#endif\n#ifdef X\nM\n#else\nM\n#endif", "⟨ a ¦ b ⟩"},
		"another platform's stays there":  {"#ifdef _WIN32\n#define close shut\n#endif\nclose\n#ifdef _WIN32\nclose\n#endif", "close ⟨ shut ¦ ⟩"},
		"a rival release gives two arms":  {"#ifdef X\n#define M(p) free(p)\n#else\n#define M(p)\n#endif\nM(q);", "⟨ free ( q ) ¦ ⟩ ;"},
		"a debugging free is free":        {"#define free(p) traced_free(p, __LINE__)\nfree(q)", "free ( q )"},
		"but not one that clears":         {"#define free(p) (free(p), p = 0)\nfree(q)", "( free ( q ) , q = 0 )"},
		"a stub gives way to a prototype": {"#ifdef X\nint f(int a);\n#else\n#define f(a) 0\n#endif\nf(1)", "⟨ int f ( int a ) ; ¦ ⟩ f ( 1 )"},
		"a built-in gives way":            {"#define likely(x) mine\nlikely(a) unlikely(b)", "mine ( b )"},
		"an arm that opens a macro's use": {"#define M(a, b) b\n#ifdef X\nf(1,\n#else\nM(2,\n#endif\n3)", "3"},
		"an option hides no variable":     {"#ifdef OMIT\n#define view 0\n#endif\nint view;", "int view ;"},
		"a wrong count is no use":         {"#define M(a) x\nM(1, 2)", "M ( 1 , 2 )"},
	} {
		if got := expandCode(t, c.code); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestIncludes(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		job   Job
		want  string
	}{
		"beside the includer first": {
			files: map[string]string{"s/a.c": "#include \"h.h\"\nM", "s/h.h": "#define M near", "h.h": "#define M far"}, want: "near"},
		"then the nearest that ends so": {
			files: map[string]string{"s/a.c": "#include <p/h.h>\nM", "s/i/p/h.h": "#define M near", "i/p/h.h": "#define M far", "s/h.h": ""}, want: "near"},
		"given folders come before that": {
			files: map[string]string{"s/a.c": "#include <h.h>\nM", "s/i/h.h": "#define M near", "i/h.h": "#define M given"},
			job:   Job{Config: Config{Dirs: []string{"i"}}}, want: "given"},
		"the wrong letter case": {
			files: map[string]string{"s/a.c": "#include \"Sub\\H.H\"\nM", "s/sub/h.h": "#define M found"}, want: "found"},
		"not another platform's or a mock": {
			files: map[string]string{"s/a.c": "#include \"h.h\"\nM", "windows/h.h": "#define M w", "tests/h.h": "#define M t"}, want: "M"},
		"not a namesake of a system header": {
			files: map[string]string{"s/a.c": "#include <string.h>\nM", "s/util/string.h": "#define M mine"}, want: "M"},
		"a header that is installed elsewhere": {
			files: map[string]string{"s/a.c": "#include <lib/h.h>\nM", "src/h.h": "#ifndef LIB_H_H\n#define LIB_H_H\n#define M found\n#endif"}, want: "found"},
		"a computed name": {
			files: map[string]string{"s/a.c": "#define H <h.h>\n#include H\nM", "h.h": "#define M found"}, want: "found"},
		"a template, once per inclusion": {
			files: map[string]string{"s/a.c": "#define T a\n#include \"t.h\"\n#define T b\n#include \"t.h\"", "s/t.h": "T;\n#undef T"}, want: "a ; b ;"},
		"an unguarded header is no template": {
			files: map[string]string{"s/a.c": "#include \"h.h\"\nM", "s/h.h": "int x;\n#define M m"}, want: "m"},
		"a cycle": {
			files: map[string]string{"s/a.c": "#include \"h.h\"\nM", "s/h.h": "#include \"h.h\"\n#include \"h.h\"\n#define M m"}, want: "m"},
		"a header sees what its host has included": {
			files: map[string]string{"s/a.c": "#include \"first.h\"\n#include \"h.h\"\n#undef M", "s/first.h": "#define M m", "s/h.h": "#pragma once\nM"},
			job:   Job{Path: "s/h.h", Host: "s/a.c"}, want: "m"},
		"-D and -U": {
			files: map[string]string{"s/a.c": "#if A && !defined B\nF(1)\n#endif"},
			job:   Job{Config: Config{Defines: []string{"A", "-B", "F(x)=x+x"}}}, want: "1 + 1"},
	} {
		if c.job.Path == "" {
			c.job.Path = "s/a.c"
		}
		unit, err := expandFiles(t, c.files, c.job)
		if got := spelled(unit); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v, want %s", name, got, err, c.want)
		}
	}
}

func TestPositions(t *testing.T) {
	const code = "#define INNER(x) x + one\n#define OUTER(y) INNER(y) two\nzero OUTER( arg ) end"
	unit, err := expandFiles(t, map[string]string{"a.c": code}, Job{Path: "a.c"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, token := range unit.Tokens {
		got = append(got, code[token.Start:token.End])
	}
	if use := "OUTER( arg )"; !slices.Equal(got, []string{"zero", "arg", use, use, use, "end"}) {
		t.Errorf("the tokens are at %q", got)
	}
}

func checkExpansion(t *testing.T, root, code string) {
	unit, err := expandIn(t, root, map[string]string{"a.c": code, "h.h": code}, Job{Path: "a.c"})
	if err != nil {
		return
	}
	depth := 0
	for _, token := range unit.Tokens {
		switch {
		case token.Kind == lex.If:
			depth++
		case token.IsMarker() && depth == 0:
			t.Fatalf("a marker outside a conditional in %s", spelled(unit))
		case token.Kind == lex.EndIf:
			depth--
		case token.IsMarker():
		case token.Kind > lex.Invalid || token.Start > token.End || int(token.End) > len(unit.Files[token.File].Source.Text):
			t.Fatalf("bad token %+v", token)
		}
	}
	if depth != 0 {
		t.Fatalf("a conditional left open in %s", spelled(unit))
	}
}

func FuzzExpand(f *testing.F) {
	for _, code := range writtenCases {
		f.Add(code)
	}
	f.Add("#include \"h.h\"\n#ifdef X\n#define M(p) free(p)\nM(\n#else\n#define M(p) return\n#endif\nM(1))")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, code string) { checkExpansion(t, root, code) })
}

func FuzzCondition(f *testing.F) {
	f.Add("defined(A) && !defined B || N > 2 ? F(1) : -'a' % 0")
	f.Add("__has_include(<a/b.h>) && __GNUC__ >= 4 && (1 << 63) / -1")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, condition string) {
		checkExpansion(t, root, "#ifndef N\n#define N (M + 1)\n#endif\n#define F(x) x ## x\n#if "+condition+"\na\n#elif "+condition+"\nb\n#endif\n")
	})
}
