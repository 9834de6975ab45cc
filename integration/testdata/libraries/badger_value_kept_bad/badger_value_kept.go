// The value is valid only inside the callback.
package badgervaluekept

import (
	"github.com/dgraph-io/badger/v4"
)

func Get(txn *badger.Txn, key []byte) (string, error) {
	item, err := txn.Get(key)
	if err != nil {
		return "", err
	}
	var value []byte
	if err := item.Value(func(v []byte) error { value = v; return nil }); err != nil {
		return "", err
	}
	return string(value), nil // want
}
