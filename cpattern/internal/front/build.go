package front

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/compdb"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/internal/finding"
)

// readDatabases takes how each file is compiled from the compilation
// database in the root or, failing that, from those in the folders just below.
func (l *Loader) readDatabases() {
	l.commands = map[string]expand.Config{}
	for _, file := range slices.Backward(l.findDatabases()) { // so that the first has the last word
		database, err := compdb.Read(l.index, file)
		if err != nil {
			l.skips = append(l.skips, l.skippedFile(file, "not a usable compilation database: "+err.Error()))
			continue
		}
		maps.Copy(l.commands, database.Commands)
		for _, problem := range database.Problems {
			l.warn(file, problem)
		}
	}
}

func (l *Loader) findDatabases() []string {
	if l.index.Has(compdb.Name) {
		return []string{compdb.Name}
	}
	var found []string
	for _, file := range l.Files {
		if path.Base(file) == compdb.Name && strings.Count(file, "/") == 1 {
			found = append(found, file)
		}
	}
	entries, _ := os.ReadDir(l.Root) // whoever listed the files has said why not
	for _, entry := range entries {
		file := path.Join(entry.Name(), compdb.Name)
		if entry.IsDir() && !l.index.Has(file) && l.FS.IsRegular(l.index.Absolute(file)) && l.mayBorrow(file) {
			found = append(found, file)
		}
	}
	return found
}

func (l *Loader) warn(file, message string) {
	l.warnings = append(l.warnings, finding.Warning{Location: finding.Location{File: l.index.Absolute(file)}, Message: message})
}

func (l *Loader) mayBorrow(file string) bool { return l.MayBorrow != nil && l.MayBorrow(file) }

// maxBorrowed bounds the search of include folders, one of which may be the root.
const maxBorrowed = 200_000

var buildProducts = strings.Fields(".o .obj .lo .a .la .so .ko .d .cmd .gcno .gcda .Po .Plo .pch .gch")

// borrowIncludable adds the files that the include path reaches and that were not
// listed, such as those of a build folder that git ignores. Only an #include leads to them.
func (l *Loader) borrowIncludable() {
	if l.MayBorrow == nil {
		return
	}
	folders := map[string]bool{}
	for _, dir := range l.IncludeDirs {
		folders[path.Clean(dir)] = true
	}
	for _, command := range l.commands {
		for _, dir := range slices.Concat(command.QuoteDirs, command.Dirs, command.LateDirs) {
			folders[dir] = true
		}
		for _, file := range command.Forced {
			if !l.index.Has(file) {
				folders[path.Dir(file)] = true
			}
		}
	}
	entered := map[string]bool{}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		if _, err := l.index.Contained(dir); err == nil && !strings.HasPrefix(dir, "..") {
			l.borrowBelow(dir, entered)
		}
	}
	if len(l.borrowed) == maxBorrowed {
		l.warn(".", "the include folders hold too many ignored files, and not all can be included")
	}
	if len(l.borrowed) > 0 {
		l.Files = slices.Sorted(slices.Values(slices.AppendSeq(l.Files, maps.Keys(l.borrowed))))
		l.index = index.New(l.FS, l.Root, l.Files)
		l.index.Borrowed = l.borrowed
	}
}

func (l *Loader) borrowBelow(dir string, entered map[string]bool) {
	if entered[dir] {
		return
	}
	entered[dir] = true
	entries, _ := os.ReadDir(l.index.Absolute(dir)) // what an overlay adds is listed, and a missing header is normal
	for _, entry := range entries {
		switch file := path.Join(dir, entry.Name()); {
		case len(l.borrowed) == maxBorrowed:
			return
		case entry.IsDir():
			if !strings.HasPrefix(entry.Name(), ".") {
				l.borrowBelow(file, entered)
			}
		case !l.index.Has(file) && !slices.Contains(buildProducts, path.Ext(file)) && l.mayBorrow(file):
			l.borrowed[file] = true
		}
	}
}
