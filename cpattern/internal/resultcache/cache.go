// Package resultcache holds the analysis of each function out of memory, and keeps it from one run to the next.
//
// A file's record says all that it rests on, so any record may be met in any state of
// the project: the file's digest, and a digest of what the names that it looked up meant.
// Each function adds its place in the call graph, and the summaries that it consulted.
package resultcache

import (
	"crypto/sha256"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Cache is the results of one program, as a run finds and adds them.
type Cache struct {
	store  *cache.Store
	scope  string
	shelf  *cache.Shelf
	loaded map[ir.Name][]*record // by path, the oldest first
	// addresses are set in place of those for a part of a program.
	addresses *cache.Addresses

	program   *link.Program
	units     []unitState // as Program.Units
	functions []*Function // as Program.Functions
	project   ir.Name
	residents residents
	codecs    sync.Pool
}

type unitState struct {
	basis
	old   *record // of the file as it is
	valid bool    // the old record's names mean what they did

	survey    *link.Survey
	kept      []Function
	lookups   []ir.Name
	remaining atomic.Int32 // functions
	isChanged atomic.Bool
	latest    *record // once all its functions are done
}

// Open reads what is kept under scope. The store may be nil. Decoded results get about room bytes.
func Open(store *cache.Store, scope string, room int) *Cache {
	c := newCache(store, scope, room)
	var records []*record
	c.shelf, records = cache.LoadShelf(store, c.key("files"), decodeRecord)
	c.loaded = make(map[ir.Name][]*record, len(records))
	for _, r := range records {
		if r != nil {
			c.loaded[r.Path] = append(c.loaded[r.Path], r)
		}
	}
	return c
}

func newCache(store *cache.Store, scope string, room int) *Cache {
	return &Cache{store: store, scope: scope, residents: residents{room: room}, codecs: sync.Pool{New: func() any { return new(codec) }}}
}

func (c *Cache) key(part string) cache.Key {
	if c.store == nil {
		return cache.Key{}
	}
	return sha256.Sum256([]byte("c results " + part + "\x00" + cache.BinaryID() + "\x00" + c.scope))
}

// Survey returns the unit's kept survey, or else the one that make gives. It must precede Kept, and may run in parallel.
func (c *Cache) Survey(unit *link.Unit, make func() *link.Survey) *link.Survey {
	u := &c.units[unit.Index]
	if u.valid {
		u.survey, u.kept = u.old.unpacked()
	}
	if u.valid = u.survey != nil; !u.valid {
		u.survey = make()
	}
	return u.survey
}

// Forget frees what has been worked out for a unit that will wait long for its turn.
func (c *Cache) Forget(unit *link.Unit) {
	u := &c.units[unit.Index]
	u.lookups = append(u.lookups, unit.Forget()...)
}

// Reuse takes the function's result from the cache, if every summary that it consulted is as it was.
// Those are checked in the order of their use, so each has been reached from ones that are unchanged.
func (c *Cache) Reuse(function *link.Function) bool {
	u := &c.units[function.Unit.Index]
	if !u.valid || u.kept[function.Index].Surroundings != function.Surroundings {
		return false
	}
	kept := &u.kept[function.Index]
	for _, dependency := range kept.Consulted {
		if callee := c.program.Function(dependency.Key); callee == nil || c.Function(callee) == nil || c.Function(callee).SummaryHash != dependency.Digest {
			return false
		}
	}
	c.functions[function.Order] = kept
	return true
}

// Add returns the function's new entry, whose Gap and Reason the caller may set.
func (c *Cache) Add(function *link.Function, outcome *rules.Outcome, consulted []Consultation) *Function {
	f, buffer := &Function{Surroundings: function.Surroundings}, c.codecs.Get().(*codec)
	defer c.codecs.Put(buffer)
	if f.note(buffer, outcome); c.store != nil || !c.residents.settle(f, outcome.Result) {
		c.residents.admit(f, function.Order, outcome.Result, f.encode(buffer, outcome, consulted))
	}
	c.functions[function.Order] = f
	c.units[function.Unit.Index].isChanged.Store(true)
	return f
}

// Function returns what has been reused or added.
func (c *Cache) Function(function *link.Function) *Function {
	if c.addresses != nil && c.functions[function.Order] == nil {
		return c.Earlier(function)
	}
	return c.functions[function.Order]
}

// Result returns that of a function which is done. Two calls may return equal results that are not the same.
func (c *Cache) Result(function *link.Function) *summary.Result {
	f := c.Function(function)
	if result := f.result.Load(); result != nil {
		if !f.isUsed.Load() {
			f.isUsed.Store(true)
		}
		return result
	}
	result, weight := decodeResult(f.encoded(), func(key ir.Name) []ir.Name { return c.Result(c.program.Function(key)).Writes })
	c.residents.admit(f, function.Order, result, weight)
	return result
}

// Finish follows Reuse or Add. With the last function of a file, it makes the file's record.
func (c *Cache) Finish(function *link.Function) {
	if c.units[function.Unit.Index].remaining.Add(-1) == 0 {
		c.Complete(function.Unit)
	}
}

// Dismiss lets go of the decoded result of a function whose callers are done. It can still be asked for.
func (c *Cache) Dismiss(function *link.Function) {
	c.residents.dismiss(c.Function(function), function.Order)
}

// Complete is Finish, for a file with no function.
func (c *Cache) Complete(unit *link.Unit) {
	u := &c.units[unit.Index]
	if u.valid && !u.isChanged.Load() {
		u.latest = u.old
		return
	}
	if c.store != nil {
		u.Bearing = c.bearingOf(unit)
	}
	if u.valid {
		u.lookups = append(u.lookups, u.old.lookedUp()...)
	}
	var visible ir.Name
	if c.store.Writable() {
		visible = c.program.VisibleDigest(unit)
	}
	c.Forget(unit)
	slices.Sort(u.lookups)
	u.lookups = slices.Compact(u.lookups)
	u.latest = c.write(unit, visible)
	u.survey, u.lookups = nil, nil
	if c.shelf.IsFull() {
		c.shelf.Flush()
	}
}

func (c *Cache) write(unit *link.Unit, visible ir.Name) *record {
	u, r, buffer := &c.units[unit.Index], &record{}, c.codecs.Get().(*codec)
	defer c.codecs.Put(buffer)
	pieces, size := make([][]byte, len(unit.Functions)), 0
	for i, function := range unit.Functions {
		pieces[i] = c.Function(function).encoded()
		size += len(pieces[i]) + 8
	}
	body, extents := make(cache.Body, 0, size+9*len(u.lookups)+32), make([]cache.Extent, len(pieces))
	for i, piece := range pieces {
		extents[i] = body.Append(piece)
	}
	codeNames(buffer.restart(), &u.lookups)
	r.lookups = body.Append(buffer.data)

	var head []byte
	if c.store.Writable() {
		u.Project, u.Meanings = c.project, c.meaningsOf(visible, u.lookups)
		r.basis, r.survey = u.basis, encode(u.survey, codeSurvey)
		buffer.restart()
		for i, function := range unit.Functions {
			codeFunction(buffer, c.Function(function), &extents[i])
		}
		r.functions = buffer.data
		head = encodeInto(len(r.survey)+len(r.functions)+128, r, codeRecord)
		r.survey, r.functions = nil, nil
	}
	r.stored = c.shelf.Add(head, body)
	for i, function := range unit.Functions {
		if f := c.Function(function); f.stored == nil {
			f.stored, f.extent = r.stored, extents[i]
			f.pending.Store(nil)
		}
	}
	return r
}

// Lookups returns the names that the unit's results have looked up.
func (c *Cache) Lookups(unit *link.Unit) []ir.Name { return c.units[unit.Index].latest.lookedUp() }

// Save ends the adding. A run that was cut short keeps the files that it has completed.
func (c *Cache) Save() {
	if !c.store.Writable() || c.Damaged() {
		return
	}
	var live []*cache.Record
	for i := range c.units {
		if c.units[i].latest == nil {
			c.shelf.Flush()
			return
		}
		live = append(live, c.units[i].latest.stored)
	}
	c.shelf.Commit(live)
}

// Damaged reports whether some result was lost, and has read as that of unknown code.
func (c *Cache) Damaged() bool { return c.shelf.Damaged() }

// Discard makes later runs start afresh.
func (c *Cache) Discard() { c.shelf.Discard() }

// Close ends all use of the results.
func (c *Cache) Close() { c.shelf.Close() }
