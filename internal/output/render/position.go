package render

import (
	"bytes"
	"fmt"
	"unicode/utf16"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// inUTF16 completes a range and counts its columns in UTF-16 code units. A whole file becomes its start.
func (r Report) inUTF16(at finding.Location) finding.Location {
	if at.Line < 1 {
		return finding.Location{File: at.File, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	}
	at.Column = max(at.Column, 1)
	if at.EndLine < at.Line || at.EndLine == at.Line && at.EndColumn < at.Column {
		at.EndLine, at.EndColumn = at.Line, at.Column
	}
	at.EndColumn = max(at.EndColumn, 1)
	if file := r.Source(at.File); file != nil {
		at.Column = source.UTF16Column(file.Line(at.Line), at.Column)
		at.EndColumn = source.UTF16Column(file.Line(at.EndLine), at.EndColumn)
	}
	return at
}

// lineHashes returns GitHub's primaryLocationLineHash for each line of text. Its
// upload action warns of any other value, and its REST API computes none.
func lineHashes(text []byte) []string {
	const window, multiplier, endOfFile = 100, 37, 0xffff
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	units := make([]uint16, 0, len(text)+window)
	starts := []int{0}
	for _, r := range string(text) {
		if r != ' ' && r != '\t' {
			units = utf16.AppendRune(units, r)
		}
		if r == '\n' {
			starts = append(starts, len(units))
		}
	}
	units = append(append(units, endOfFile), make([]uint16, window)...)
	seen := map[uint64]int{}
	return convert(starts, func(start int) string {
		var hash uint64
		for _, unit := range units[start : start+window] {
			hash = hash*multiplier + uint64(unit)
		}
		seen[hash]++
		return fmt.Sprintf("%x:%d", hash, seen[hash])
	})
}
