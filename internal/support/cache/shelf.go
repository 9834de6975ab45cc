package cache

import (
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// volumeSize bounds what a shelf holds in memory, and what a run that is killed loses.
var volumeSize int64 = 32 << 20

// mostSmallVolumes is how many edits pile up before their volumes are merged.
const mostSmallVolumes = 8

// Shelf holds the records of one project out of memory, and keeps them for later runs if its store does.
// They go into volumes, which an entry of the store lists. A shelf that lacks any of those is empty.
type Shelf struct {
	store   *Store
	catalog Key
	sink    *Store // the store, until a write to it fails

	mutex   sync.Mutex
	volumes []*volume // that later runs are to have, the oldest first
	filling *volume
	used    []*volume
	shared  int // how many of those other runs may use too
}

// LoadShelf returns a shelf, and what decode makes of each record on it, the oldest first. The store may be nil.
// Records are decoded in parallel. Runs may share the values, so each must leave them as they are.
func LoadShelf[T any](store *Store, catalog Key, decode func(head []byte, r *Record) T) (*Shelf, []T) {
	s := &Shelf{store: store, sink: store, catalog: catalog, filling: newVolume()}
	keys, found := store.Get(catalog)
	if !found {
		return s, nil
	}
	known := recall(store.path(catalog))
	volumes := make([]*volume, len(keys)/len(Key{}))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range volumes {
		key := Key(keys[i*len(Key{}):])
		if at := slices.IndexFunc(known, func(v *volume) bool { return v.key == key }); at >= 0 {
			volumes[i] = known[at]
			continue
		}
		group.Go(func() error {
			volumes[i] = loadVolume(store, key, decode)
			return nil
		})
	}
	_ = group.Wait()
	s.used = slices.DeleteFunc(slices.Clone(volumes), func(v *volume) bool { return v == nil })
	if remember(store.path(catalog), slices.Clip(s.used)) {
		s.shared = len(s.used)
	}
	if s.used = slices.Clip(s.used); len(s.used) < len(volumes) {
		return s, nil
	}
	var values []T
	for _, v := range volumes {
		values = append(values, v.decoded.([]T)...)
	}
	s.volumes = volumes
	return s, values
}

func loadVolume[T any](store *Store, key Key, decode func(head []byte, r *Record) T) *volume {
	v, heads := openVolume(store, key)
	if v == nil {
		return nil
	}
	values := make([]T, len(heads))
	for i, head := range heads {
		values[i] = decode(head, v.records[i])
	}
	v.decoded = values
	return v
}

// Add takes over the head and the body. They stay in memory until the next Flush.
func (s *Shelf) Add(head []byte, body Body) *Record {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := s.filling.add(head, int64(len(body)))
	r.pending.Store(&body)
	s.filling.heads = append(s.filling.heads, head)
	return r
}

// IsFull reports whether it is time to Flush.
func (s *Shelf) IsFull() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.filling.weight >= volumeSize
}

// Flush moves what was added to the disk. A later run finds all of that, or none.
func (s *Shelf) Flush() { s.flush(false) }

func (s *Shelf) flush(isLast bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	v := s.filling
	if len(v.records) == 0 {
		return
	}
	s.filling, s.used = newVolume(), append(s.used, v)
	if v.write(s.sink); !isLast { // nothing else needs the room, and the run has yet to read them
		v.dropBodies()
	}
	if !v.stored {
		s.sink = nil // later records may rest on these
		return
	}
	s.volumes = append(s.volumes, v)
	var keys []byte
	for _, v := range s.volumes {
		keys = append(keys, v.key[:]...)
	}
	s.sink.Put(s.catalog, keys)
}

// Commit ends a complete run, which found a use for the live records. The others may go. Nothing else may be under way.
func (s *Shelf) Commit(live []*Record) {
	if !s.sink.Writable() || len(s.filling.records) == 0 || s.Damaged() {
		return
	}
	liveIn, weights := map[*volume][]*Record{}, map[*volume]int64{}
	for _, r := range live {
		liveIn[r.volume] = append(liveIn[r.volume], r)
		weights[r.volume] += r.weight()
	}
	isSmall := func(v *volume) bool { return v.weight < volumeSize/mostSmallVolumes }
	small := len(slices.DeleteFunc(slices.Clone(s.volumes), func(v *volume) bool { return !isSmall(v) }))
	for _, v := range slices.Clone(s.volumes) {
		if 2*weights[v] < v.weight || isSmall(v) && small >= mostSmallVolumes {
			s.retire(v, liveIn[v])
		}
		if s.IsFull() {
			s.Flush()
		}
	}
	s.flush(true)
}

// retire takes a volume off the shelf, and adds its live records anew. The store evicts its file in time: other runs may still list it.
func (s *Shelf) retire(v *volume, live []*Record) {
	var heads [][]byte
	if len(live) > 0 && !v.scan(func(head []byte, _, _ int64) { heads = append(heads, head) }) {
		return
	}
	for _, r := range live {
		body := make(Body, r.size)
		if _, err := v.file.ReadAt(body, r.offset); err != nil {
			return
		}
		s.Add(heads[r.index], body)
	}
	s.volumes = slices.DeleteFunc(s.volumes, func(other *volume) bool { return other == v })
}

// Damaged reports whether a piece could not be read, so that whatever rests on the shelf may be wrong.
func (s *Shelf) Damaged() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.used, func(v *volume) bool { return v.damaged.Load() })
}

// Discard leaves the shelf empty for later runs, even from a run that saves nothing else.
func (s *Shelf) Discard() { s.store.ReadWrite().Put(s.catalog, nil) }

// Close ends all use of the records.
func (s *Shelf) Close() {
	for _, v := range s.used[s.shared:] {
		v.close()
	}
}
