package ir

import (
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Spelling numbers a text that has been interned. The numbers are dense, and are handed out as goroutines come.
type Spelling int32

// Punctuators are the spellings from 1 on, so that they can be constants. That of the empty text is 0.
const Punctuators = `( ) [ ] { } , ; : ? . -> ... # ## ! ~ ++ -- && || == != < <= > >=
	+ - * / % << >> & | ^ = += -= *= /= %= <<= >>= &= |= ^=`

func init() {
	Intern("")
	for text := range strings.FieldsSeq(Punctuators + " case") {
		Intern(text)
	}
}

// A large project has millions of spellings, so their table holds next to no pointers for the garbage collector to follow.
const (
	chunkSize  = 1 << 12
	pageSize   = 16 << 10
	shardCount = 16
)

type spelled struct {
	name Name
	page int32
	// These say where the text lies in its page.
	start, size uint32
}

// chunked is an array that grows without moving, so it can be read without a lock.
type chunked[T any] struct {
	count  atomic.Int32
	chunks [1 << 16]atomic.Pointer[[chunkSize]T]
}

func (c *chunked[T]) add(item T) int32 {
	index := c.count.Add(1) - 1
	if chunk := &c.chunks[index/chunkSize]; chunk.Load() == nil {
		chunk.CompareAndSwap(nil, new([chunkSize]T))
	}
	*c.at(index) = item
	return index
}

func (c *chunked[T]) at(index int32) *T {
	return &c.chunks[uint32(index)/chunkSize].Load()[uint32(index)%chunkSize]
}

var (
	spellings chunked[spelled]
	pages     chunked[[]byte] // whose bytes are written once
	shards    [shardCount]shard
)

type shard struct {
	sync.RWMutex
	byName Table[Spelling]
	page   int32 // that is being filled
	used   int
	room   []byte
}

// shardOf goes by the high bits, as a Table goes by the low ones.
func shardOf(name Name) *shard { return &shards[name>>56%shardCount] }

// InternBytes interns a text whose hash is name.
func InternBytes(text []byte, name Name) Spelling {
	s := shardOf(name)
	s.Lock()
	defer s.Unlock()
	if known, found := s.byName.Get(name); found {
		return known
	}
	if s.room == nil || s.used+len(text) > len(s.room) {
		s.room, s.used = make([]byte, max(pageSize, len(text))), 0
		s.page = pages.add(s.room)
	}
	added := Spelling(spellings.add(spelled{name, s.page, uint32(s.used), uint32(len(text))}))
	s.byName.Set(name, added)
	s.used += copy(s.room[s.used:], text)
	return added
}

func spellingOf(name Name) (Spelling, bool) {
	s := shardOf(name)
	s.RLock()
	defer s.RUnlock()
	return s.byName.Get(name)
}

// Name returns the hash of the text.
func (s Spelling) Name() Name { return spellings.at(int32(s)).name }

func (s Spelling) String() string {
	at := spellings.at(int32(s))
	return unsafe.String(unsafe.SliceData((*pages.at(at.page))[at.start:]), at.size)
}
