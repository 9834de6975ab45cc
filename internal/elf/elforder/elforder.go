// Package elforder reads the order in which a linked file runs its destructors, for --binary.
package elforder

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/elf/elffile"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// Binary is the destructors of one program or shared library.
type Binary struct {
	name string
	// runs holds, in the order of running, the symbols of each destructor. It has none if they were stripped.
	runs [][]elffile.Function
	// unreadable says why no order is known, if none is.
	unreadable string
}

// Open reads a program or shared library. It does not load it.
func Open(path string) (*Binary, error) {
	file, size, err := elffile.OpenRegular(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer func() { _ = file.Close() }()
	binary, err := read(file, size, filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return binary, nil
}

func read(reader io.ReaderAt, size int64, name string) (*Binary, error) {
	file, err := elffile.Read(reader, size)
	if err != nil {
		return nil, err
	}
	if file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN {
		return nil, errors.New("not a linked program or shared library")
	}
	if file.IsDebugFile() {
		return nil, errors.New("a separate debug file has no list of destructors: name the unstripped program or library")
	}
	symbols := map[uint64][]elffile.Function{}
	for _, function := range file.Functions() {
		symbols[function.Address] = append(symbols[function.Address], function)
	}
	binary := &Binary{name: name}
	if table := file.SectionTable; table.Count > 0 && len(file.Sections) == 0 {
		binary.unreadable = "its section headers are damaged"
	}
	for _, list := range file.Hooks() {
		if list.Name != elffile.FiniArray {
			continue
		}
		if list.Unmapped {
			binary.unreadable = "its `.fini_array` is damaged"
		}
		for _, hook := range slices.Backward(list.Entries) {
			if !hook.Unknown {
				binary.runs = append(binary.runs, symbols[hook.Address])
			}
		}
	}
	return binary, file.Err()
}

// Annotate adds to the message of each c-destructor-order finding what this build does.
// It belongs after anything that identifies findings by their message, such as a baseline.
func (b *Binary) Annotate(findings []finding.Finding) {
	for i := range findings {
		if f := &findings[i]; f.Rule == rules.CDestructorOrder {
			f.Message = strings.TrimSuffix(f.Message, ".") + ". " + b.verdict(f.Destructors)
		}
	}
}

func (b *Binary) verdict(pair *finding.DestructorPair) string {
	if pair == nil {
		return fmt.Sprintf("Link order does not decide this, in `%s` or in any other build", b.name)
	}
	releasers, users := b.positions(pair.Releaser), b.positions(pair.User)
	unknown := fmt.Sprintf("Cannot tell the order in `%s`: ", b.name)
	switch {
	case b.unreadable != "":
		return unknown + b.unreadable
	case (releasers == nil || users == nil) && b.hasNamelessDestructor():
		return unknown + "its symbols are stripped"
	case releasers == nil:
		return unknown + fmt.Sprintf("%s is not among its destructors", describe(pair.Releaser))
	case users == nil:
		return unknown + fmt.Sprintf("%s is not among its destructors", describe(pair.User))
	case slices.Max(releasers) < slices.Min(users):
		return fmt.Sprintf("`%s` runs them in the fatal order: %s, then %s", b.name, describe(pair.Releaser), describe(pair.User))
	case slices.Max(users) < slices.Min(releasers):
		return fmt.Sprintf("`%s` is safe only by luck of link order: it runs %s, then %s", b.name, describe(pair.User), describe(pair.Releaser))
	}
	return unknown + "several of its destructors have the same name and file name"
}

func (b *Binary) hasNamelessDestructor() bool {
	return slices.ContainsFunc(b.runs, func(symbols []elffile.Function) bool { return len(symbols) == 0 })
}

// positions returns when the destructors that could be symbol run. Static functions often
// share a macro-made name, so the source file tells them apart where the table has it.
func (b *Binary) positions(symbol finding.Symbol) []int {
	var sameFile, noFile []int
	for position, symbols := range b.runs {
		for _, function := range symbols {
			// Compilers add suffixes such as .lto_priv.0 to the names of static functions.
			if name, _, _ := strings.Cut(function.Name, "."); name != symbol.Name {
				continue
			}
			source := path.Base(function.Source)
			if source == filepath.Base(symbol.File) {
				sameFile = append(sameFile, position)
			} else if path.Ext(source) != ".c" {
				// No file, or the one that link-time optimization makes up.
				noFile = append(noFile, position)
			}
		}
	}
	if sameFile != nil {
		return sameFile
	}
	return noFile
}

func describe(symbol finding.Symbol) string {
	return fmt.Sprintf("`%s` (%s)", symbol.Name, filepath.Base(symbol.File))
}
