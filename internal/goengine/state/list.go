package state

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
)

// MaxElements is how long a list may be for each of its elements to be followed.
const MaxElements = 3

// KnownLength returns the length of a slice literal, or of a slice that was given its elements, and otherwise -1.
func KnownLength(list *Term) int {
	if array, ok := types.Unalias(shape.Pointee(list.Type)).(*types.Array); ok {
		return int(array.Len())
	}
	if list.Count > 0 {
		return int(list.Count)
	}
	return -1
}

// isPastTheEnd reports whether an address is that of an element which its list is too short to have. No real path gets there.
func isPastTheEnd(address *Term) bool {
	if address.Kind != Member || !strings.HasPrefix(address.Name, "[") {
		return false
	}
	index, err := strconv.Atoi(strings.Trim(address.Name, "[]"))
	length := KnownLength(address.Base)
	return err == nil && 0 <= length && length <= index
}

// Elements returns what a short list holds, or nil if some of it is not known.
func (s *State) Elements(list *Term) []*Term {
	count := KnownLength(list)
	if count > MaxElements {
		return nil
	}
	var elements []*Term
	for i := range count {
		element := Peek(s.Element(list, s.Constant(int64(i))))
		if element == nil {
			return nil
		}
		elements = append(elements, element)
	}
	return elements
}

// SetElements gives a new slice its elements, unless they are too many.
func (s *State) SetElements(list *Term, elements []*Term) {
	if len(elements) > MaxElements {
		return
	}
	list.Count = int8(len(elements))
	for i, element := range elements {
		s.Store(s.Element(list, s.Constant(int64(i))), element)
	}
}
