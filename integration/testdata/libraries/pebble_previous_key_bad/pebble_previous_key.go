// The first key is compared after the iterator has moved.
package pebblepreviouskey

import (
	"bytes"

	"github.com/cockroachdb/pebble/v2"
)

func IsSingle(it *pebble.Iterator) bool {
	if !it.First() {
		return false
	}
	first := it.Key()
	return it.Last() && bytes.Equal(first, it.Key()) // want
}
