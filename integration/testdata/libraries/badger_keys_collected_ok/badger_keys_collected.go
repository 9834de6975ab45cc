// Each key is copied.
package badgerkeyscollected

import (
	"github.com/dgraph-io/badger/v4"
)

func Keys(db *badger.DB) (keys [][]byte, err error) {
	err = db.View(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.DefaultIteratorOptions)
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			keys = append(keys, it.Item().KeyCopy(nil))
		}
		return nil
	})
	return keys, err
}
