package ignore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// In these texts @ stands for the marker, which would otherwise be a directive of this file.
func scan(name, text string) Comments {
	return Scan(name, &source.File{Text: []byte(strings.ReplaceAll(text, "@", marker))})
}

var scans = []struct{ name, text, want string }{
	{"a.c", "f(); // @ r why not", "1 [r] why not"},
	{"a.c", "f(); /*@ r,s why*/ g();", "1 [r s] why"},
	{"a.c", "f(); // @ r, s: why", "1 [r s] why"},
	{"a.c", "/* @ r why */ f();", "1 [r] why"},
	{"a.c", "// @ r why\n// and more\n\n  f();", "4 [r] why"},
	{"a.c", "// @ r one\r\n// @ s two\r\nf();", "3 [r] one|3 [s] two"},
	{"a.c", "x;\r/*\r * @ r one\r * @ s two\r */\rf();", "6 [r] one|6 [s] two"},
	{"a.c", "f(); // NOLINT // @ r why", "1 [r] why"},
	{"a.c", "f(); // @", "1 [] "},
	{"a.c", `f("// @ r why", '"', "\"// @ r why");`, ""},
	{"a.c", "#error don't\nn = 1'000; // @ r why", "2 [r] why"},
	{"a.c", "// write @ r why to silence it\nf();", ""},
	{"a.c", "f(); // @d r why", ""},
	{"a.go", "s := `\n// @ r why\n`\nf('`') //@ s why", "4 [s] why"},
	{"a.go", "// Example:\n//\n//\tf() // @ r why\nfunc f()", ""},
	{"a.go", "package p\n/*\nvoid f() {\n g(); // @ r one\n // @ s two\n h();\n}\n*/\nimport \"C\"\nvar x // @ t three", "4 [r] one|6 [s] two|10 [t] three"},
	{"a.go", "package p\n// g(); /* @ r one */\nimport \"C\"", "2 [r] one"},
}

func TestScan(t *testing.T) {
	for _, c := range scans {
		var got []string
		for _, comment := range scan(c.name, c.text) {
			got = append(got, fmt.Sprintf("%d %v %s", comment.line, comment.rules, comment.reason))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestSilenceAndProblems(t *testing.T) {
	comments := scan("a.go", `a() // @ doubleclose used
b() // @ doubleclose,keepalive half used
c() // @ finalizer not run
d() // @ doubleclose
e() // @ doublecloze misspelt
f() // @
`)
	used := Used{}
	for line, want := range map[int]bool{1: true, 2: true, 3: false, 4: true, 5: false, 6: false} {
		if got := comments.Silence(finding.Finding{Rule: "doubleclose", Location: finding.Location{Line: line}}, used); got != want {
			t.Errorf("line %d: silenced is %v", line, got)
		}
	}
	var got strings.Builder
	for _, problem := range comments.Problems(used, func(rule string) bool { return rule != "finalizer" }) {
		fmt.Fprintf(&got, "%d:%d %s\n", problem.Location.Line, problem.Location.Column, problem.Message)
	}
	want := "2:8 this ignore comment silences no finding of `keepalive`\n" +
		"4:8 this ignore comment gives no reason\n" +
		`5:8 this ignore comment names an unknown rule "doublecloze"; did you mean "doubleclose"?` + "\n" +
		"6:8 this ignore comment names no rule\n"
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range scans {
		f.Add(c.name, c.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file := &source.File{Text: []byte(strings.ReplaceAll(text, "@", marker))}
		for _, comment := range Scan(name, file) {
			if rest := file.Text[file.Offset(comment.location.Line, comment.location.Column):]; !strings.HasPrefix(string(rest), marker) {
				t.Fatalf("a directive is located at %q", rest)
			}
		}
	})
}
