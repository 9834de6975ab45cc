package layout

import "testing"

func TestServes(t *testing.T) {
	for _, c := range []struct {
		provider, user, platform string
		want                     bool
	}{
		{"include/a.h", "src/a.c", "", true},
		{"include/windows/config.h", "src/a.c", "", false},
		{"include/windows/config.h", "src/a.c", "windows", true},
		{"include/windows/config.h", "src/windows/osd.c", "", true},
		{"include/linux/osd.h", "src/windows/osd.c", "", false},
		{"src/unix/osd.c", "src/a.c", "darwin", true},
		{"src/unix/osd.c", "src/a_win32.c", "", false},
		{"openbsd-compat/queue.c", "src/main.c", "", true},
		{"openbsd/queue.c", "src/main.c", "", false},
		{"src/poll_win.c", "src/a.c", "", false},
		{"mpi/win/win.c", "src/a.c", "windows", true},
		{"src/win_create.c", "src/a.c", "", true},
		{"test/mocks/verbs.c", "src/a.c", "", false},
		{"test/mocks/verbs.c", "test/a.c", "", true},
		{"src/a_test.c", "src/a.c", "", false},
		{"src/mock_io.c", "src/a_test.c", "", true},
		{"src/a.c", "test/a.c", "", true},
		{"src/latest.c", "src/a.c", "", true},
	} {
		if got := Serves(c.provider, c.user, c.platform); got != c.want {
			t.Errorf("Serves(%q, %q, %q) = %v", c.provider, c.user, c.platform, got)
		}
	}
}

func TestCloseness(t *testing.T) {
	nearestFirst := []string{"a/b/x.c", "a/b/y.c", "a/b/c/y.c", "a/y.c", "a/bb/y.c", "y.c", "z/b/x.c"}
	for i, file := range nearestFirst[1:] {
		if Closeness("a/b/x.c", nearestFirst[i]) <= Closeness("a/b/x.c", file) {
			t.Errorf("%s is not nearer than %s", nearestFirst[i], file)
		}
	}
}
