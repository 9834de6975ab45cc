package cpattern_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func project(t *testing.T, source string) cpattern.Options {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.c"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return cpattern.Options{Root: dir, Files: []string{"a.c"}}
}

func TestBugsSurviveExtremeShapes(t *testing.T) {
	const twice = "free(p); free(p); }\n"
	for name, source := range map[string]string{
		"10,000 branches":         "void f(char *p, int *c) {\n" + repeat(10000, "if (c[%d]) g(%d);\n") + twice,
		"10,000 guarded releases": "void f(char *p, struct s *s) {\n" + repeat(10000, "if (s->has%d) free(s->field%d);\n") + twice,
		"10,000 cases":            "void f(char *p, int c) { switch (c) {\n" + repeat(10000, "case %d: g(%d); break;\n") + "}" + twice,
		"2,000 loops":             "void f(char *p, int n) {\n" + repeat(2000, "for (int i = %d; i < n; i++) g(%d);\n") + twice,
		"40 nested loops":         "void f(char *p, int n) {\n" + repeat(40, "for (int i%d = 0; i%[1]d < n + %d; i%[1]d++)\n") + "g();" + twice,
		"a call chain 10,000 deep": repeat(10000, "void f%d(char *p) { f%d(p); }\n") +
			"void f10000(char *p) { free(p); }\nvoid top(char *p) { f0(p); free(p); }\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if found := confident(t, project(t, source)); len(found) != 1 || found[0].Rule != "c-double-release" {
				t.Errorf("got %d findings, want the double free alone", len(found))
			}
		})
	}
}

func TestALoopWithTooManyLocalsIsGivenUp(t *testing.T) {
	for locals, skipped := range map[int]int{1000: 0, 15000: 1} {
		report, err := cpattern.Analyze(t.Context(), project(t, "void f(void) { while (more()) {\n"+repeat(locals, "int v%d = %d;\n")+"} }\n"))
		if err != nil || len(report.Skips) != skipped || report.Functions != 1-skipped {
			t.Errorf("%d locals: %v, %v", locals, report.Skips, err)
		}
	}
}

func TestExplainShowsWhatWasInferred(t *testing.T) {
	options := project(t, `int start(struct job *job) {
	job->buffer = malloc(8);
	if (connect_job() != 0) { free(job->buffer); return -1; }
	return 0;
}`)
	for name, want := range map[string]string{"start": "fails and returns -1\n      having released new", "fclose": "releases: arg1", "absent": ""} {
		got, err := cpattern.Explain(t.Context(), options, name)
		if err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}
