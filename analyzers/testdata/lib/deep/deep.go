// Package deep is imported only through lib, so its facts must travel two steps.
package deep

import "os"

type Journal struct{ file *os.File }

func Open(path string) (*Journal, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &Journal{file}, nil
}

func (j *Journal) Append(entry []byte) error {
	_, err := j.file.Write(entry)
	return err
}

func (j *Journal) Close() error { return j.file.Close() }
