package front

import (
	"slices"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Macro is the definition of one of the project's macros.
type Macro struct {
	Name string
	Span ir.Span // of the name, in the #define
	// Releases says that its own text calls something that is named as releases are.
	Releases bool
}

// macroFinder expands a file again when asked about it, so that the IR need not depend on where macros are defined.
type macroFinder struct {
	jobs map[ir.Name]*expand.Job // that has each file's code
	// expander has an index of its own, so that the loader's can go.
	expander func() *expand.Expander

	mutex sync.Mutex
	uses  map[ir.Name]map[uint32][]Macro // by file and offset
}

func (l *Loader) newMacroFinder() *macroFinder {
	m := &macroFinder{jobs: make(map[ir.Name]*expand.Job, len(l.jobs)), uses: map[ir.Name]map[uint32][]Macro{}}
	options, borrowed := l.Options, l.borrowed
	m.expander = sync.OnceValue(func() *expand.Expander {
		files := index.New(options.FS, options.Root, options.Files)
		files.Borrowed = borrowed
		return expand.New(files)
	})
	for _, file := range slices.Backward(l.Files) {
		if r := l.records[file]; r != nil && !l.absorbed[file] {
			m.jobs[ir.Hash(file)] = l.jobs[file]
			for _, inlined := range r.Inlined {
				if l.absorbed[inlined] {
					m.jobs[ir.Hash(inlined)] = l.jobs[file]
				}
			}
		}
	}
	return m
}

// MacrosAt returns the macro whose use starts a span, then those that it leads to and that call
// something or jump. The first question about a file costs as much as expanding it.
func (p *Project) MacrosAt(span ir.Span) []Macro {
	m := p.macros
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if job, known := m.jobs[span.File]; known && m.uses[span.File] == nil {
		m.uses[span.File] = m.find(span.File, *job)
	}
	return m.uses[span.File][span.Start]
}

func (m *macroFinder) find(file ir.Name, job expand.Job) map[uint32][]Macro {
	const mostPerUse = 16
	uses := map[uint32][]Macro{}
	expander := m.expander()
	expander.OnUse = func(in string, offset uint32, macro *index.Macro, definedIn string) {
		earlier := uses[offset]
		if ir.Hash(in) != file || len(earlier) == mostPerUse || len(earlier) > 0 && macro.Activity != index.Acts {
			return
		}
		found := Macro{macro.Name.String(), ir.Span{File: ir.Intern(definedIn), Start: macro.Start, End: macro.End}, macro.Effects&index.Releases != 0}
		if !slices.Contains(earlier, found) {
			uses[offset] = append(earlier, found)
		}
	}
	_, _ = expander.Expand(job) // a file that has changed since gives what it can
	return uses
}
