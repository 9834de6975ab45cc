package resultcache

import (
	"encoding/binary"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// codec either writes values or reads them, so that one function describes a type for both.
// Past damage it reads zeros, and is marked as failed.
type codec struct {
	data            []byte
	reading, failed bool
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
	~int | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

func number[T integer](c *codec, n *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	value, size := binary.Varint(c.data)
	if size == 0 {
		size = -1
	}
	c.take(size)
	*n = T(value)
}

func numbers[T integer](c *codec, all ...*T) {
	for _, n := range all {
		number(c, n)
	}
}

// name takes eight bytes, as hashes do not shrink.
func name(c *codec, n *ir.Name) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint64(c.data, uint64(*n))
	} else if taken := c.take(8); taken != nil {
		*n = ir.Name(binary.LittleEndian.Uint64(taken))
	}
}

func flags(c *codec, all ...*bool) {
	var bits uint32
	for i, flag := range all {
		if *flag {
			bits |= 1 << i
		}
	}
	if number(c, &bits); c.reading {
		for i, flag := range all {
			*flag = bits&(1<<i) != 0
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
