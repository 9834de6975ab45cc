package resultcache

import (
	"encoding/binary"
	"math/bits"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// codec either writes values or reads them, so that one function describes a type for both.
// Past damage it reads zeros, and is marked as failed.
type codec struct {
	data            []byte
	reading, failed bool
	unplaced        bool // it writes no positions, for a comparison
	recent          [recentNumbers]uint64
}

// A number's first byte is all of a small one, or says how many bytes follow, or names one of eight bytes that came lately: a hash, as a rule.
const (
	smallNumbers  = 120
	recentNumbers = 128
)

// restart begins to write something that can be read by itself.
func (c *codec) restart() *codec {
	*c = codec{data: c.data[:0]}
	return c
}

func encode[T any](value *T, code func(*codec, *T)) []byte {
	return encodeInto(256, value, code)
}

// encodeInto is for a value whose size is about known, which saves growing a large buffer.
func encodeInto[T any](size int, value *T, code func(*codec, *T)) []byte {
	c := codec{data: make([]byte, 0, size)}
	code(&c, value)
	return c.data
}

func decode[T any](data []byte, value *T, code func(*codec, *T)) bool {
	c := codec{data: data, reading: true}
	code(&c, value)
	return !c.failed
}

func (c *codec) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.data, c.failed = nil, true
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

type integer interface {
	~int | ~int8 | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

func number[T integer](c *codec, n *T) {
	if c.reading {
		folded := c.read()
		*n = T(int64(folded>>1) ^ -int64(folded&1))
	} else if folded := uint64(int64(*n)<<1 ^ int64(*n)>>63); folded < smallNumbers {
		c.data = append(c.data, byte(folded))
	} else {
		c.write(folded)
	}
}

func (c *codec) write(n uint64) {
	size := (bits.Len64(n) + 7) / 8
	if place := n % recentNumbers; c.recent[place] == n {
		c.data = append(c.data, byte(smallNumbers+8+place))
		return
	} else if size == 8 {
		c.recent[place] = n
	}
	c.data = binary.LittleEndian.AppendUint64(append(c.data, byte(smallNumbers+size-1)), n)
	c.data = c.data[:len(c.data)-8+size]
}

func (c *codec) read() (n uint64) {
	if len(c.data) == 0 {
		c.failed = true
		return 0
	}
	first := c.data[0]
	switch c.data = c.data[1:]; {
	case first < smallNumbers:
		return uint64(first)
	case first >= smallNumbers+8:
		return c.recent[first-smallNumbers-8]
	}
	taken := c.take(int(first-smallNumbers) + 1)
	if len(taken) == 8 {
		n = binary.LittleEndian.Uint64(taken)
		c.recent[n%recentNumbers] = n
		return n
	}
	for i, b := range taken {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func numbers[T integer](c *codec, all ...*T) {
	for _, n := range all {
		number(c, n)
	}
}

func name(c *codec, n *ir.Name) { number(c, n) }

func flags(c *codec, all ...*bool) {
	var set uint32
	for i, flag := range all {
		if *flag {
			set |= 1 << i
		}
	}
	if number(c, &set); c.reading {
		for i, flag := range all {
			*flag = set&(1<<i) != 0
		}
	}
}

func blob(c *codec, data *[]byte) {
	size := len(*data)
	if number(c, &size); c.reading {
		*data = c.take(size)
	} else {
		c.data = append(c.data, *data...)
	}
}

func text(c *codec, s *string) {
	data := []byte(*s)
	if blob(c, &data); c.reading {
		*s = string(data)
	}
}

func list[T any](c *codec, items *[]T, code func(*codec, *T)) {
	count := len(*items)
	if number(c, &count); c.reading && count != 0 {
		if count < 0 || count > len(c.data) { // every item takes a byte at least
			c.take(-1)
			return
		}
		*items = make([]T, count)
	}
	for i := range *items {
		code(c, &(*items)[i])
	}
}
