package resultcache

import (
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Rehearsals are kept as a Timeline is, and with the build files that they read.
type Rehearsals struct {
	All  []evidence.Rehearsal
	Read []BuildFile
	// Code has the keys of the functions that any of them has read, now or earlier.
	Code []ir.Name
}

// Rehearsals returns the latest of a program in which all files had the same bearing, or none.
func (c *Cache) Rehearsals(settings string) Rehearsals {
	for _, onDisk := range []bool{c.store.Writable(), !c.store.Writable()} {
		var kept Rehearsals
		data, found := c.store.Get(c.timelineKey("rehearsals "+settings, onDisk))
		if found && decode(data, &kept, timelineCodec{program: c.program}.rehearsals) {
			return kept
		}
	}
	return Rehearsals{}
}

// KeepRehearsals replaces those.
func (c *Cache) KeepRehearsals(settings string, kept *Rehearsals) {
	c.store.ReadWrite().Put(c.timelineKey("rehearsals "+settings, c.store.Writable()), encode(kept, timelineCodec{}.rehearsals))
}

func (t timelineCodec) rehearsals(c *codec, kept *Rehearsals) {
	list(c, &kept.Read, codeBuildFile)
	codeNames(c, &kept.Code)
	list(c, &kept.All, func(c *codec, r *evidence.Rehearsal) {
		t.function(c, &r.Sequence)
		list(c, &r.Lapses, t.lapse)
		list(c, &r.Gaps, t.gap)
		list(c, &r.Lessons, t.lesson)
		list(c, &r.Units, number)
		number(c, &r.Work)
		name(c, &r.Basis)
	})
}

func (t timelineCodec) lesson(c *codec, l *evidence.Lesson) {
	t.function(c, &l.Function)
	for i := range l.Touches {
		number(c, &l.Touches[i])
	}
	flags(c, &l.Allocator)
}

func (t timelineCodec) lapse(c *codec, l *evidence.Lapse) {
	list(c, &l.Cause, t.hop)
	list(c, &l.Use, t.hop)
	number(c, &l.How)
	text(c, &l.Subject)
	text(c, &l.Through)
	flags(c, &l.Global)
	codeDoubts(c, &l.Doubts)
}

func (t timelineCodec) hop(c *codec, h *evidence.Hop) {
	t.function(c, &h.Function)
	codePlace(c, &h.Place)
}
