package lsp

import (
	"path/filepath"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
)

// pathOf returns the path by which findings name a document, which need not exist yet.
func pathOf(name uri.URI) (path string, isFile bool) {
	if !name.IsFile() {
		return "", false
	}
	path = filepath.Clean(name.FsPath())
	return project.Real(filepath.Join(project.Real(filepath.Dir(path)), filepath.Base(path))), true
}

// uriOf prefers the client's own spelling.
func (r result) uriOf(path string) uri.URI {
	if open, isOpen := r.documents[path]; isOpen {
		return open.uri
	}
	return uri.File(path)
}

func (r result) rangeOf(at finding.Location) protocol.Range {
	if at.Line < 1 {
		return protocol.Range{}
	}
	file := r.Sources.File(at.File)
	position := func(line, column int) protocol.Position {
		if column = max(column, 1); file != nil {
			column = source.UTF16Column(file.Line(line), column)
		}
		return protocol.Position{Line: uint32(line - 1), Character: uint32(column - 1)}
	}
	start := position(at.Line, at.Column)
	if at.EndLine < at.Line {
		return protocol.Range{Start: start, End: start}
	}
	return protocol.Range{Start: start, End: position(at.EndLine, at.EndColumn)}
}

// offsetOf returns the byte offset of a position, whose column counts UTF-16 code units.
func offsetOf(file *source.File, at protocol.Position) int {
	offset, line := file.Offset(int(at.Line)+1, 1), file.Line(int(at.Line)+1)
	for units := 0; units < int(at.Character) && len(line) > 0; {
		r, size := utf8.DecodeRune(line)
		offset, line, units = offset+size, line[size:], units+utf16.RuneLen(r)
	}
	return offset
}

// applyChange takes ranges too: some clients send them whatever the server has asked for.
func applyChange(text []byte, change protocol.TextDocumentContentChangeEvent) []byte {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangeWholeDocument:
		return []byte(change.Text)
	case *protocol.TextDocumentContentChangePartial:
		file := &source.File{Text: text}
		start := offsetOf(file, change.Range.Start)
		return slices.Concat(text[:start], []byte(change.Text), text[max(start, offsetOf(file, change.Range.End)):])
	}
	return text
}
