package resultcache

import (
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Function is what the analysis of one function gave. Runs may share it.
type Function struct {
	Surroundings ir.Name
	SummaryHash  ir.Name
	Consulted    []Dependency
	Gap          finding.SkipKind
	Reason       string // for the Gap; empty when there is none

	// encodedNotes are empty unless the function is notable.
	encodedNotes []byte
	notes        atomic.Pointer[rules.Outcome]

	// The encoded result is pending until the record of its file is made.
	pending atomic.Pointer[[]byte]
	stored  *cache.Record
	extent  cache.Extent
	result  atomic.Pointer[summary.Result] // while it is among the residents
	isUsed  atomic.Bool
}

// Dependency is a function, and a digest of what was consulted of it: mostly its summary.
type Dependency struct{ Key, Digest ir.Name }

// Consultation is a callee's result, as the analysis of a function saw it.
type Consultation struct {
	Dependency
	Result *summary.Result
}

// note keeps what the rules have to read of the outcome.
func (f *Function) note(c *codec, outcome *rules.Outcome) {
	if outcome.IsNotable() {
		notes := &rules.Outcome{Result: noResult, Log: outcome.Log, Mistakes: outcome.Mistakes}
		codeRecords(c.restart(), notes)
		f.encodedNotes = slices.Clone(c.data)
		f.notes.Store(notes)
	}
}

// encode makes the result fit for the disk. It returns about how much memory the result takes.
func (f *Function) encode(c *codec, outcome *rules.Outcome, consulted []Consultation) (weight int) {
	f.Consulted = slices.Grow(f.Consulted, len(consulted))
	for _, callee := range consulted {
		f.Consulted = append(f.Consulted, callee.Dependency)
	}
	result, writes := *outcome.Result, newWrites(&outcome.Summary, consulted)
	result.Writes = nil
	codeRecords(c.restart(), &rules.Outcome{Result: &result}) // first, for those who want only the places
	start := len(c.data)
	c.recent = [recentNumbers]uint64{}
	codeSummary(c, &result.Summary)
	f.SummaryHash = ir.Name(xxhash.Sum64(c.data[start:]))
	for _, path := range outcome.Writes {
		f.SummaryHash += ir.Combine(path, 0)
	}
	codeWrites(c, &writes)
	f.pending.Store(new(slices.Clone(c.data)))
	return writes.weigh(len(c.data), outcome.Writes)
}

var (
	noResult = &summary.Result{}
	noNotes  = &rules.Outcome{Result: noResult}
)

// IsNotable reports whether the rules have anything to read in its Notes.
func (f *Function) IsNotable() bool { return len(f.encodedNotes) > 0 }

// Notes returns the outcome with an empty Result, which is cheap.
func (f *Function) Notes() *rules.Outcome {
	if !f.IsNotable() {
		return noNotes
	}
	if f.notes.Load() == nil {
		notes := &rules.Outcome{Result: &summary.Result{}}
		decode(f.encodedNotes, notes, codeRecords) // they have passed the shelf's checksum
		notes.Result = noResult
		f.notes.Store(notes)
	}
	return f.notes.Load()
}

func (f *Function) encoded() []byte {
	if pending := f.pending.Load(); pending != nil {
		return *pending
	}
	data, _ := f.stored.Read(f.extent)
	return data
}

// Places returns those of its result, without decoding the summary.
func (f *Function) Places() []trace.Place {
	result := f.result.Load()
	if result == nil {
		result = &summary.Result{}
		decode(f.encoded(), &rules.Outcome{Result: result}, codeRecords)
	}
	return result.Places
}

// decodeResult gives that of unknown code for what cannot be read.
func decodeResult(data []byte, writesOf func(key ir.Name) []ir.Name) (result *summary.Result, weight int) {
	var writes writes
	c := codec{data: data, reading: true}
	result = &summary.Result{}
	codeRecords(&c, &rules.Outcome{Result: result})
	c.recent = [recentNumbers]uint64{}
	codeSummary(&c, &result.Summary)
	if codeWrites(&c, &writes); c.failed {
		return &summary.Result{Summary: summary.Summary{Unknown: true}}, 0
	}
	result.Writes = writes.all(writesOf)
	return result, writes.weigh(len(data), result.Writes)
}
