package project

import (
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/internal/input/source"
)

// Sources reads the files that a report may quote: those of the projects, and of packages named as targets.
type Sources struct {
	projects []*Project
	files    map[string]*source.File
}

// NewSources returns a reader that keeps what it has read.
func NewSources(projects ...*Project) *Sources {
	return &Sources{projects: projects, files: map[string]*source.File{}}
}

// File returns nil for a file that cannot be read, or that lies outside, however it is reached.
func (s *Sources) File(path string) *source.File {
	file, known := s.files[path]
	if known {
		return file
	}
	real, err := filepath.EvalSymlinks(path)
	inside := func(p *Project) bool { return Contains(p.Root, real) || p.imported[real] }
	if err == nil && slices.ContainsFunc(s.projects, inside) {
		file, _ = source.Read(real) // the finding stands without its excerpt
	}
	s.files[path] = file
	return file
}
