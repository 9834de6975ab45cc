// Package trees exports commits of git clones as plain folders.
package trees

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoClone means that the folder of clones lacks a repository.
var ErrNoClone = errors.New("no clone")

// Clone is the path of a git repository, bare or not.
type Clone string

// FindClone looks in dir for OWNER+NAME or OWNER+NAME/repo, in any case.
func FindClone(dir, repo string) (Clone, error) {
	if dir == "" {
		return "", errors.New("name the folder of clones with --repos or $REPOS")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), strings.ReplaceAll(repo, "/", "+")) {
			path := filepath.Join(dir, entry.Name())
			if _, err := os.Stat(filepath.Join(path, ".git")); err == nil {
				return Clone(path), nil
			}
			if info, err := os.Stat(filepath.Join(path, "repo")); err == nil && info.IsDir() {
				path = filepath.Join(path, "repo")
			}
			return Clone(path), nil
		}
	}
	return "", fmt.Errorf("%w of %s in %s", ErrNoClone, repo, dir)
}

// Resolve returns the full name of the commit that revision means.
func (c Clone) Resolve(ctx context.Context, revision string) (string, error) {
	out, err := Git(ctx, string(c), "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%s has no commit %s: %w", c, revision, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// ReadFile returns a file's text at a commit, or nothing if the commit has no such file.
func (c Clone) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	files, err := c.list(ctx, commit, []string{path})
	if file, ok := files[path]; ok {
		return Git(ctx, string(c), "cat-file", "blob", file.object)
	}
	return nil, err
}

type blob struct {
	object string
	isLink bool
}

// list returns the files of a commit that are under paths.
func (c Clone) list(ctx context.Context, commit string, paths []string) (map[string]blob, error) {
	out, err := Git(ctx, string(c), append([]string{"ls-tree", "-rz", commit, "--"}, paths...)...)
	files := map[string]blob{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			files[name] = blob{fields[2], fields[0] == "120000"}
		}
	}
	return files, err
}

// Git runs git in dir and returns its output.
func Git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := gitCommand(ctx, dir, args...)
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}

func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env = dir, Environ()
	return command
}

// Environ is the environment without GIT_DIR and its kin, which would send git to the user's repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
}

// CommitAll makes dir a repository whose only commit holds all its files.
func CommitAll(ctx context.Context, dir string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"config", "core.autocrlf", "false"},
		{"config", "core.looseCompression", "0"},
		{"config", "maintenance.auto", "false"},
		{"add", "--all", "--force"},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgSign=false", "commit", "--quiet", "--no-verify", "--allow-empty", "--message=base"},
	} {
		if _, err := Git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// IsFullCommit reports whether revision is the whole name of a commit, which can never come to mean another.
func IsFullCommit(revision string) bool {
	return (len(revision) == 40 || len(revision) == 64) && strings.Trim(revision, "0123456789abcdef") == ""
}
