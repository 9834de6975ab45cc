package godriver

import (
	"encoding/binary"
	"encoding/json"

	"github.com/teardownlint/teardown/internal/finding"
)

// result is all that is kept of a unit, in memory and in the cache. The binary is part of the key, so it needs no version.
type result struct {
	Problem   string // why it was not analyzed
	Findings  []finding.Finding
	Skips     []finding.Skip
	Functions int
	Modelled  map[string]bool

	export []byte // for the type checker, without positions
	facts  []byte // a summary.Package
}

func (r *result) encode() []byte {
	head, _ := json.Marshal(r) // plain data cannot fail
	var data []byte
	for _, section := range [][]byte{head, r.export, r.facts} {
		data = append(binary.AppendUvarint(data, uint64(len(section))), section...)
	}
	return data
}

func decodeResult(data []byte) (r result, ok bool) {
	var head []byte
	for _, section := range []*[]byte{&head, &r.export, &r.facts} {
		size, width := binary.Uvarint(data)
		if width <= 0 || size > uint64(len(data)-width) {
			return r, false
		}
		*section, data = data[width:][:size], data[width:][size:]
	}
	return r, json.Unmarshal(head, &r) == nil
}
