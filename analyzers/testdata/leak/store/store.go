// Package store has resources of its own, for callers in another package.
package store

import "os"

type Table struct{ file *os.File }

func Load(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Table{file}, nil
}

func (t *Table) Check() error { _, err := t.file.Stat(); return err }
func (t *Table) Close() error { return t.file.Close() }

var cache = map[string]*Table{}

// Cached keeps what it returns.
func Cached(path string) (*Table, error) {
	table, err := Load(path)
	if err != nil {
		return nil, err
	}
	cache[path] = table
	return table, nil
}

// Forget has an error only for form's sake.
func Forget(path string) error {
	delete(cache, path)
	return nil
}
