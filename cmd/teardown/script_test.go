//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/teardownlint/teardown/internal/support/golden"
)

// TestMain puts this test binary on the PATH as teardown.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"teardown": main})
}

func TestScripts(t *testing.T) {
	goEnv, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	environment := map[string]string{
		"GOFLAGS": os.Getenv("GOFLAGS") + " -buildvcs=false", "GOPROXY": "off", "GOTOOLCHAIN": "local", "GORACE": "atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
		"TEARDOWN_CACHE": t.TempDir(), // shared, so that the standard library is summarized once
	}
	if err := json.Unmarshal(goEnv, &environment); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script", UpdateScripts: golden.Updating(), RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range environment {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "replace": replace, "mkfifo": mkfifo, "bug": writeBug,
		},
	})
}

// status N COMMAND... runs a command and requires that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func unescape(ts *testscript.TestScript, text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return plain
}

// replace FILE OLD NEW replaces every occurrence. Both may have Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), unescape(ts, args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(ts, args[2]))), 0o644))
}

func mkfifo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(syscall.Mkfifo(ts.MkAbs(args[0]), 0o644))
}

const doubleFree = `#include <stdlib.h>
static void twice(void)
{
	char *p = malloc(8);
	free(p);
	free(p);
}
`

// bug FILE... writes C files with a double free on lines 5 and 6. The names may have Go's escapes.
func writeBug(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		path := ts.MkAbs(unescape(ts, name))
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
		ts.Check(os.WriteFile(path, []byte(doubleFree), 0o644))
	}
}
