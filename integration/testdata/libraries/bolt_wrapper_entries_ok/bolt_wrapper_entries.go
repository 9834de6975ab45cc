// The entries are copies.
package boltwrapperentries

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

type Store struct{ db *bolt.DB }

type Entry struct {
	Name  string
	Value []byte
}

func (s *Store) read(visit func(*bolt.Bucket) error) error {
	return s.db.View(func(tx *bolt.Tx) error { return visit(tx.Bucket([]byte("items"))) })
}

func (s *Store) All() ([]Entry, error) {
	var entries []Entry
	err := s.read(func(b *bolt.Bucket) error {
		return b.ForEach(func(k, v []byte) error {
			entries = append(entries, Entry{string(k), bytes.Clone(v)})
			return nil
		})
	})
	return entries, err
}
