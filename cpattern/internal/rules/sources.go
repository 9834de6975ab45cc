package rules

import (
	"path/filepath"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Sources reads, on demand, the files that findings point into.
type Sources struct {
	fs    *source.FS
	root  string
	files map[ir.Name]*source.File
}

// NewSources returns the sources of the project at root.
func NewSources(fs *source.FS, root string) *Sources {
	return &Sources{fs: fs, root: root, files: map[ir.Name]*source.File{}}
}

func (s *Sources) path(file ir.Name) string { return s.absolute(file.String()) }

func (s *Sources) absolute(file string) string {
	return filepath.Join(s.root, filepath.FromSlash(file))
}

// file returns nil when the file has gone, or shrunk, since it was analyzed.
func (s *Sources) file(span ir.Span) *source.File {
	file, known := s.files[span.File]
	if !known {
		file, _ = s.fs.Read(s.path(span.File))
		s.files[span.File] = file
	}
	if file == nil || int(span.End) > len(file.Text) || span.Start > span.End {
		return nil
	}
	return file
}

// WasRead reports whether a file's text has been asked for.
func (s *Sources) WasRead(file ir.Name) bool {
	_, known := s.files[file]
	return known
}

// Locate returns the span's lines and columns.
func (s *Sources) Locate(span ir.Span) finding.Location {
	location := finding.Location{File: s.path(span.File)}
	if file := s.file(span); file != nil {
		location.Line, location.Column = file.Position(int(span.Start))
		location.EndLine, location.EndColumn = file.Position(int(span.End))
	}
	return location
}

// Around returns the text of the span's file before the span, and from its start on.
func (s *Sources) Around(span ir.Span) (before, from []byte) {
	if span.File == 0 || s.file(span) == nil {
		return nil, nil
	}
	return s.file(span).Text[:span.Start], s.file(span).Text[span.Start:]
}

// text returns the span's code on one line.
func (s *Sources) text(span ir.Span) string {
	if span.File == 0 || s.file(span) == nil {
		return ""
	}
	return strings.Join(strings.Fields(string(s.file(span).Text[span.Start:span.End])), " ")
}

const maxQuoted = 60

func code(text string) string {
	if runes := []rune(text); len(runes) > maxQuoted {
		text = string(runes[:maxQuoted-3]) + "..."
	}
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}

func (s *Sources) step(span ir.Span, message string) finding.Step {
	return finding.Step{Location: s.Locate(span), Message: message}
}
