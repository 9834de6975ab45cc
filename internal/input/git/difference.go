package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/teardownlint/teardown/internal/input/source"
)

// The modes of tree entries.
const (
	absentMode    = "000000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Difference leads from the tracked files of a work tree back to a commit. Paths are absolute.
type Difference struct {
	// Changes is the overlay under which the disk reads as the commit.
	Changes map[string]source.Change
	// Origins gives each renamed file's earlier path.
	Origins map[string]string

	readers []*blobReader
}

// Compare returns how a commit differs from the work tree at root, submodules included. The caller closes it.
func Compare(ctx context.Context, root, commit string) (*Difference, error) {
	d := &Difference{Changes: map[string]source.Change{}, Origins: map[string]string{}}
	return d, d.add(ctx, repository{root: root}, commit)
}

// Close returns the first error that reading the commit's files has met.
func (d *Difference) Close() (err error) {
	for _, reader := range d.readers {
		err = errors.Join(err, reader.close())
	}
	return err
}

// entry is a line of git's raw diff.
type entry struct {
	oldMode, newMode, oldID string
	oldPath, newPath        string
}

func (d *Difference) add(ctx context.Context, repo repository, commit string) error {
	listing, err := repo.run(ctx, "diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--find-renames", "--ignore-submodules=untracked", commit, "--")
	if err != nil {
		return err
	}
	entries, err := parseRaw(repo.root, listing)
	if err != nil {
		return err
	}
	reader := &blobReader{ctx: ctx, repo: repo}
	d.readers = append(d.readers, reader)
	for _, e := range entries {
		if e.newMode == submoduleMode {
			if err := d.addSubmodule(ctx, e); err != nil {
				return err
			}
		} else if _, restored := d.Changes[e.newPath]; !restored {
			d.Changes[e.newPath] = source.Change{}
		}
		if e.oldMode == absentMode || e.oldMode == submoduleMode || e.newMode == submoduleMode {
			continue
		}
		d.Changes[e.oldPath] = source.Change{Contents: reader.lazily(e.oldID), Link: e.oldMode == linkMode}
		if e.oldPath != e.newPath {
			d.Origins[e.newPath] = e.oldPath
		}
	}
	return nil
}

func (d *Difference) addSubmodule(ctx context.Context, e entry) error {
	if !IsRoot(e.newPath) {
		return nil // not checked out
	}
	if e.oldMode != submoduleMode {
		e.oldID = ""
	}
	repo := repository{root: e.newPath, nested: true}
	commit, err := repo.ownCommit(ctx, e.oldID)
	if err != nil {
		return err
	}
	return d.add(ctx, repo, commit)
}

func parseRaw(root, listing string) ([]entry, error) {
	var entries []entry
	for rest := splitNames(listing); len(rest) > 0; {
		head := strings.Fields(strings.TrimPrefix(rest[0], ":"))
		paths := 1
		if len(head) == 5 && strings.HasPrefix(head[4], "R") {
			paths = 2
		}
		if len(head) != 5 || len(rest) <= paths {
			return nil, fmt.Errorf("git diff: unexpected line %q", rest[0])
		}
		entries = append(entries, entry{head[0], head[1], head[2], filepath.Join(root, rest[1]), filepath.Join(root, rest[paths])})
		rest = rest[paths+1:]
	}
	return entries, nil
}
