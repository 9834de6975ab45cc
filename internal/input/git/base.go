package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

const fetchMore = "this clone is shallow, so fetch more history (fetch-depth: 0 for actions/checkout)"

// Base returns the commit from which the work tree at root has grown apart from revision. For a
// submodule that is checked from a superproject's folder, the revision is the superproject's.
func Base(ctx context.Context, root, workingDir, revision string) (string, error) {
	if !IsRoot(root) {
		return "", fmt.Errorf("%s is not in a git repository", root)
	}
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", fmt.Errorf("%q is not a revision", revision)
	}
	repo := repository{root: root}
	if outer := Root(workingDir); outer != "" && strings.HasPrefix(root, outer+string(filepath.Separator)) {
		repo.nested = true
		if super, _ := repo.line(ctx, "rev-parse", "--show-superproject-working-tree"); super != "" {
			return repo.recordedIn(ctx, filepath.FromSlash(super), workingDir, revision)
		}
	}
	return repo.mergeBase(ctx, revision)
}

// Head returns the commit that is checked out at root, or "" if there is none.
func Head(ctx context.Context, root string) string {
	if !IsRoot(root) {
		return ""
	}
	commit, _ := repository{root: root}.line(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	return commit
}

func (r repository) mergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := r.line(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if isPlainNo(err) {
		return "", fmt.Errorf("git has no revision %q%s", revision, r.shallowHint(ctx))
	} else if err != nil {
		return "", err
	}
	base, err := r.line(ctx, "merge-base", commit, "HEAD")
	if isPlainNo(err) {
		return "", fmt.Errorf("%q and HEAD have no merge base, so nothing tells which findings are new%s", revision, r.shallowHint(ctx))
	}
	return base, err
}

// isPlainNo is true when git has failed without a complaint.
func isPlainNo(err error) bool {
	_, silent := errors.AsType[*exec.ExitError](err)
	return silent
}

func (r repository) shallowHint(ctx context.Context) string {
	if shallow, _ := r.line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "; " + fetchMore
	}
	return ""
}

// recordedIn returns the commit of this submodule that its superproject's merge base has.
func (r repository) recordedIn(ctx context.Context, super, workingDir, revision string) (string, error) {
	base, err := Base(ctx, super, workingDir, revision)
	if err != nil {
		return "", err
	}
	path, err := filepath.Rel(super, r.root)
	if err != nil {
		return "", err
	}
	commit, _ := repository{root: super, nested: true}.line(ctx, "rev-parse", "--verify", "--quiet", base+":"+filepath.ToSlash(path))
	return r.ownCommit(ctx, commit)
}

// ownCommit checks that a submodule has the commit that its superproject names. Where that names none, all of it is new.
func (r repository) ownCommit(ctx context.Context, commit string) (string, error) {
	if commit == "" {
		return r.line(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if _, err := r.run(ctx, "cat-file", "-e", commit+"^{commit}"); err != nil {
		return "", fmt.Errorf("the submodule %s lacks the commit %.12s that the merge base has of it; fetch it there%s", r.root, commit, r.shallowHint(ctx))
	}
	return commit, nil
}
