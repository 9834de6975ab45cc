package ircache

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// The verdicts on an input.
const (
	unchecked = iota
	unchanged
	changed
)

// recentShare is the part of the project, as one in so many, that the pack of recent edits may hold.
const recentShare = 16

// Cache is the records of one project. A nil *Cache keeps nothing.
type Cache struct {
	store        *cache.Store
	scope        string
	files        *digests
	bulk, recent *pack
	// verdicts says of each input of a pack whether it is unchecked, unchanged or changed.
	verdicts map[*pack][]atomic.Int32
}

// Open returns the cache of a project, or nil for a nil store. Runs that share a scope replace each other's records.
func Open(store *cache.Store, scope string, files *index.Index) *Cache {
	if store == nil {
		return nil
	}
	c := &Cache{store: store, scope: scope}
	var group sync.WaitGroup
	group.Go(func() { c.bulk = cache.Decoded(store, c.key("bulk"), decodePack) })
	c.recent, c.files = cache.Decoded(store, c.key("recent"), decodePack), newDigests(files, c.get("stamps"))
	group.Wait()
	c.verdicts = map[*pack][]atomic.Int32{c.bulk: make([]atomic.Int32, len(c.bulk.inputs)), c.recent: make([]atomic.Int32, len(c.recent.inputs))}
	ir.AddSpellings(scope, func(name ir.Name) (string, bool) {
		if text, found := c.recent.spellings.find(name); found {
			return text, true
		}
		return c.bulk.spellings.find(name)
	})
	return c
}

func (c *Cache) key(part string) cache.Key {
	return sha256.Sum256([]byte(strings.Join([]string{"C IR", cache.BinaryID(), c.scope, part}, "\x00")))
}

func (c *Cache) get(part string) []byte {
	data, _ := c.store.Get(c.key(part))
	return data
}

// Find returns a record of path, and whether it is current. One that is not may still have
// the right File. Different goroutines may look for different paths at once.
func (c *Cache) Find(path string, job uint64) (record *Record, current bool) {
	if c == nil {
		return nil, false
	}
	// The bulk comes first, so that an edit that is undone leaves the recent pack.
	for _, p := range [...]*pack{c.bulk, c.recent} {
		if found, verdicts := p.records[path], c.verdicts[p]; found != nil && !current {
			record, current = found, found.Job == job && found.eachInput(func(i int) bool { return c.isUnchanged(p.inputs[i], &verdicts[i]) })
		}
	}
	if record != nil && len(record.blob) > 0 {
		if record.decode.Do(func() { record.File = decodeFile(record.blob) }); record.File == nil {
			return nil, false
		}
	}
	return record, current
}

func (c *Cache) isUnchanged(input Input, verdict *atomic.Int32) bool {
	if verdict.Load() == unchecked {
		if c.files.matches(input) {
			verdict.Store(unchanged)
		} else {
			verdict.Store(changed)
		}
	}
	return verdict.Load() == unchanged
}

// Save keeps the records of a run. Their files may change once it returns; the writing goes on until wait does.
func (c *Cache) Save(records []*Record) (wait func()) {
	var writing sync.WaitGroup
	if c == nil || !c.store.Writable() {
		return writing.Wait
	}
	put := func(part string, records []*Record) {
		blobs, names := encodeFiles(records)
		writing.Go(func() { c.store.Put(c.key(part), encodePack(records, blobs, names)) })
	}
	records = slices.DeleteFunc(records, func(r *Record) bool { return r.pack == nil && r.Inputs == nil })
	recent := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r.pack == c.bulk })
	switch {
	case len(recent) > len(records)/recentShare+1 || len(recent) == len(records) && len(recent) > 0 || len(c.bulk.records) > 2*len(records):
		put("bulk", records)
		if c.recent.size > 0 {
			c.store.Put(c.key("recent"), nil)
		}
	case slices.ContainsFunc(recent, func(r *Record) bool { return r.pack == nil }):
		put("recent", recent)
	}
	writing.Go(func() {
		if stamps, changed := c.files.encode(records); changed {
			c.store.Put(c.key("stamps"), stamps)
		}
	})
	return writing.Wait
}
