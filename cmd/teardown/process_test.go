//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t fataler, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func teardownIn(dir, cacheDir string, args ...string) *exec.Cmd {
	command := exec.Command("teardown", args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "PWD="+dir, "TEARDOWN_CACHE="+cacheDir, "PRE_COMMIT=", "GORACE=atexit_sleep_ms=0")
	return command
}

// outcome is all that a user sees of a run.
type outcome struct {
	stdout, stderr string
	status         int
}

func (o outcome) String() string {
	return fmt.Sprintf("%s%sexit status %d", o.stdout, o.stderr, o.status)
}

func runIn(t fataler, dir, cacheDir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := teardownIn(dir, cacheDir, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func TestClosedPipeIsNotSuccess(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	command := teardownIn(t.TempDir(), "off", "rules")
	command.Stdout = writer
	err = command.Run()
	must(t, writer.Close())
	if command.ProcessState.ExitCode() != exitTrouble {
		t.Errorf("got %v", err)
	}
}

// A go command that never answers holds the run at a known point.
func TestInterruptLeavesTheOldReport(t *testing.T) {
	dir, tools := t.TempDir(), t.TempDir()
	writeFile(t, filepath.Join(dir, "go.mod"), "module example.com/p\n")
	writeFile(t, filepath.Join(dir, "p.go"), "package p\n")
	writeFile(t, filepath.Join(dir, "report.json"), "old")
	started := filepath.Join(tools, "started")
	must(t, os.WriteFile(filepath.Join(tools, "go"), []byte("#!/bin/sh\n: > '"+started+"'\nexec sleep 60\n"), 0o755))

	var stderr bytes.Buffer
	command := teardownIn(dir, "off", "--format", "json", "--output", "report.json")
	command.Env, command.Stderr = append(command.Env, "PATH="+tools+":"+os.Getenv("PATH")), &stderr
	must(t, command.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(started); err == nil {
			break
		}
	}
	must(t, command.Process.Signal(os.Interrupt))
	if err := command.Wait(); command.ProcessState.ExitCode() != exitTrouble || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("got %v: %s", err, &stderr)
	}
	report, err := os.ReadFile(filepath.Join(dir, "report.json"))
	must(t, err)
	if entries, _ := os.ReadDir(dir); string(report) != "old" || len(entries) != 3 {
		t.Errorf("the report is %q, among %v", report, entries)
	}
}
