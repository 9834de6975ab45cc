package trees

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/teardownlint/teardown/internal/input/git"
)

// Farm is a folder of exported trees, and the clones that they come from.
// Each tree keeps its path, since teardown's cache and Go's build cache are keyed by it.
type Farm struct {
	Dir, Clones string
}

// NewFarm creates the folder if need be.
func NewFarm(dir, clones string) (Farm, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Farm{}, err
	}
	if root := git.Root(dir); root != "" {
		return Farm{}, fmt.Errorf("%s is inside the repository %s, which teardown would take for the project; choose another --trees", dir, root)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Farm{}, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return Farm{dir, clones}, err
}

// Tree is one exported folder, which is the caller's until Unlock.
type Tree struct {
	Dir    string
	Unlock func()
	farm   Farm
	// mark is the file that says what Dir holds: a commit and its paths. It is empty while Dir changes.
	mark string
}

// Lock waits until no other process uses the named tree.
func (f Farm) Lock(group, name string) (*Tree, error) {
	t := &Tree{Dir: filepath.Join(f.Dir, group, name), farm: f, mark: filepath.Join(f.Dir, ".exported", group, name)}
	err := os.MkdirAll(filepath.Dir(t.mark), 0o755)
	if err == nil {
		t.Unlock, err = lockedfile.MutexAt(t.mark + ".lock").Lock()
	}
	return t, err
}

// IsName reports whether name can be the folder of a tree.
func IsName(name string) bool {
	return filepath.IsLocal(name) && !strings.HasPrefix(name, ".") && !strings.ContainsAny(name, `/\:`)
}

// Export makes the tree hold the commit's files under paths, or all of them if there are no paths.
// It writes only those that differ from the commit held before.
func (t *Tree) Export(ctx context.Context, repo, commit string, paths []string) error {
	mark, markErr := os.ReadFile(t.mark)
	held := strings.Split(strings.TrimSuffix(string(mark), "\n"), "\n")
	_, dirErr := os.Stat(t.Dir)
	if dirErr == nil && markErr != nil {
		return fmt.Errorf("%s was not exported by this command; move it away, or choose another --trees", t.Dir)
	}
	intact := dirErr == nil && held[0] != "" && slices.Equal(held[1:], paths)
	if intact && held[0] == commit {
		return nil
	}
	clone, err := FindClone(t.farm.Clones, repo)
	if err != nil {
		return err
	}
	wanted, err := clone.list(ctx, commit, paths)
	if err != nil {
		return err
	}
	var present map[string]blob
	if intact {
		// A commit of another repository cannot be listed; then all is written anew.
		present, _ = clone.list(ctx, held[0], paths)
	}
	if err := os.WriteFile(t.mark, nil, 0o644); err != nil {
		return err
	}
	if err := t.update(ctx, clone, present, wanted); err != nil {
		return fmt.Errorf("exporting %s: %w", repo, err)
	}
	return os.WriteFile(t.mark, []byte(strings.Join(append([]string{commit}, paths...), "\n")+"\n"), 0o644)
}

func (t *Tree) update(ctx context.Context, clone Clone, present, wanted map[string]blob) error {
	if len(present) == 0 {
		if err := os.RemoveAll(t.Dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(t.Dir, 0o755); err != nil {
		return err
	}
	// Through a Root, no link or name in the commit can lead outside the tree.
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, file := range present {
		if wanted[name] == file {
			delete(wanted, name)
			continue
		}
		if err := root.RemoveAll(name); err != nil {
			return err
		}
		for dir := filepath.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	return clone.write(ctx, root, wanted)
}

// write passes over the blobs that the clone lacks, as one made with a size limit does.
func (c Clone) write(ctx context.Context, root *os.Root, files map[string]blob) error {
	names := slices.Sorted(maps.Keys(files))
	var objects strings.Builder
	for _, name := range names {
		objects.WriteString(files[name].object + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	command := gitCommand(ctx, string(c), "cat-file", "--batch", "--buffer")
	command.Stdin = strings.NewReader(objects.String())
	pipe, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	batch := bufio.NewReader(pipe)
	for _, name := range names {
		if err := writeNext(batch, root, name, files[name].isLink); err != nil {
			cancel()
			return errors.Join(fmt.Errorf("%s: %w", name, err), command.Wait())
		}
	}
	return command.Wait()
}

func writeNext(batch *bufio.Reader, root *os.Root, name string, isLink bool) error {
	header, err := batch.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return err
	}
	data := make([]byte, size+1) // a newline follows each blob
	if _, err := io.ReadFull(batch, data); err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if isLink {
		return root.Symlink(string(data[:size]), name)
	}
	return root.WriteFile(name, data[:size], 0o644)
}
