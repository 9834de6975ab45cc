//go:build unix

package goengine

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// hooked declares a type D with a finalizer, without importing runtime under that name.
const hooked = `
type D struct{ fd int; next *D }
func New(d *D) { hook(d, func(d *D) { syscall.Close(d.fd) }) }
func hook(object, finalizer any) { rt.SetFinalizer(object, finalizer) }
`

const (
	plain = `package p
import (
	"runtime"
	"syscall"
)
type D struct{ fd int; next *D }
func New(d *D) { runtime.SetFinalizer(d, func(d *D) { syscall.Close(d.fd) }) }
`
	fetch = "package p\nimport \"os\"\nfunc open() (*T, error) { f, err := os.Open(\"\"); if err != nil { return nil, err }; return &T{f}, nil }\ntype T struct{ f *os.File }\n"
)

var fixCases = []struct {
	name, text string
	want       string // a part of the fixed text, or "" for advice alone
}{
	{"keep alive", plain + "func (d *D) F() {\n\t// why\n\tsyscall.Fsync(d.fd)\n}\n", "\tdefer runtime.KeepAlive(d)\n\t// why\n"},
	{"label", plain + "func (d *D) F(n int) {\nagain:\n\tif n--; n > 0 {\n\t\tgoto again\n\t}\n\tsyscall.Fsync(d.fd)\n}\n", "\tdefer runtime.KeepAlive(d)\nagain:"},
	{"closure hides the name", plain + "func (d *D) F() {\n\tfd := d.fd\n\tfunc(d int) {\n\t\tsyscall.Fsync(fd)\n\t}(0)\n}\n", "KeepAlive(d)\n\tfd :="},
	{"one line", plain + "func (d *D) F() { syscall.Fsync(d.fd) }\n", "{\n\tdefer runtime.KeepAlive(d)\n\tsyscall.Fsync(d.fd)\n}"},
	{"one line with a comment", plain + "func (d *D) F() { /* why */ syscall.Fsync(d.fd) }\n", ""},
	{"parameter named runtime", plain + "func (d *D) F(runtime int) {\n\tsyscall.Fsync(d.fd)\n}\n", ""},
	{"owner unlinked", plain + "func (d *D) F() {\n\tn := d.next\n\td.next = nil\n\tsyscall.Fsync(n.fd)\n}\n", ""},
	{"renamed import", "package p\nimport (\n\trt \"runtime\"\n\t\"syscall\"\n)\n" + hooked + "func (d *D) F() {\n\tsyscall.Fsync(d.fd)\n}\n", ""},
	{"dot import", strings.NewReplacer(`"runtime"`, `. "runtime"`, "runtime.", "").Replace(plain) + "func (d *D) F() {\n\tsyscall.Fsync(d.fd)\n}\n", ""},
	{"line directive", plain + "func (d *D) F() {\n//line p.go:9:1\n\tsyscall.Fsync(d.fd)\n}\n", ""},

	{"clear", plain + "func (d *D) Close() error {\n\tif err := syscall.Close(d.fd); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n", "\truntime.SetFinalizer(d, nil)\n\tif err"},
	{"clear in a select", plain + "func (d *D) Close(c chan int) {\n\tselect {\n\tcase <-c:\n\t\tsyscall.Close(d.fd)\n\tdefault:\n\t}\n}\n", "<-c:\n\t\truntime.SetFinalizer(d, nil)\n"},
	{"else if", plain + "func (d *D) Close(keep bool) {\n\tif keep {\n\t} else if syscall.Close(d.fd) != nil {\n\t\tprintln()\n\t}\n}\n", ""},
	{"short circuit", plain + "func (d *D) Close(really bool) bool {\n\treturn really && syscall.Close(d.fd) == nil\n}\n", ""},
	{"case", plain + "func (d *D) Close(keep bool) {\n\tswitch {\n\tcase keep:\n\tcase syscall.Close(d.fd) != nil:\n\t}\n}\n", ""},
	{"jump to the release", plain + "func (d *D) Close() {\n\tgoto end\nend:\n\tsyscall.Close(d.fd)\n}\n", ""},
	{"hidden receiver", plain + "func (d *D) Close() {\n\tfd := d.fd\n\tfor d := range 1 {\n\t\t_ = d\n\t\tsyscall.Close(fd)\n\t\treturn\n\t}\n}\n", ""},
	{"assigned receiver", plain + "func (d *D) Close() {\n\tfd := d.fd\n\td = d.next\n\tsyscall.Close(fd)\n}\n", ""},
	{"hook does more", strings.NewReplacer("next *D", "done chan int", "(d.fd) }", "(d.fd); close(d.done) }").Replace(plain) + "func (d *D) Close() {\n\tsyscall.Close(d.fd)\n}\n", ""},
	{"cleanup is not kept", strings.NewReplacer("next *D", "c runtime.Cleanup", "SetFinalizer(d, func(d *D) { syscall.Close(d.fd) })", "AddCleanup(d, func(fd int) { syscall.Close(fd) }, d.fd)").Replace(plain) +
		"func (d *D) Close() {\n\tsyscall.Close(d.fd)\n}\n", ""},

	{"move", fetch + "func F() error {\n\tt, err := open()\n\t// why\n\tdefer t.f.Close() // and how\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n", "\t}\n\t// why\n\tdefer t.f.Close() // and how\n"},
	{"another call's error", fetch + "func F() error {\n\tt, e := open()\n\t_, err := open()\n\tdefer t.f.Close()\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn e\n}\n", ""},
	{"cleans up more", fetch + "func closeBoth(a, b *os.File) { a.Close(); b.Close() }\nfunc F(g *os.File) error {\n\tt, err := open()\n\tdefer closeBoth(t.f, g)\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n", ""},
	{"long comment", fetch + "func F() error {\n\tt, err := open()\n\tdefer t.f.Close() /* a\n\tb */\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n", ""},
	{"brace on the line", fetch + "func F() (e error) {\n\t{\n\tt, err := open()\n\tdefer t.f.Close()\n\tif err != nil {\n\t\treturn err\n\t} }\n\treturn nil\n}\n", ""},
}

func applyFixes(text string, found []finding.Finding) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(line, column int) int { return len(strings.Join(lines[:line-1], "")) + column - 1 }
	var edits []finding.Edit
	for _, one := range found {
		if one.Fix != nil {
			edits = append(edits, one.Fix.Edits...)
		}
	}
	slices.SortStableFunc(edits, func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(b.Location.Line, a.Location.Line), cmp.Compare(b.Location.Column, a.Location.Column))
	})
	for _, edit := range slices.Compact(edits) {
		at := edit.Location
		text = text[:offset(at.Line, at.Column)] + edit.NewText + text[offset(at.EndLine, at.EndColumn):]
	}
	return text
}

func TestFixesCompileAndMend(t *testing.T) {
	for _, test := range fixCases {
		for _, ending := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(test.text, "\n", ending)
			path := save(t, t.TempDir(), "p.go", text)
			found := Analyze(load(t, path, text)).Findings
			fixed := applyFixes(text, found)
			switch {
			case len(found) != 1:
				t.Errorf("%s: %d findings", test.name, len(found))
			case test.want == "" && fixed != text || !strings.Contains(strings.ReplaceAll(fixed, "\r", ""), test.want):
				t.Errorf("%s: want %q in\n%s", test.name, test.want, fixed)
			case test.want != "" && Analyze(load(t, path, fixed)).Findings != nil:
				t.Errorf("%s: still wrong:\n%s", test.name, fixed)
			}
		}
	}
}

func TestFixesImportRuntime(t *testing.T) {
	const body = "func F(b *D) {\n\tsyscall.Fsync(b.fd)\n}\nfunc G(b *D) {\n\tsyscall.Fsync(b.fd)\n}\ntype D struct{ fd int }\n"
	for _, test := range []struct {
		head, sibling string
		fixes         bool
	}{
		{"package p\nimport \"syscall\"\n", "", true},
		{"package p // c\nimport (\n\t_ \"os\" /* a\n\tb */\n\t// why\n\t`syscall`)\n", "", true},
		{"package p\nimport (\"syscall\"\n\t_ \"os\")\n", "", true},
		{"package p; import \"syscall\"\n", "", false},
		{"package p\nimport \"syscall\"\nvar runtime int\n", "", false},
		{"package p\nimport \"syscall\"\n", "//go:build plan9\npackage p\nfunc runtime() {}\n", false},
	} {
		dir, text := t.TempDir(), test.head+body
		save(t, dir, "other.go", test.sibling)
		analyze := func(text string) []finding.Finding {
			in := load(t, save(t, dir, "p.go", text), text)
			own := summary.NewPackage()
			own.Owners["p.D"] = &summary.Owner{Finalizer: true, Fields: []string{"fd"}}
			out := Output{Facts: own, Positions: map[summary.Site]token.Pos{}}
			analyzePart(in, false, &out)
			return out.Findings
		}
		found := analyze(text)
		if left := analyze(applyFixes(text, found)); len(found) != 2 || (left == nil) != test.fixes {
			t.Errorf("%q: %d findings, and %d after the fixes", test.head, len(found), len(left))
		}
	}
}
