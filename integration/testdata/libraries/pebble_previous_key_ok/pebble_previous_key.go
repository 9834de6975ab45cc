// The first key is a copy.
package pebblepreviouskey

import (
	"bytes"

	"github.com/cockroachdb/pebble/v2"
)

func IsSingle(it *pebble.Iterator) bool {
	if !it.First() {
		return false
	}
	first := bytes.Clone(it.Key())
	return it.Last() && bytes.Equal(first, it.Key())
}
