// Package git asks git which files it tracks and which lines have changed.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// IsRoot reports whether dir is the top of a work tree.
func IsRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Root returns the top of the work tree around dir, or "". It needs no git program.
func Root(dir string) string {
	for !IsRoot(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Tracked lists the files in the index of the repository at root and of its submodules.
func Tracked(ctx context.Context, root string) ([]string, error) {
	listing, err := run(ctx, root, "ls-files", "-z", "--recurse-submodules")
	return splitNames(listing), err
}

func splitNames(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

func run(ctx context.Context, root string, args ...string) (string, error) {
	// A repository's config can name a program as its file system monitor.
	safe := []string{"-c", "core.fsmonitor=false", "--no-optional-locks"}
	command := exec.CommandContext(ctx, "git", append(safe, args...)...)
	command.Dir = root
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if said, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && said != "" {
		return "", fmt.Errorf("git %s: %s", args[0], said)
	}
	return string(output), err
}
