package project

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/source"
)

// ignorer applies a project's .gitignore files. It leaves out the user's global
// patterns, so that every machine reads the same files.
type ignorer struct {
	root    string
	matcher *gitignore.Matcher
	loaded  map[string]bool // folders
	// tracked holds the files in git's index and their folders, which no pattern hides.
	tracked func() (map[string]bool, error)
}

func newIgnorer(root string) *ignorer {
	return &ignorer{
		root: root, matcher: gitignore.New(""), loaded: map[string]bool{},
		tracked: sync.OnceValues(func() (map[string]bool, error) { return trackedPaths(root) }),
	}
}

func trackedPaths(root string) (map[string]bool, error) {
	if !git.IsRoot(root) {
		return nil, nil
	}
	files, err := git.Tracked(context.Background(), root) // without git, the patterns alone decide
	tracked := make(map[string]bool, len(files))
	for _, file := range files {
		for ; file != "." && !tracked[file]; file = path.Dir(file) {
			tracked[file] = true
		}
	}
	return tracked, err
}

// ignores takes a slash-separated path below the root.
func (i *ignorer) ignores(relative string, isDir bool) bool {
	if tracked, err := i.tracked(); tracked[relative] || tracked == nil && err == nil && isLikelyShipped(relative, isDir) {
		return false
	}
	i.load(path.Dir(relative))
	return i.matcher.MatchPath(relative, isDir)
}

// isLikelyShipped stands in for git's index in a tarball or an export. There a pattern that is meant for a program,
// or for one generated config.h, would also hide include/PROGRAM, or the config.h that people wrote.
func isLikelyShipped(relative string, isDir bool) bool {
	folders := strings.Split(path.Dir(relative), "/")
	return slices.Contains(folders, "include") && (isDir || path.Ext(relative) == ".h")
}

// explain names the pattern that hides a path.
func (i *ignorer) explain(relative string, isDir bool) string {
	if isDir {
		relative += "/"
	}
	return fmt.Sprintf("the .gitignore pattern `%s`", i.matcher.MatchDetail(relative).Pattern)
}

// load reads outer files first, since later patterns win.
func (i *ignorer) load(dir string) {
	if i.loaded[dir] {
		return
	}
	i.loaded[dir] = true
	scope := ""
	if dir != "." {
		scope = dir
		i.load(path.Dir(dir))
	}
	name := filepath.Join(i.root, dir, ".gitignore")
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
		if file, err := source.Read(name); err == nil {
			i.matcher.AddPatterns(file.Text, scope)
		}
	}
}
