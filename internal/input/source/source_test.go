package source

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestDecodeAndEncode(t *testing.T) {
	for name, c := range map[string]struct{ data, text string }{
		"empty":              {"", ""},
		"UTF-8":              {"é\r\n", "é\r\n"},
		"UTF-8 with a mark":  {"\xef\xbb\xbfa", "a"},
		"UTF-16LE":           {"\xff\xfea\x00\xe9\x00", "aé"},
		"UTF-16BE":           {"\xfe\xff\x00a\x00\xe9", "aé"},
		"UTF-16LE, unmarked": {"i\x00n\x00t\x00", "int"},
		"UTF-16BE, unmarked": {"\x00i\x00n\x00t", "int"},
		"Latin-1":            {"\"caf\xe9\\\"\"", `"café\""`},
		"Shift-JIS":          {"// \x95\\\nx", "// 表\nx"},
	} {
		file, err := Decode([]byte(c.data))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if string(file.Text) != c.text {
			t.Errorf("%s: decoded to %q, want %q", name, file.Text, c.text)
		}
		if got := file.Encode(file.Text); string(got) != c.data {
			t.Errorf("%s: encoded to %q, want %q", name, got, c.data)
		}
	}
}

func TestPositions(t *testing.T) {
	file := &File{Text: []byte("a\r\nbc\rd\n\ne")}
	for n, want := range []string{"", "a", "bc", "d", "", "e", ""} {
		if got := file.Line(n); string(got) != want {
			t.Errorf("line %d is %q, want %q", n, got, want)
		}
	}
	if line, column := file.Position(4); line != 2 || column != 2 {
		t.Errorf("offset 4 is at %d:%d, want 2:2", line, column)
	}
	for offset := range len(file.Text) + 1 {
		if got := file.Offset(file.Position(offset)); got != offset {
			t.Errorf("offset %d came back as %d", offset, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	binary, huge := filepath.Join(dir, "binary"), filepath.Join(dir, "huge")
	elf := append([]byte("\x7fELF"), bytes.Repeat([]byte{0}, 60)...)
	if err := errors.Join(os.WriteFile(binary, elf, 0o600), os.WriteFile(huge, nil, 0o600), os.Truncate(huge, MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{dir: ErrNotRegular, binary: ErrBinary, huge: ErrTooLarge} {
		if _, err := Read(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
