// Package jsonl reads and writes the benchmarks' data: one JSON object on each line.
package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// Record is a line that can say what is wrong with it.
type Record interface{ Validate() error }

// Read returns the records of the files, in order.
func Read[T Record](files ...string) ([]T, error) {
	var all []T
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		records, err := Decode[T](file, text)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	return all, nil
}

// Decode parses the text of the named file. An unknown key is an error, since a misspelt one would change a figure.
func Decode[T Record](name string, text []byte) ([]T, error) {
	var records []T
	for i, line := range bytes.Split(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\n")) {
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		for len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
			var record T
			err := decoder.Decode(&record)
			if err == nil {
				err = record.Validate()
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
			records = append(records, record)
		}
	}
	return records, nil
}

// EncodeSorted returns the records as sorted lines, without repeats.
func EncodeSorted[T Record](records []T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return nil, err
		}
	}
	lines := slices.SortedFunc(bytes.Lines(out.Bytes()), bytes.Compare)
	return bytes.Join(slices.CompactFunc(lines, bytes.Equal), nil), nil
}
