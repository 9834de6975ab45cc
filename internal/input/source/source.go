// Package source reads text files as people save them, and maps offsets to lines and columns.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
	"unicode/utf16"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 32 << 20

// The reasons for which a file is refused. They come wrapped in an *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrBinary     = errors.New("not a text file")
	ErrTooLarge   = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
)

// File is a decoded text file. Its methods may be called from several goroutines.
type File struct {
	// Text is UTF-8, without a byte order mark, and keeps the file's line endings.
	Text []byte

	format    format
	indexOnce sync.Once
	starts    []int32 // of each line
}

// Read reads and decodes a file on the disk. It never blocks on a FIFO or a device.
func Read(path string) (*File, error) { return (*FS)(nil).Read(path) }

func refusal(path string, why error) error {
	return &fs.PathError{Op: "read", Path: path, Err: why}
}

func readRegular(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, refusal(path, ErrNotRegular)
	case info.Size() > MaxSize:
		return nil, refusal(path, ErrTooLarge)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(f); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func (f *File) lineStarts() []int32 {
	f.indexOnce.Do(func() {
		f.starts = append(make([]int32, 0, len(f.Text)/32+1), 0)
		for _, end := range [...]byte{'\n', '\r'} {
			sorted := len(f.starts)
			for next := 0; ; {
				length := bytes.IndexByte(f.Text[next:], end)
				if length < 0 {
					break
				}
				if next += length + 1; end == '\n' || next == len(f.Text) || f.Text[next] != '\n' {
					f.starts = append(f.starts, int32(next))
				}
			}
			if sorted > 1 && sorted < len(f.starts) {
				slices.Sort(f.starts)
			}
		}
	})
	return f.starts
}

// LineCount returns the number of lines. What follows the last line ending is a line, even if empty.
func (f *File) LineCount() int { return len(f.lineStarts()) }

// Position returns the line and the byte column, both from 1, of an offset in Text.
// Lines end at LF, CRLF or a lone CR.
func (f *File) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(f.Text))
	starts := f.lineStarts()
	line, found := slices.BinarySearch(starts, int32(offset))
	if found {
		line++
	}
	return line, offset - int(starts[line-1]) + 1
}

// Offset is the inverse of Position. A column past the line's end gives the start of
// the next line, and a line past the last gives the end of Text.
func (f *File) Offset(line, column int) int {
	starts := f.lineStarts()
	if line < 1 {
		return 0
	}
	if line > len(starts) {
		return len(f.Text)
	}
	end := len(f.Text)
	if line < len(starts) {
		end = int(starts[line])
	}
	return min(int(starts[line-1])+max(column, 1)-1, end)
}

// Line returns line n, from 1, without its ending, or nil if there is no such line.
func (f *File) Line(n int) []byte {
	if n < 1 || n > f.LineCount() {
		return nil
	}
	return bytes.TrimRight(f.Text[f.Offset(n, 1):f.Offset(n+1, 1)], "\r\n")
}

// UTF16Column turns a column that counts a line's bytes into one that counts UTF-16 code units. Both start at 1.
func UTF16Column(line []byte, byteColumn int) int {
	column := 1
	for _, r := range string(line[:min(byteColumn-1, len(line))]) {
		column += utf16.RuneLen(r)
	}
	return column
}
