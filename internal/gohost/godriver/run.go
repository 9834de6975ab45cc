package godriver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/goengine"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// runner finds the result of each unit, in the cache or by analysis.
type runner struct {
	store    *cache.Store
	settings goengine.Settings
	cBodies  map[string][]model.CBody
	read     func(name string) ([]byte, error)
	progress finding.Progress
	large    sync.Mutex
	salt     []byte
	results  sync.Map // by key, for what several modules import
}

// all runs every unit once its imports are done.
func (r *runner) all(ctx context.Context, units []*unit, jobs int) error {
	r.salt, _ = json.Marshal([]any{"go", cache.BinaryID(), r.settings}) // plain data cannot fail
	slots := make(chan struct{}, jobs)
	var finished atomic.Int64
	var group sync.WaitGroup
	for _, u := range units {
		group.Go(func() {
			defer close(u.done)
			for _, imported := range u.imports {
				<-imported.done
			}
			if u.tested != nil {
				<-u.tested.done
			}
			slots <- struct{}{}
			defer func() { <-slots }()
			if ctx.Err() != nil {
				return
			}
			r.one(u)
			if r.progress != nil {
				r.progress("analyze Go packages", int(finished.Add(1)), len(units))
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

func (r *runner) one(u *unit) {
	below := sha256.New()
	for _, source := range slices.Sorted(maps.Keys(u.imports)) {
		fmt.Fprintf(below, "%q %x\n", source, u.imports[source].digest)
	}
	if u.tested != nil {
		fmt.Fprintf(below, "tested %x %x\n", u.tested.digest, sha256.Sum256(u.tested.result.facts))
	}
	u.result = r.find(u, below.Sum(nil))

	// An edit that changes neither the types nor the facts of u leaves its importers cached.
	fmt.Fprintf(below, "%q %q %d\n", u.path, u.result.Problem, len(u.result.export))
	below.Write(u.result.export)
	if !u.fromTable {
		below.Write(u.result.facts)
	}
	below.Sum(u.digest[:0])
}

func (r *runner) find(u *unit, below []byte) result {
	files := &fileSet{unit: u, readFile: r.read}
	key, err := r.key(u, files, below)
	if err != nil {
		return result{Problem: err.Error()}
	}
	if known, ok := r.results.Load(key); ok {
		return known.(result)
	}
	data, _ := r.store.Get(key)
	found, ok := decodeResult(data)
	if !ok {
		if err := files.read(); err != nil {
			return result{Problem: err.Error()}
		}
		found = r.check(u, files)
		if r.store != nil {
			r.store.Put(key, found.encode())
		}
	}
	r.results.Store(key, found)
	return found
}

// largeSource is the size from which packages are analyzed one at a time. Syntax and types take about a hundred times as much.
const largeSource = 1 << 20

func (r *runner) check(u *unit, files *fileSet) result {
	size := 0
	for _, text := range files.text {
		size += len(text)
	}
	if size >= largeSource && u.needsBodies() {
		r.large.Lock()
		defer r.large.Unlock()
	}
	settings := r.settings
	settings.CBodies = r.cBodies[u.dir]
	return check(u, files, settings)
}

// key hashes everything that the result of u depends on.
func (r *runner) key(u *unit, files *fileSet, below []byte) (cache.Key, error) {
	hash := sha256.New()
	hash.Write(r.salt)
	hash.Write(below)
	fmt.Fprintln(hash, u.name(), u.dir, u.goVersion, u.arch, u.problem, u.target, u.imported, u.fromTable, u.cgo)
	bodies, _ := json.Marshal(r.cBodies[u.dir]) // plain data cannot fail
	hash.Write(bodies)
	if u.installed && !u.target && u.generated == nil {
		// These files are not meant to change, and there are thousands.
		for _, name := range u.files {
			info, err := os.Stat(name)
			if err != nil {
				return cache.Key{}, err
			}
			fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
		return cache.Key(hash.Sum(nil)), nil
	}
	if err := files.read(); err != nil {
		return cache.Key{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(files.text)) {
		fmt.Fprintln(hash, name, len(files.text[name]))
		hash.Write(files.text[name])
	}
	return cache.Key(hash.Sum(nil)), nil
}

// fileSet reads the files of a unit once, so that what is analyzed is what was hashed.
type fileSet struct {
	unit     *unit
	readFile func(name string) ([]byte, error)
	text     map[string][]byte
}

func (f *fileSet) read() error {
	if f.text != nil {
		return nil
	}
	names := slices.Concat(f.unit.files, f.unit.sources)
	if f.unit.base != nil {
		names = append(names, f.unit.base.files...)
	}
	f.text = map[string][]byte{}
	for _, name := range names {
		if _, ok := f.text[name]; ok {
			continue
		}
		text, isGenerated := cmp.Or(f.unit.base, f.unit).generated[name]
		if !isGenerated {
			var err error
			if text, err = f.readFile(name); err != nil {
				return err
			}
		}
		f.text[name] = text
	}
	return nil
}
