//go:build unix

package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestOverlayShadowsTheDisk(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(root, name) }
	for _, name := range []string{"kept.c", "edited.c", "removed.c", "folder"} {
		if err := os.WriteFile(in(name), []byte("disk"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("edited.c", in("link.c")); err != nil {
		t.Fatal(err)
	}
	link := func(target string) Change { return Change{Contents: Text([]byte(target)).Contents, Link: true} }
	overlay := Overlay(map[string]Change{
		in("edited.c"): Text([]byte("edited")), in("removed.c"): {}, in("folder/new.c"): Text([]byte("new")),
		in("folder/up.c"): link("../kept.c"), in("loop.c"): link("loop.c"),
	})
	for name, want := range map[string]string{"kept.c": "disk", "edited.c": "edited", "link.c": "edited", "folder/new.c": "new", "folder/up.c": "disk"} {
		if file, err := overlay.Read(in(name)); err != nil || string(file.Text) != want {
			t.Errorf("%s: got %v, %v; want %q", name, file, err, want)
		}
		if got := overlay.OnDisk(in(name)); got != (name == "kept.c") {
			t.Errorf("%s: OnDisk is %v", name, got)
		}
	}
	for name, want := range map[string]error{"removed.c": fs.ErrNotExist, "loop.c": errLinkLoop} {
		if _, err := overlay.Read(in(name)); !errors.Is(err, want) || overlay.IsRegular(in(name)) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
