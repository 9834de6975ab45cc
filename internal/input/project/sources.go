package project

import (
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
	for _, p := range s.projects {
		if real, err := p.FS.Resolve(path); err == nil && (Contains(p.Root, real) || p.imported[real]) {
			file, _ = p.FS.Read(real) // the finding stands without its excerpt
			break
		}
	}
	s.files[path] = file
	return file
}
