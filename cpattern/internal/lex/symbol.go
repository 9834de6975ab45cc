package lex

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Sym is an interned spelling. Syms are dense, so tables indexed by them are slices. They
// are handed out as goroutines come, so no result may depend on their order. 0 is the empty text.
type Sym int32

const (
	chunkSize  = 1 << 12
	shardCount = 64
)

type spelling struct {
	text  string
	hash  uint64
	named atomic.Bool // ir knows the text
}

type symbolTable struct {
	count  atomic.Int32
	chunks [1 << 16]atomic.Pointer[[chunkSize]spelling]
	shards [shardCount]struct {
		sync.Mutex
		byHash map[uint64]Sym
	}
}

var symbols = newSymbolTable()

func newSymbolTable() *symbolTable {
	table := &symbolTable{}
	for i := range table.shards {
		table.shards[i].byHash = map[uint64]Sym{}
	}
	for _, text := range append([]string{""}, strings.Fields(punctuators)...) {
		table.intern([]byte(text), xxhash.Sum64String(text))
	}
	return table
}

func (t *symbolTable) intern(text []byte, hash uint64) Sym {
	shard := &t.shards[hash%shardCount]
	shard.Lock()
	defer shard.Unlock()
	sym, found := shard.byHash[hash]
	if !found {
		sym = Sym(t.count.Add(1) - 1)
		chunk := &t.chunks[sym/chunkSize]
		if chunk.Load() == nil {
			chunk.CompareAndSwap(nil, new([chunkSize]spelling))
		}
		entry := &chunk.Load()[sym%chunkSize]
		entry.text, entry.hash = string(text), hash
		shard.byHash[hash] = sym
	}
	return sym
}

// Intern returns the Sym of text.
func Intern(text string) Sym { return symbols.intern([]byte(text), xxhash.Sum64String(text)) }

func (s Sym) spelling() *spelling {
	index := uint32(max(s, 0))
	return &symbols.chunks[index/chunkSize].Load()[index%chunkSize]
}

func (s Sym) String() string { return s.spelling().text }

// Digest is a hash of the spelling, or of the index that s carries. It is the same in every run.
func (s Sym) Digest() uint64 {
	if s < 0 {
		return uint64(s)
	}
	return s.spelling().hash
}

// Name returns the spelling as the IR knows it.
func (s Sym) Name() ir.Name {
	if s <= 0 {
		return 0
	}
	entry := s.spelling()
	if !entry.named.Load() {
		ir.Intern(entry.text)
		entry.named.Store(true)
	}
	return ir.Name(entry.hash)
}

// LooksLikeMacro reports whether s is spelled as macros are: in capitals, or with two leading underscores.
func (s Sym) LooksLikeMacro() bool {
	text := s.String()
	return strings.HasPrefix(text, "__") || !strings.ContainsFunc(text, func(c rune) bool { return c >= 'a' })
}

// Table maps a Sym to a value, and can be emptied in time proportional to its use.
type Table[V comparable] struct {
	values []V
	used   []Sym
}

// Get returns the value of s, or the zero value.
func (t *Table[V]) Get(s Sym) (value V) {
	if uint(s) < uint(len(t.values)) {
		return t.values[s]
	}
	return value
}

// Set gives s a value.
func (t *Table[V]) Set(s Sym, value V) {
	if int(s) >= len(t.values) {
		t.values = append(t.values, make([]V, int(s)+1-len(t.values))...)
	}
	var zero V
	if t.values[s] == zero {
		t.used = append(t.used, s)
	}
	t.values[s] = value
}

// Clear empties the table.
func (t *Table[V]) Clear() {
	var zero V
	for _, s := range t.used {
		t.values[s] = zero
	}
	t.used = t.used[:0]
}

// Mark gives each of the words, which spaces separate, the same value.
func (t *Table[V]) Mark(value V, words string) {
	for word := range strings.FieldsSeq(words) {
		t.Set(Intern(word), value)
	}
}

// Set returns a table that is true for each of the words, which spaces separate.
func Set(words string) *Table[bool] {
	set := &Table[bool]{}
	set.Mark(true, words)
	return set
}
