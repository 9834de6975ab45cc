package git

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Base returns the commit from which the work tree at root has grown apart from
// revision: their merge base, or the revision itself where history does not show one.
func Base(ctx context.Context, root, revision string) (string, error) {
	if !IsRoot(root) {
		return "", fmt.Errorf("%s is not in a git repository", root)
	}
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", fmt.Errorf("%q is not a revision", revision)
	}
	commit, err := run(ctx, root, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		hint := ""
		if shallow, _ := run(ctx, root, "rev-parse", "--is-shallow-repository"); shallow == "true\n" {
			hint = "; this clone is shallow, so fetch more history (fetch-depth: 0 for actions/checkout)"
		}
		return "", fmt.Errorf("git has no revision %q%s", revision, hint)
	} else if err != nil {
		return "", err
	}
	commit = strings.TrimSpace(commit)
	if base, err := run(ctx, root, "merge-base", commit, "HEAD"); err == nil {
		commit = strings.TrimSpace(base)
	}
	return commit, nil
}

// Hunk is a range of lines of the work tree that were added or changed.
// Where lines were only deleted, Count is 0 and First is the line before them.
type Hunk struct{ First, Count int }

// Changes holds the hunks of each slash-separated path.
type Changes map[string][]Hunk

// Diff compares the work tree with a commit that Base returned. It covers at
// least the given files; untracked ones count as changed throughout.
func Diff(ctx context.Context, root, commit string, files []string) (Changes, error) {
	// Asking for all files of the same kinds lets git pair up renames, yet keeps binaries out.
	var pathspecs []string
	for _, file := range files {
		if extension := path.Ext(file); extension != "" && !strings.ContainsAny(extension, `*?[\`) {
			pathspecs = append(pathspecs, "*"+extension)
		} else {
			pathspecs = append(pathspecs, ":(literal)"+file)
		}
	}
	slices.Sort(pathspecs)
	pathspecs = slices.Compact(pathspecs)
	patch, err := run(ctx, root, append([]string{
		"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--find-renames", "--ignore-cr-at-eol",
		"--unified=0", "--inter-hunk-context=0", "--submodule=diff", "--src-prefix=a/", "--dst-prefix=b/", commit, "--",
	}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	untracked, err := run(ctx, root, append([]string{"ls-files", "-z", "--others", "--"}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	changes := parsePatch(patch)
	for _, file := range splitNames(untracked) {
		changes[file] = []Hunk{{First: 1, Count: math.MaxInt32}}
	}
	return changes, nil
}

func parsePatch(patch string) Changes {
	changes := Changes{}
	file, inHeader := "", false
	for line := range strings.SplitSeq(patch, "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHeader = true
		case inHeader && strings.HasPrefix(line, "+++ "):
			file = strings.TrimSuffix(line[len("+++ "):], "\t")
			if unquoted, err := strconv.Unquote(file); err == nil {
				file = unquoted
			}
			file = strings.TrimPrefix(file, "b/")
		case strings.HasPrefix(line, "@@ -"):
			inHeader = false
			_, added, _ := strings.Cut(line, " +")
			hunk := Hunk{Count: 1}
			if n, _ := fmt.Sscanf(added, "%d,%d", &hunk.First, &hunk.Count); n > 0 {
				changes[file] = append(changes[file], hunk)
			}
		}
	}
	return changes
}

// Touch reports whether a line from first to last was changed. A deletion
// right after a line counts: that is how the clearing of a released pointer gets lost.
func (c Changes) Touch(file string, first, last int) bool {
	for _, hunk := range c[file] {
		if hunk.First <= last && first-hunk.First < max(hunk.Count, 1) {
			return true
		}
	}
	return false
}
