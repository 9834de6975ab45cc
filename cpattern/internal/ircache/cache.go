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

// Tree is a project's files, as they are now.
type Tree struct {
	store   *cache.Store
	scope   string
	digests func() *digests
}

// NewTree takes the paths that the index was made from. The store may be nil. Runs that share a scope replace each other's records.
func NewTree(store *cache.Store, scope string, files *index.Index, paths []string) *Tree {
	t := &Tree{store: store, scope: scope}
	t.digests = sync.OnceValue(func() *digests {
		stamps, _ := store.Get(t.key("stamps"))
		return newDigests(files, paths, stamps)
	})
	return t
}

// Cache is the records of one project, as a run finds and adds them.
type Cache struct {
	*Files
	*Tree
	isKept  bool                 // what is added is for later runs too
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

// Open loads all the records that are kept.
func (t *Tree) Open() *Cache {
	go t.digests()
	shelf, items := cache.LoadShelf(t.store, t.key("files"), decodeItem)
	return t.newCache(shelf, items, t.store.Writable())
}

func (t *Tree) newCache(shelf *cache.Shelf, items []item, isKept bool) *Cache {
	c := &Cache{Tree: t, isKept: isKept, batches: map[uint64]*earlierBatch{}, batch: startBatch()}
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
	return c
}

func (t *Tree) key(part string) cache.Key {
	if t.store == nil {
		return cache.Key{}
	}
	return sha256.Sum256([]byte(strings.Join([]string{"C IR", cache.BinaryID(), t.scope, part}, "\x00")))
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
		if found.Job == job && !slices.ContainsFunc(found.texts, func(in input) bool { return !c.digests().matches(in) }) && batch.holds(found.shared, c.digests()) {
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
	isKept := c.isKept && len(unit.Files) > 0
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
	if !c.isKept || c.Damaged() {
		return
	}
	if c.batch.supplement(c.shelf); records == nil {
		c.shelf.Flush()
	} else {
		c.shelf.Commit(c.live(records))
	}
	c.saveStamps()
}

func (t *Tree) saveStamps() {
	if stamps, changed := t.digests().encode(); changed {
		t.store.Put(t.key("stamps"), stamps)
	}
}

func (c *Cache) live(records []*Record) []*cache.Record {
	live := c.supplementsOf(records)
	for _, r := range records {
		if r.stored != nil {
			live = append(live, r.stored)
		}
	}
	return live
}

func (c *Cache) supplementsOf(records []*Record) []*cache.Record {
	all, seen := slices.Clone(c.batch.supplements), map[uint64]bool{c.batch.id: true}
	for _, r := range records {
		if r.stored != nil && !seen[r.batch] {
			seen[r.batch] = true
			for _, s := range c.batches[r.batch].supplements {
				all = append(all, s.stored)
			}
		}
	}
	return all
}
