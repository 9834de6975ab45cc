//go:build integration && linux

package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var editorFiles = files{
	"go.mod":         "module example.com/p\n\ngo 1.26\n",
	"native/point.c": "#include <string.h>\nstruct point { long x, y, z; };\nvoid clear(struct point *point)\n{\n\t(void)point;\n}\n",
	"read.go": `package p

type Store struct{ open bool }

func Open(name string) (*Store, error) {
	if name == "" {
		return nil, failure{}
	}
	return &Store{true}, nil
}

func (s *Store) Close() { s.open = false }

type failure struct{}

func (failure) Error() string { return "no name" }

func Use(name string) error {
	store, err := Open(name)
	// to do
	if err != nil {
		return err
	}
	println(store.open)
	return nil
}
`,
}

// The set-up is the manual's own.
func TestNeovimShowsAndFixesABugWithoutASave(t *testing.T) {
	t.Parallel()
	setup := regexp.MustCompile("(?s)```lua\n(.*?)```").FindStringSubmatch(checkout(t).read("docs/editors.md"))[1]
	for _, c := range []struct{ file, line, typed, found, fixed string }{
		{"native/point.c", "5", "\tmemset(point, 0, sizeof(point));", "c-sizeof-mismatch on line 5", "sizeof(*point)"},
		{"read.go", "20", "\tdefer store.Close()", "failedinit on line 20", "}\n\tdefer store.Close()"},
	} {
		t.Run(c.file, func(t *testing.T) {
			home := t.TempDir()
			project := newProject(t, editorFiles, files{"setup.lua": setup})
			project.env = []string{"PATH=" + filepath.Dir(teardown(t)) + ":" + os.Getenv("PATH"), "XDG_STATE_HOME=" + home, "XDG_DATA_HOME=" + home}
			script := filepath.Join(checkout(t).dir, "integration/testdata/editor.lua")
			output := project.run("nvim", "--clean", "--headless", "-n", "-l", script, "setup.lua", c.file, c.line, c.typed)
			contains(t, strings.ReplaceAll(output, "\r", ""), "found: "+c.found, c.fixed)
			if project.read(c.file) != editorFiles[c.file] {
				t.Error("the file was saved")
			}
		})
	}
}
