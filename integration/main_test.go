//go:build integration && linux

// Package integration tests teardown with the real programs that it plugs into.
// .ci/run installs them; a missing one is a failure.
package integration

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
)

const (
	modulePath = "github.com/teardownlint/teardown"
	version    = "v0.1.0"
)

// scratch holds what the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "teardown-integration-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// When a git hook runs the tests, its variables would point git at the real repository.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		// With -trimpath, the builds in different folders share the build cache.
		"GOFLAGS":        "-trimpath -modcacherw -buildvcs=false",
		"TEARDOWN_CACHE": filepath.Join(scratch, "cache"),
		"NO_COLOR":       "1",
		// A mistyped URL fails instead of going online.
		"GIT_ALLOW_PROTOCOL": "file",
		"GIT_CONFIG_GLOBAL":  os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	status := 1
	if err == nil {
		status = m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(scratch)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

// shell runs programs in one folder.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func in(t *testing.T, dir string, env ...string) shell { return shell{t, dir, env} }

// try returns the output, both streams, and the exit status.
func (s shell) try(program string, args ...string) (string, int) {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir = s.dir
	command.Env = append(command.Environ(), s.env...)
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		s.t.Fatalf("%v (.ci/run installs the programs that these tests need)", err)
	}
	return string(output), command.ProcessState.ExitCode()
}

func (s shell) expect(status int, program string, args ...string) string {
	s.t.Helper()
	output, got := s.try(program, args...)
	if got != status {
		s.t.Fatalf("%s %s: exit status %d, want %d\n%s", program, strings.Join(args, " "), got, status, output)
	}
	return output
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	return s.expect(0, program, args...)
}

type files map[string]string

func (s shell) write(all ...files) {
	s.t.Helper()
	for _, some := range all {
		for name, text := range some {
			path := filepath.Join(s.dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
				s.t.Fatal(err)
			}
		}
	}
}

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func (s shell) commit() {
	s.t.Helper()
	s.run("git", "add", "--all")
	s.run("git", "commit", "--quiet", "--allow-empty", "--message", "Change")
}

// newProject returns a git repository with one commit.
func newProject(t *testing.T, content ...files) shell {
	t.Helper()
	project := in(t, t.TempDir())
	project.run("git", "init", "--quiet", "--initial-branch", "main")
	project.write(content...)
	project.commit()
	return project
}

func checkout(t *testing.T) shell {
	t.Helper()
	dir, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return in(t, dir)
}

// shared makes a path in scratch for the first test that asks for it.
func shared(name string, create func(t *testing.T, path string)) func(*testing.T) string {
	var once sync.Once
	created := false
	return func(t *testing.T) string {
		t.Helper()
		path := filepath.Join(scratch, name)
		once.Do(func() {
			create(t, path)
			created = true
		})
		if !created {
			t.Fatalf("an earlier test could not make %s", name)
		}
		return path
	}
}

// published is a git repository of the working tree, uncommitted changes included, with a release tag.
var published = shared("published", func(t *testing.T, path string) {
	source, repository := checkout(t), in(t, path)
	list := source.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(list, "\x00"), "\x00") {
		if _, err := os.Stat(filepath.Join(source.dir, name)); !errors.Is(err, fs.ErrNotExist) {
			repository.write(files{name: source.read(name)})
		}
	}
	repository.run("git", "init", "--quiet", "--initial-branch", "main")
	repository.commit()
	repository.run("git", "tag", version)
})

var teardown = shared("bin/teardown", func(t *testing.T, path string) {
	checkout(t).run("go", "build", "-o", path, "./cmd/teardown")
})

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("unexpected %q in:\n%s", word, text)
		}
	}
}

// replace fails when there is nothing to replace, so that a control cannot quietly become the original.
func replace(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in:\n%s", old, text)
	}
	return strings.ReplaceAll(text, old, replacement)
}

func decodeYAML[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := yaml.NewDecoder(bytes.NewBufferString(text)).Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}
