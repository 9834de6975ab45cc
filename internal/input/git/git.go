// Package git asks git which files it tracks and how a commit differs from the work tree.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	listing, err := repository{root: root}.run(ctx, "ls-files", "-z", "--recurse-submodules")
	return splitNames(listing), err
}

func splitNames(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

// repository runs git in one work tree.
type repository struct {
	root string
	// nested says that the variables which git sets for a hook are about another repository.
	nested bool
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	// A repository's config can name a program as its file system monitor.
	safe := []string{"-c", "core.fsmonitor=false", "--no-optional-locks"}
	command := exec.CommandContext(ctx, "git", append(safe, args...)...)
	command.Dir = r.root
	if r.nested {
		command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
		})
	}
	return command
}

// line returns the output of a command that prints one line.
func (r repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := r.run(ctx, args...)
	return strings.TrimSuffix(output, "\n"), err
}

func (r repository) run(ctx context.Context, args ...string) (string, error) {
	command := r.command(ctx, args...)
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if said, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && said != "" {
		return "", fmt.Errorf("git %s: %s", args[0], said)
	}
	return string(output), err
}
