package front

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/input/source"
)

var update = flag.Bool("update", false, "rewrite the expected IR in testdata")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, root string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return root
}

func load(t testing.TB, options Options) *Project {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(options.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			options.Files = append(options.Files, name)
		}
		return err
	}))
	project, err := Load(context.Background(), options)
	must(t, err)
	project.saving.Wait()
	t.Cleanup(project.Close)
	return project
}

func loadCode(t testing.TB, code string) *Project {
	t.Helper()
	return load(t, Options{Root: write(t, t.TempDir(), map[string]string{"a.c": code}), Jobs: 1})
}

func describe(project *Project) string {
	var text strings.Builder
	for _, file := range project.Files {
		fmt.Fprintf(&text, "== %s %v\n", file.Path, file.Includes)
		ir.Print(&text, file.Draft())
	}
	kinds := []string{"skipped file", "", "skipped function", "partly read", "excluded"}
	for _, s := range project.Skips {
		fmt.Fprintf(&text, "%s %s:%d %s: %s\n", kinds[s.Kind], filepath.Base(s.Location.File), s.Location.Line, s.Name, s.Reason)
	}
	return text.String()
}

func archives(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/lower/*.txtar")
	must(t, err)
	return paths
}

// readArchive returns the files of an archive, and the archive without its expected IR.
func readArchive(t testing.TB, path string) (files map[string]string, archive *txtar.Archive, want string) {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	if last := len(archive.Files) - 1; archive.Files[last].Name == "want" {
		want, archive.Files = string(archive.Files[last].Data), archive.Files[:last]
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files, archive, want
}

func TestLowering(t *testing.T) {
	for _, path := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files, archive, want := readArchive(t, path)
			project := load(t, Options{Root: write(t, t.TempDir(), files)})
			checkInvariants(t, project)
			got := describe(project)
			if *update {
				archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got)})
				must(t, os.WriteFile(path, txtar.Format(archive), 0o600))
			} else if got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// calls lists where each call of the project's only file is.
func calls(t *testing.T, code string) string {
	file, err := source.Decode([]byte(code))
	must(t, err)
	var places []string
	for _, f := range loadCode(t, code).Files[0].Functions {
		body := f.Load()
		for _, e := range body.Exprs {
			if e.Op == ir.OpCall {
				line, column := file.Position(int(e.Span.Start))
				places = append(places, fmt.Sprintf("%s@%d:%d", body.Exprs[e.X].Name(), line, column))
			}
		}
	}
	return strings.Join(places, " ")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const code = "#define DROP(p) \\\n\tfree(p)\n#line 99\nvoid f(char *p) {\n\t// NOTE\n\tputs(\"NOTE\");\n\f\tDROP(p); /* NOTE */\n}"
	encoded := func(text string, err error) string {
		must(t, err)
		return text
	}
	for name, variant := range map[string]string{
		"plain":     code,
		"CRLF":      strings.ReplaceAll(code, "\n", "\r\n"),
		"CR":        strings.ReplaceAll(code, "\n", "\r"),
		"BOM":       "\xef\xbb\xbf" + code,
		"UTF-16":    encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(code)),
		"Latin-1":   encoded(charmap.ISO8859_1.NewEncoder().String(strings.ReplaceAll(code, "NOTE", "café"))),
		"Shift-JIS": encoded(japanese.ShiftJIS.NewEncoder().String(strings.ReplaceAll(code, "NOTE", "一覧表"))),
		"digraphs":  strings.NewReplacer("{", "<%", "}", "%>", "#", "%:").Replace(code),
		"names":     strings.ReplaceAll(code, "f(char", "größe(char"),
	} {
		if got := calls(t, variant); got != "puts@6:2 free@7:3" {
			t.Errorf("%s: the calls are %s", name, got)
		}
	}
}

func TestSpans(t *testing.T) {
	const code = "#define FIELD(p) (p)->field\nvoid f(void) { g(FIELD(a.b), (c) + 1); }"
	var got []string
	for _, e := range loadCode(t, code).Files[0].Functions[0].Load().Exprs[1:] {
		got = append(got, code[e.Span.Start:e.Span.End]+strings.Repeat("!", int(e.Flags&ir.FromMacro)))
	}
	if want := "g|a|a.b|FIELD(a.b)!|c|1|(c) + 1|g(FIELD(a.b), (c) + 1)!"; strings.Join(got, "|") != want {
		t.Errorf("got %s, want %s", strings.Join(got, "|"), want)
	}
}

func TestNothingOutsideTheRootIsRead(t *testing.T) {
	outside := write(t, t.TempDir(), map[string]string{"secret.h": "int secret;\n#define M secret"})
	root := write(t, filepath.Join(outside, "project"), map[string]string{
		"a.c":      "#include \"../secret.h\"\n#include \"" + outside + "/secret.h\"\n#include \"link.h\"\nint M;",
		"binary.c": "\x7fELF\x00\x00\x00\x00",
	})
	err := errors.Join(os.Symlink("../secret.h", root+"/link.h"), os.Symlink("loop.c", root+"/loop.c"), os.Symlink("gone", root+"/dangling.c"))
	if err != nil {
		t.Skip(err)
	}
	project := load(t, Options{Root: root, IncludeDirs: []string{".."}})
	if got := describe(project); strings.Contains(got, "secret") || !strings.Contains(got, "var M int") || len(project.Skips) != 4 {
		t.Errorf("got\n%s", got)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	root := write(t, t.TempDir(), map[string]string{"a.c": "int a;"})
	if _, err := Load(ctx, Options{Root: root, Files: []string{"a.c"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMacrosAt(t *testing.T) {
	const header = "#pragma once\n#define DROP(p) free(p)\n#define ZERO 0\n#define RESET(p) (DROP(p), ZERO)\n"
	files := map[string]string{"a.h": header, "a.c": "#include \"a.h\"\nvoid f(char *p) { RESET(p); }"}
	options := Options{Root: write(t, t.TempDir(), files), CacheDir: t.TempDir()}
	for _, run := range []string{"cold", "cached"} {
		project := load(t, options)
		body := project.Files[0].Functions[0].Load()
		var got []string
		for _, macro := range project.MacrosAt(body.Exprs[body.Statements[0]].Span) {
			got = append(got, fmt.Sprint(macro.Name, " ", macro.Span.File, " ", header[macro.Span.Start:macro.Span.End]))
		}
		if want := "RESET a.h RESET, DROP a.h DROP"; strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", run, got)
		}
	}
}
