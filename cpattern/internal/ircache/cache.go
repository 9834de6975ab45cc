package ircache

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Cache is the records of one project, as a run finds and adds them.
type Cache struct {
	*Files
	store   *cache.Store
	scope   string
	digests *digests
	records map[string][]*Record // by path, the oldest first
	batches map[uint64]*earlierBatch

	mutex sync.Mutex
	batch newBatch
}

// Files is what the records' files need for as long as they are in use.
type Files struct {
	shelf           *cache.Shelf
	removeSpellings func()
}

// Damaged reports whether a part of some file was lost, and has read as empty.
func (f *Files) Damaged() bool { return f.shelf.Damaged() }

// Discard makes later runs start afresh.
func (f *Files) Discard() { f.shelf.Discard() }

// Close ends all use of the files.
func (f *Files) Close() {
	f.removeSpellings()
	f.shelf.Close()
}

// Open returns the cache of the project whose index was made from paths. The store may be nil. Runs that share a scope replace each other's records.
func Open(store *cache.Store, scope string, files *index.Index, paths []string) *Cache {
	c := &Cache{store: store, scope: scope, batches: map[uint64]*earlierBatch{}, batch: startBatch()}
	var group sync.WaitGroup
	group.Go(func() {
		stamps, _ := store.Get(c.key("stamps"))
		c.digests = newDigests(files, paths, stamps)
	})
	shelf, items := cache.LoadShelf(store, c.key("files"), decodeItem)
	c.records = make(map[string][]*Record, len(items))
	var known []spellings
	for _, it := range items {
		if s := it.supplement; s != nil {
			if c.batches[s.batch] == nil {
				c.batches[s.batch] = &earlierBatch{}
			}
			c.batches[s.batch].supplements, known = append(c.batches[s.batch].supplements, s), append(known, s.spellings)
		} else if it.Record != nil {
			c.records[it.Path] = append(c.records[it.Path], it.Record)
		}
	}
	c.Files = &Files{shelf, ir.AddSpellings(func(name ir.Name) (text string, found bool) {
		for i := 0; i < len(known) && !found; i++ {
			text, found = known[i].find(name)
		}
		return text, found
	})}
	group.Wait()
	return c
}

func (c *Cache) key(part string) cache.Key {
	if c.store == nil {
		return cache.Key{}
	}
	return sha256.Sum256([]byte(strings.Join([]string{"C IR", cache.BinaryID(), c.scope, part}, "\x00")))
}

// Find returns a record of path, and whether it is current. One that is not may still have
// the right File. Different goroutines may look for different paths at once.
func (c *Cache) Find(path string, job uint64) (record *Record, current bool) {
	for _, found := range c.records[path] {
		batch := c.batches[found.batch]
		if batch == nil {
			continue
		}
		record = found
		if found.Job == job && !slices.ContainsFunc(found.texts, func(in input) bool { return !c.digests.matches(in) }) && batch.holds(found.shared, c.digests) {
			return record, true
		}
	}
	return record, false
}

// Add gives a new record its File, made from the draft unless that is nil, and keeps it until the unit's inputs change.
func (c *Cache) Add(e *Encoder, record *Record, draft *ir.Draft, unit *expand.Unit) {
	var bulk *contents
	var body cache.Body
	if e.met = e.met[:0]; draft != nil {
		record.File, bulk, body = e.bulk(draft)
	}
	var head []byte
	isKept := c.store.Writable() && len(unit.Files) > 0
	if !isKept && bulk == nil {
		return
	}
	if isKept {
		for _, file := range unit.Files {
			record.texts = append(record.texts, input{ofContents, file.Path, file.Digest})
		}
		head = e.part(ir.Span{}, func() { e.head(record, bulk) })
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	if isKept {
		head = c.batch.enter(c.batch.inputs.runsOf(unit), head, e.unreported())
	}
	if record.batch, record.stored = c.batch.id, c.shelf.Add(head, body); bulk != nil {
		bulk.stored = record.stored
	}
	if c.shelf.IsFull() {
		c.batch.supplement(c.shelf)
		c.shelf.Flush()
	}
}

// Save ends the adding. The records are all that the run has, or nil if it was cut short.
func (c *Cache) Save(records []*Record) {
	if !c.store.Writable() || c.Damaged() {
		return
	}
	if c.batch.supplement(c.shelf); records == nil {
		c.shelf.Flush()
	} else {
		c.shelf.Commit(c.live(records))
	}
	if stamps, changed := c.digests.encode(); changed {
		c.store.Put(c.key("stamps"), stamps)
	}
}

func (c *Cache) live(records []*Record) []*cache.Record {
	live, seen := c.batch.supplements, map[uint64]bool{c.batch.id: true}
	for _, r := range records {
		if r.stored == nil {
			continue
		}
		if live = append(live, r.stored); !seen[r.batch] {
			seen[r.batch] = true
			for _, s := range c.batches[r.batch].supplements {
				live = append(live, s.stored)
			}
		}
	}
	return live
}
