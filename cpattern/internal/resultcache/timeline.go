package resultcache

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/timeline"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Timeline is a kept timeline, with what it rests on besides the bearings that its key sums up.
type Timeline struct {
	evidence.Timeline
	// Consulted are the summaries that it read, each combined with its function's Surroundings.
	Consulted []Dependency
	// Placed are the functions that it has positions in, each with the digest of its file.
	Placed []Dependency
	Read   []BuildFile
}

// BuildFile is a file that tells what is linked together.
type BuildFile struct {
	Path   string
	Digest ir.Name
}

// bearingOf sums up all that the timeline reads of a unit whose functions are done.
func (c *Cache) bearingOf(unit *link.Unit) ir.Name {
	u, w := &c.units[unit.Index], c.codecs.Get().(*codec)
	defer c.codecs.Put(w)
	// What is learnt from handovers is among the Surroundings.
	links := *u.survey
	links.Handovers = nil
	codeSurvey(w.restart(), &links)
	for _, function := range unit.Functions {
		codeBearing(w, new(timeline.BearingOf(c.program, function, &c.Function(function).Notes().Log)))
	}
	return ir.Combine(u.Own, ir.Name(xxhash.Sum64(w.data)))
}

func codeBearing(c *codec, b *timeline.Bearing) {
	name(c, &b.Code)
	flags(c, &b.Exits, &b.Unloads)
	list(c, &b.Ended, codeSlot)
	if !b.Log.IsEmpty() {
		codeRecords(c, &rules.Outcome{Result: &summary.Result{}, Log: b.Log})
	}
}

// timelineKey has a second slot for text that is not on disk, so that an editor or a base does not displace what the next run needs.
func (c *Cache) timelineKey(settings string, onDisk bool) cache.Key {
	return c.key(fmt.Sprintf("timeline %x %q %v", uint64(c.bearings()), settings, onDisk))
}

func (c *Cache) bearings() ir.Name {
	bearings := c.project
	for i := range c.units {
		bearings = link.Combine(bearings, c.units[i].Bearing)
	}
	return bearings
}

// Timeline returns a kept timeline that holds, or nil.
func (c *Cache) Timeline(settings string, holds func(*Timeline) bool) *Timeline {
	for _, onDisk := range []bool{true, false} {
		var kept Timeline
		data, found := c.store.Get(c.timelineKey(settings, onDisk))
		if found && decode(data, &kept, timelineCodec{c.program, &kept.Timeline}.code) && holds(&kept) {
			return &kept
		}
	}
	return nil
}

// KeepTimeline saves it for the runs in which all files have the same bearing.
func (c *Cache) KeepTimeline(settings string, kept *Timeline) {
	c.store.ReadWrite().Put(c.timelineKey(settings, c.store.Writable()), encode(kept, timelineCodec{line: &kept.Timeline}.code))
}

// timelineCodec writes a function as its key, and a step as its index.
type timelineCodec struct {
	program *link.Program
	line    *evidence.Timeline
}

func (t timelineCodec) function(c *codec, f **link.Function) {
	var key ir.Name
	if !c.reading {
		key = (*f).Key
	}
	if name(c, &key); c.reading {
		*f = t.program.Function(key)
		c.failed = c.failed || *f == nil
	}
}

func (t timelineCodec) gap(c *codec, g *evidence.Gap) {
	t.function(c, &g.Function)
	text(c, &g.Reason)
}

func codeBuildFile(c *codec, f *BuildFile) {
	text(c, &f.Path)
	name(c, &f.Digest)
}

func (t timelineCodec) step(c *codec, s **evidence.ExitStep) {
	index := slices.Index(t.line.Steps, *s)
	if number(c, &index); c.reading && 0 <= index && index < len(t.line.Steps) {
		*s = t.line.Steps[index]
	}
}

func (t timelineCodec) code(c *codec, kept *Timeline) {
	list(c, &kept.Consulted, codeDependency)
	list(c, &kept.Placed, codeDependency)
	list(c, &kept.Read, codeBuildFile)
	list(c, &kept.Steps, func(c *codec, step **evidence.ExitStep) {
		*step = cmp.Or(*step, &evidence.ExitStep{})
		s := *step
		t.function(c, &s.Function)
		number(c, &s.Rank)
		codeSpans(c, &s.Registered)
		list(c, &s.Registrars, t.function)
		list(c, &s.After, name)
		flags(c, &s.AtLoad, &s.Unloadable)
	})
	list(c, &kept.Conflicts, func(c *codec, conflict *evidence.ExitConflict) {
		t.step(c, &conflict.First)
		t.step(c, &conflict.Second)
		codeMisuse(c, &conflict.Misuse)
	})
	list(c, &kept.Slips, func(c *codec, s *evidence.Slip) {
		t.function(c, &s.Function)
		codeMisuse(c, &s.Misuse)
		t.step(c, &s.Final)
		flags(c, &s.Bonded)
	})
	list(c, &kept.Gaps, t.gap)
	replayed := slices.Collect(maps.Keys(kept.Places))
	if list(c, &replayed, t.function); c.reading {
		kept.Places = map[*link.Function][]trace.Place{}
	}
	for _, function := range replayed {
		places := kept.Places[function]
		list(c, &places, codePlace)
		kept.Places[function] = places
	}
	number(c, &kept.Work)
}
