package ircache

import (
	"slices"
	"sync"

	"github.com/teardownlint/teardown/internal/support/cache"
)

// State is the files as one run had them, and where their records lie.
type State struct {
	// Inputs are the IDs of the files that it read. The two lists of hashes go with them.
	Inputs               []int32
	Contents, Interfaces []uint64

	Records, Supplements cache.Addresses
}

// State follows Save, and has the addresses of the chosen records. It is nil if those are not kept, or a file was written during the run.
func (c *Cache) State(all, chosen []*Record) *State {
	if !c.isKept || c.Damaged() {
		return nil
	}
	d, state := c.digests(), &State{}
	hasRecord := make([]bool, len(d.known))
	for _, r := range all {
		id, _ := d.files.ID(r.Path)
		hasRecord[id] = true
		if slices.ContainsFunc(r.texts, func(text input) bool {
			id, _ := d.files.ID(text.key)
			return d.seen(id).contents != text.digest
		}) {
			return nil
		}
	}
	for id := range d.known {
		if file := d.seen(id); file.contents != 0 || hasRecord[id] {
			state.Inputs, state.Contents, state.Interfaces = append(state.Inputs, int32(id)), append(state.Contents, file.contents), append(state.Interfaces, file.iface)
		}
	}
	stored := make([]*cache.Record, len(chosen))
	for i, r := range chosen {
		stored[i] = r.stored
	}
	var hasRecords, hasSupplements bool
	state.Records, hasRecords = cache.AddressesOf(stored)
	if state.Supplements, hasSupplements = cache.AddressesOf(c.supplementsOf(all)); !hasRecords || !hasSupplements {
		return nil
	}
	return state
}

// Edited returns the IDs of the inputs whose text is no longer that of the state, and whether including each still does the same.
func (t *Tree) Edited(since *State, jobs int) (edited []int32, sameInterfaces bool) {
	d := t.digests()
	var group sync.WaitGroup
	for ids := range slices.Chunk(since.Inputs, len(since.Inputs)/jobs+1) {
		group.Go(func() {
			for _, id := range ids {
				d.present(int(id))
			}
		})
	}
	group.Wait()
	sameInterfaces, hasNewStamps := true, false
	for i, id := range since.Inputs {
		if now := d.present(int(id)); now.contents != since.Contents[i] {
			edited, sameInterfaces = append(edited, id), sameInterfaces && now.iface == since.Interfaces[i]
		} else if now.contents != 0 && now.stamp == (stamp{}) {
			hasNewStamps = true
		}
	}
	if hasNewStamps && t.store.Writable() {
		t.saveStamps() // or every run would read those files again
	}
	return edited, sameInterfaces
}

// OpenPart returns a cache in which the state's records can be picked. What is added to it is not kept.
func (t *Tree) OpenPart(state *State) *Cache {
	shelf, items := cache.EmptyShelf(t.store), make([]item, state.Supplements.Len())
	for i := range items {
		items[i] = decodeItem(shelf.Pick(state.Supplements, i))
	}
	return t.newCache(shelf, items, false)
}

// Pick returns one of the state's records, or nil if it is lost.
func (c *Cache) Pick(state *State, index int) *Record {
	return decodeItem(c.shelf.Pick(state.Records, index)).Record
}
