package source

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// format is how a file was saved.
type format struct {
	mark  string            // the byte order mark
	codec encoding.Encoding // nil for UTF-8
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	markedFormats = []format{{"\xef\xbb\xbf", nil}, {"\xff\xfe", utf16LE}, {"\xfe\xff", utf16BE}}
)

// sniffLength is how much of a file decides whether it is binary or unmarked UTF-16.
const sniffLength = 8000

// Decode decodes the contents of a file: UTF-8, UTF-16, Shift-JIS, or failing those
// Latin-1. It accepts only a decoding that Encode turns back into the same bytes.
func Decode(data []byte) (*File, error) {
	for _, candidate := range likelyFormats(data) {
		file := &File{Text: data[len(candidate.mark):], format: candidate}
		if candidate.codec != nil {
			var err error
			file.Text, err = candidate.codec.NewDecoder().Bytes(file.Text)
			if err != nil || !bytes.Equal(file.Encode(file.Text), data) {
				continue
			}
		}
		if bytes.IndexByte(file.Text[:min(len(file.Text), sniffLength)], 0) < 0 {
			return file, nil
		}
	}
	return nil, ErrBinary
}

func likelyFormats(data []byte) []format {
	for _, marked := range markedFormats {
		if bytes.HasPrefix(data, []byte(marked.mark)) {
			return []format{marked}
		}
	}
	if head := data[:min(len(data), sniffLength)]; bytes.IndexByte(head, 0) >= 0 {
		return unmarkedUTF16(head)
	}
	if utf8.Valid(data) {
		return []format{{}}
	}
	if looksJapanese(data) {
		return []format{{codec: japanese.ShiftJIS}, {codec: charmap.ISO8859_1}}
	}
	return []format{{codec: charmap.ISO8859_1}}
}

// unmarkedUTF16 recognizes text that is mostly ASCII by its alternating zero bytes.
func unmarkedUTF16(head []byte) []format {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch most := len(head) / 3; {
	case zeros[1] > most:
		return []format{{codec: utf16LE}}
	case zeros[0] > most:
		return []format{{codec: utf16BE}}
	}
	return nil
}

// looksJapanese looks for what Western text lacks: a Shift-JIS lead byte that is a control
// character in Latin-1, before a backslash or another byte outside ASCII. The encoding matters
// because the second byte of a character can be a backslash.
func looksJapanese(data []byte) bool {
	for i := 0; i+1 < len(data); i++ {
		if data[i] >= 0x81 && data[i] <= 0x9f && (data[i+1] >= 0x80 || data[i+1] == '\\') {
			return true
		}
	}
	return false
}

// Encode returns text as the file would store it, with its byte order mark if it has one.
// A character that the encoding lacks becomes its substitute character.
func (f *File) Encode(text []byte) []byte {
	if f.format.codec != nil {
		// With unsupported characters replaced, these encoders cannot fail.
		text, _ = encoding.ReplaceUnsupported(f.format.codec.NewEncoder()).Bytes(text)
	}
	return slices.Concat([]byte(f.format.mark), text)
}
