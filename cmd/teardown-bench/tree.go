//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tree is a folder and its source files of one language.
type tree struct {
	root  string
	files []sourceFile
}

type sourceFile struct {
	path  string // relative to the root
	lines int
}

var extensions = map[string][]string{"c": {".c", ".h", ".inl"}, "go": {".go"}}

func readTree(root, lang string) (tree, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return tree{}, err
	}
	t := tree{root: root}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains(extensions[lang], filepath.Ext(path)):
			return nil
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		t.files = append(t.files, sourceFile{path, bytes.Count(text, []byte("\n"))})
		return err
	})
	if err == nil && countLines(t.files) == 0 {
		err = fmt.Errorf("%s holds no %s files", root, strings.Join(extensions[lang], " or "))
	}
	return t, err
}

func countLines(files []sourceFile) int {
	total := 0
	for _, file := range files {
		total += file.lines
	}
	return total
}

// everyNth samples the files that have an extension.
func (t tree) everyNth(extension string, n int) []sourceFile {
	var sample []sourceFile
	seen := 0
	for _, file := range t.files {
		if filepath.Ext(file.path) == extension {
			if seen%n == 0 {
				sample = append(sample, file)
			}
			seen++
		}
	}
	return sample
}

func writeList(path string, files []sourceFile) error {
	var list strings.Builder
	for _, file := range files {
		list.WriteString(file.path + "\n")
	}
	return os.WriteFile(path, []byte(list.String()), 0o644)
}

// copyTo makes a copy that may be edited. It is a git repository, as a hook's tree is.
func (t tree) copyTo(ctx context.Context, root string) (tree, error) {
	err := fs.WalkDir(os.DirFS(t.root), ".", func(path string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(t.root, path), filepath.Join(root, path)
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(to, 0o755)
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(from)
			if err != nil {
				return err
			}
			return os.Symlink(target, to)
		case entry.Name() == ".git" || !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return os.WriteFile(to, data, 0o644)
	})
	if err != nil {
		return tree{}, err
	}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all", "--force"}} {
		command := exec.CommandContext(ctx, "git", args...)
		command.Dir = root
		// GIT_DIR and its kin would send these commands to the user's repository.
		command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
		if output, err := command.CombinedOutput(); err != nil {
			return tree{}, fmt.Errorf("git %s: %w\n%s", args[0], err, output)
		}
	}
	return tree{root, t.files}, nil
}
