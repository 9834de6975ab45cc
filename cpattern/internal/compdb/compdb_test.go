package compdb

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/index"
)

var tree = map[string]string{
	"src/main.c": "", "src/util.c": "", "main.c": "", "a/x.h": "", "b/x.h": "", "c/x.h": "", "two words/x.h": "", "prefix.h": "",
	"build/config.h": "", "build/made.c": "",
	"build/outer.rsp": "-DA\r\n@inner.rsp '-DB=two words'\n", "build/inner.rsp": `-I"../two words"`, "build/loop.rsp": "@loop.rsp",
}

// read returns what a database in build/ says of src/main.c, and its problems. ROOT stands for the project's root.
func read(t *testing.T, database string) (command, problems string) {
	t.Helper()
	outside := t.TempDir()
	root := filepath.Join(outside, "project")
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var listed []string
	for name, text := range tree {
		if write(name, text); !strings.HasPrefix(name, "build/") {
			listed = append(listed, name)
		}
	}
	write("../outside.rsp", "-DOUTSIDE")
	write("build/"+Name, strings.ReplaceAll(database, "ROOT", root))
	got, err := Read(index.New(nil, root, listed), "build/"+Name)
	if err != nil {
		t.Fatal(err)
	}
	c := got.Commands["src/main.c"]
	for i, list := range [][]string{c.Defines, c.QuoteDirs, c.Dirs, c.LateDirs, c.Forced} {
		if len(list) > 0 {
			command += fmt.Sprintf("%c%q", "DQILF"[i], list)
		}
	}
	return command, strings.ReplaceAll(strings.Join(got.Problems, "\n"), outside, "")
}

func TestFlags(t *testing.T) {
	for _, c := range []struct{ flags, want, problem string }{
		{"-DA -UA -D B=1 --define-macro=C -U D", `D["A" "-A" "B=1" "C" "-D"]`, ""},
		{`-DA=\"a\" "-DB=\"b c\n\"" -D'C=x y'`, `D["A=\"a\"" "B=\"b c\\n\"" "C=x y"]`, ""},
		{"-Wp,-UA,-I../a -DA -Xpreprocessor -D -Xpreprocessor B", `D["A" "-A" "B"]I["a"]`, ""},
		{"-idirafter ../c -isystem ../b -I../a -iquote .", `Q["build"]I["a" "b"]L["c"]`, ""},
		{"-I../a -I ../b -isystem../a", `I["b" "a"]`, ""},
		{"-iprefix ../ -iwithprefix a -iwithprefixbefore b --include-directory=../c", `I["b" "c" "a"]`, ""},
		{"-include ../prefix.h -imacros config.h -I../b --include=x.h", `I["b"]F["build/config.h" "prefix.h" "b/x.h"]`, ""},
		{"-Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang ROOT/prefix.h", `F["prefix.h"]`, ""},
		{"-MT -DA -o -DB -I/usr/include/glib-2.0", "", ""},
		{"@outer.rsp -DC", `D["A" "B=two words" "C"]I["two words"]`, ""},
		{"@loop.rsp -DA", `D["A"]`, "nested too deeply are not used: @build/loop.rsp"},
		{"@gone.rsp @../../outside.rsp", "", "are not used: @/outside.rsp, @build/gone.rsp"},
		{"-include gone.h", "", "are not used: gone.h"},
		{"-I../gone -I../..", "", "include folders that the project does not have are not used: , gone"},
		{"-I- -D", "", "are not used: -D, -I-"},
	} {
		command, _ := json.Marshal("cc -c ../src/main.c " + c.flags)
		got, problems := read(t, `[{"directory": ".", "file": "../src/main.c", "command": `+string(command)+`}]`)
		if got != c.want || !strings.HasSuffix(problems, c.problem) || c.problem == "" && problems != "" {
			t.Errorf("%s: got %s with %q, want %s with %q", c.flags, got, problems, c.want, c.problem)
		}
	}
}

func TestPathsOfOtherMachines(t *testing.T) {
	for _, entry := range []string{
		`"directory": "ROOT/build", "file": "ROOT/src/main.c", "arguments": ["cc", "-IROOT/a", "-I."]`,
		`"directory": "/home/builder/app/build", "file": "../src/main.c", "command": "cc -I/home/builder/app/a -I."`,
		`"directory": "/build", "file": "/src/src/main.c", "command": "cc -I/src/a -I/build"`,
		`"directory": "/build", "file": "/src/main.c", "command": "cc -I/a -I."`,
		`"directory": "C:\\My app\\build", "file": "C:\\My app\\src\\main.c", "command": "gcc -I\"c:\\my app\\a\" -I..\\build"`,
		`"directory": "D:/app/build", "file": "D:/app/src/main.c", "command": "C:\\VC\\cl.exe /nologo /I D:\\app\\a -external:I."`,
	} {
		if got, problems := read(t, "[{"+entry+"}]"); got != `I["a" "build"]` || problems != "" {
			t.Errorf("%s: got %s with %q", entry, got, problems)
		}
	}
}

func TestUnusableEntriesAreNamedBriefly(t *testing.T) {
	database := `[{"file": 3}, {"file": "a.c"}, {"directory": "ROOT", "file": "src/util.c", "command": "cc"},
		{"directory": "ROOT/build", "file": "made.c", "command": "cc"}, {"directory": "/other", "file": "src/main.c", "command": "cc -DOTHER"}`
	for i := range 100 {
		database += fmt.Sprintf(`, {"directory": "ROOT", "file": "gone%02d.c", "command": "cc"}`, i)
	}
	want := "entries for files that the project does not have are not used: /other/src/main.c, gone00.c, gone01.c, gone02.c, gone03.c and 96 more\n" +
		"entries without a valid `file` and `command` or `arguments` are not used: number 1, number 2 a.c"
	if got, problems := read(t, database+"]"); got != "" || problems != want {
		t.Errorf("got %s with\n%s", got, problems)
	}
}
