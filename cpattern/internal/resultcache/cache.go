// Package resultcache keeps the analysis of each function from one run to the next.
//
// A file's record says all that it rests on, so any record may be met in any state of
// the project: the file's digest, and a digest of what the names that it looked up meant.
// Each function adds its place in the call graph, and the summaries that it consulted.
package resultcache

import (
	"crypto/sha256"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Function is the kept result of one function.
type Function struct {
	Surroundings ir.Name
	SummaryHash  ir.Name
	Consulted    []Dependency
	Notable      bool
	Gap          finding.SkipKind
	Reason       string // for the Gap; empty when there is none
	Outcome      []byte

	decoded *lazyOutcome // of one that was read from the cache
}

type lazyOutcome struct {
	once sync.Once
	*rules.Outcome
}

// Dependency is a function, and a digest of what was consulted of it: mostly its summary.
type Dependency struct{ Key, Digest ir.Name }

// Encode sets all but Notable, Gap and Reason. It returns the buffer, for the next call.
func (f *Function) Encode(function *link.Function, outcome *rules.Outcome, consulted []Dependency, buffer []byte) []byte {
	c := codec{data: buffer[:0]}
	codeSummary(&c, &outcome.Summary)
	f.SummaryHash = ir.Name(xxhash.Sum64(c.data))
	codeRecords(&c, outcome)
	f.Surroundings, f.Consulted, f.Outcome = function.Surroundings, slices.Clone(consulted), slices.Clone(c.data)
	return c.data
}

// Decode returns the outcome. One that cannot be read is that of unknown code.
func (f *Function) Decode() *rules.Outcome {
	if f.decoded == nil {
		return f.decode()
	}
	f.decoded.once.Do(func() { f.decoded.Outcome = f.decode() })
	return f.decoded.Outcome
}

func (f *Function) decode() *rules.Outcome {
	outcome := &rules.Outcome{Result: &summary.Result{}}
	if !decode(f.Outcome, outcome, func(c *codec, o *rules.Outcome) {
		codeSummary(c, &o.Summary)
		codeRecords(c, o)
	}) {
		return &rules.Outcome{Result: &summary.Result{Summary: summary.Summary{Unknown: true}}}
	}
	return outcome
}

// record is what is kept of one file. Its bulk stays encoded until it is needed.
type record struct {
	Path, Digest ir.Name
	// Offered sums up its Declarations and includes, and Project those of all files when it was written.
	Offered, Project ir.Name
	// Meanings sums up the declarations of the names in Lookups, and the headers that it sees.
	Meanings ir.Name
	// Bearing sums up what the timeline reads of it.
	Bearing ir.Name

	Declarations, Lookups, Survey, Functions []byte

	inBase bool
	// unpacked returns the survey and the functions of a record that was read from the cache, or nil if they are damaged.
	unpacked func() (*link.Survey, []Function)
}

func decodeRecords(data []byte) (records []record) {
	if data == nil || !decode(data, &records, codeRecordsOfFiles) {
		return nil
	}
	for i := range records {
		records[i].unpacked = sync.OnceValues(records[i].unpack)
	}
	return records
}

func (r *record) unpack() (survey *link.Survey, functions []Function) {
	survey = &link.Survey{}
	if !decode(r.Survey, survey, codeSurvey) || !decode(r.Functions, &functions, codeFunctions) || len(functions) != len(survey.Functions) {
		return nil, nil
	}
	outcomes := make([]lazyOutcome, len(functions))
	for i := range functions {
		functions[i].decoded = &outcomes[i]
	}
	return survey, functions
}

// Cache is the records of one project. A nil Cache keeps nothing.
type Cache struct {
	store *cache.Store
	// Most records are in a base entry. The few that edits replace go to a small one, which is quick to write.
	baseKey, editsKey cache.Key
	loaded            map[ir.Name]record

	units        []unitState // as Program.Units
	project      ir.Name
	meanings     map[ir.Name]ir.Name // made on demand
	meaningsOnce sync.Once
}

type unitState struct {
	record
	valid     bool
	functions []Function
}

// Open reads what is kept under scope. It returns nil for a nil store.
func Open(store *cache.Store, scope string) *Cache {
	if store == nil {
		return nil
	}
	key := func(part string) cache.Key {
		return sha256.Sum256([]byte("c results " + part + "\x00" + cache.BinaryID() + "\x00" + scope))
	}
	c := &Cache{store: store, baseKey: key("base"), editsKey: key("edits"), loaded: map[ir.Name]record{}}
	for _, key := range []cache.Key{c.baseKey, c.editsKey} {
		for _, r := range cache.Decoded(store, key, decodeRecords) {
			r.inBase = key == c.baseKey
			c.loaded[r.Path] = r
		}
	}
	return c
}

// Validate finds out which records still hold for the program.
func (c *Cache) Validate(program *link.Program) {
	if c == nil {
		return
	}
	c.units = make([]unitState, len(program.Units))
	for i, unit := range program.Units {
		u := &c.units[i]
		u.record = c.loaded[unit.Path]
		if u.valid = u.Path == unit.Path && u.Digest == ir.Name(unit.Digest); !u.valid {
			u.record = newRecord(unit)
		}
		c.project += u.Offered
	}
	for i, unit := range program.Units {
		if u := &c.units[i]; u.valid && u.Project != c.project {
			u.valid = u.Meanings == c.meaningsOf(program, unit, u.lookups())
		}
	}
}

func newRecord(unit *link.Unit) record {
	declarations := unit.Declarations()
	r := record{Path: unit.Path, Digest: ir.Name(unit.Digest), Declarations: encode(&declarations, codeDeclarations)}
	r.Offered = link.Combine(unit.Path, ir.Name(xxhash.Sum64(r.Declarations)))
	for _, header := range unit.Includes {
		r.Offered = link.Combine(r.Offered, header)
	}
	return r
}

// size is at least what the record takes when it is written.
func (r *record) size() int {
	return 96 + len(r.Declarations) + len(r.Lookups) + len(r.Survey) + len(r.Functions)
}

func (r *record) lookups() []ir.Name {
	var names []ir.Name
	decode(r.Lookups, &names, codeNames)
	return names
}

// Lookups returns the names that the unit's kept results have looked up.
func (c *Cache) Lookups(unit *link.Unit) []ir.Name {
	if c == nil || !c.units[unit.Index].valid {
		return nil
	}
	return c.units[unit.Index].lookups()
}

func (c *Cache) meaningsOf(program *link.Program, unit *link.Unit, names []ir.Name) ir.Name {
	c.meaningsOnce.Do(func() {
		size := 0
		for i := range c.units {
			size += len(c.units[i].Declarations)
		}
		c.meanings = make(map[ir.Name]ir.Name, size/32)
		for i := range c.units {
			var declarations []link.Declared
			decode(c.units[i].Declarations, &declarations, codeDeclarations)
			for _, d := range declarations {
				c.meanings[d.Name] = link.Combine(c.meanings[d.Name], d.Digest)
			}
		}
	})
	digest := program.VisibleDigest(unit)
	for _, name := range names {
		digest = link.Combine(digest, c.meanings[name])
	}
	return digest
}

// Survey returns the kept survey of the unit with that index, or nil. It must precede Function, and may run in parallel.
func (c *Cache) Survey(index int) *link.Survey {
	if c == nil || !c.units[index].valid {
		return nil
	}
	u := &c.units[index]
	survey, functions := u.unpacked()
	u.valid, u.functions = survey != nil, functions
	return survey
}

// Function returns the kept result, if it holds provided that what it consulted does, or else nil.
func (c *Cache) Function(function *link.Function) *Function {
	if c == nil || !c.units[function.Unit.Index].valid {
		return nil
	}
	if kept := &c.units[function.Unit.Index].functions[function.Index]; kept.Surroundings == function.Surroundings {
		return kept
	}
	return nil
}

// collectFrom is the size of entry that would set the peak of memory, unless the garbage of making its parts goes first.
const collectFrom = 128 << 20

// Save writes the records that have changed. result gives a function's, and says whether it was reused.
func (c *Cache) Save(program *link.Program, surveys []*link.Survey, result func(*link.Function) (*Function, bool), inParallel func(count int, work func(index int))) {
	if c == nil || !c.store.Writable() {
		return
	}
	var changed atomic.Bool
	inParallel(len(program.Units), func(i int) {
		if c.update(program, program.Units[i], surveys[i], result) {
			changed.Store(true)
		}
	})
	if !changed.Load() {
		return
	}
	var all, edits []record
	var size, editsSize int
	for i := range c.units {
		r := c.units[i].record
		all, size = append(all, r), size+r.size()
		if !r.inBase {
			edits, editsSize = append(edits, r), editsSize+r.size()
		}
	}
	if 4*editsSize >= size {
		if size > collectFrom {
			runtime.GC()
		}
		c.store.Put(c.baseKey, encodeInto(size, &all, codeRecordsOfFiles))
		edits, editsSize = nil, 0
	}
	c.store.Put(c.editsKey, encodeInto(editsSize, &edits, codeRecordsOfFiles))
}

func (c *Cache) update(program *link.Program, unit *link.Unit, survey *link.Survey, result func(*link.Function) (*Function, bool)) bool {
	u := &c.units[unit.Index]
	if u.valid && !slices.ContainsFunc(unit.Functions, func(function *link.Function) bool {
		_, reused := result(function)
		return !reused
	}) {
		return false
	}
	functions, size := make([]Function, len(unit.Functions)), 0
	for i, function := range unit.Functions {
		kept, reused := result(function)
		functions[i] = *kept
		size += 64 + len(kept.Outcome) + 16*len(kept.Consulted)
		if !reused {
			kept.Outcome = nil // its owner has the outcome itself, and the record is about to
		}
	}
	names := unit.Lookups()
	if u.valid {
		names = append(names, u.lookups()...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	u.Project, u.Meanings, u.inBase = c.project, c.meaningsOf(program, unit, names), false
	u.Lookups, u.Survey, u.Functions = encode(&names, codeNames), encode(survey, codeSurvey), encodeInto(size, &functions, codeFunctions)
	return true
}
