package link

import (
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
)

// buildFiles maps the name of a build file to what in it declares a program or a shared library.
var buildFiles = map[string]*regexp.Regexp{
	"Makefile.am":    regexp.MustCompile(`(?m)^\s*(\w*(lib|module|plugin)\w*_LTLIBRARIES|\w+_PROGRAMS)\s*\+?=`),
	"CMakeLists.txt": regexp.MustCompile(`(?i)executable\s*\(|library\s*\([^)]*\b(SHARED|MODULE)\b`),
	"meson.build":    regexp.MustCompile(`\b(executable|library|shared_library|shared_module|both_libraries)\s*\(`),
	"Makefile":       regexp.MustCompile(`-shared|LIBRARY_NAME|\.so\b`),
}

// sharedTargets and programTargets tell the two apart, in any build file.
var (
	sharedTargets  = regexp.MustCompile(`_LTLIBRARIES|-shared\b|(?i:library\s*\([^)]*\b(SHARED|MODULE)\b)|\b(shared_library|shared_module)\s*\(`)
	programTargets = regexp.MustCompile(`(?m)^\s*s?bin_PROGRAMS|(?i:executable\s*\()`)
)

// LinkUnits says which files end up in one program or library.
type LinkUnits struct {
	// Configured are sets of glob patterns, which take precedence.
	Configured [][]string
	Platform   string
	// Files are all the project's, of any kind, sorted.
	Files []string
	// Read returns the text of a project file, or nil.
	Read func(path string) []byte

	texts    map[string][]byte // by folder
	byFolder map[string]string
}

// Together reports whether two files can be linked into the same program or library.
func (l *LinkUnits) Together(a, b *Unit) bool {
	if layout.Platform(a.Name, l.Platform) != layout.Platform(b.Name, l.Platform) {
		return false
	}
	if a == b || a.Header || b.Header {
		return true
	}
	if first, second := l.configured(a.Name), l.configured(b.Name); len(first)+len(second) > 0 {
		return slices.ContainsFunc(first, func(unit string) bool { return slices.Contains(second, unit) })
	}
	return l.SameBuild(a, b) && (!a.hasMain() || !b.hasMain())
}

// SameBuild reports whether the nearest build file that links something is the same for both.
func (l *LinkUnits) SameBuild(a, b *Unit) bool {
	return l.builtIn(path.Dir(a.Name)) == l.builtIn(path.Dir(b.Name))
}

// IsShared reports whether the file's build makes a shared library, and no program that the file could be a part of.
func (l *LinkUnits) IsShared(unit *Unit) bool {
	shared := false
	for name := range buildFiles {
		text := l.Read(path.Join(l.Folder(unit), name))
		if programTargets.Match(text) {
			return false
		}
		shared = shared || sharedTargets.Match(text)
	}
	return shared
}

// Folder returns the nearest whose build file links something, or "" for the project's root.
func (l *LinkUnits) Folder(unit *Unit) string { return l.builtIn(path.Dir(unit.Name)) }

var mainName = ir.Hash("main")

func (u *Unit) hasMain() bool { return u.main }

func (l *LinkUnits) configured(file string) []string {
	var units []string
	for i, patterns := range l.Configured {
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), file)
		}) {
			units = append(units, strconv.Itoa(i))
		}
	}
	return units
}

// builtIn returns the nearest folder, at or above this one, whose build file links something.
func (l *LinkUnits) builtIn(folder string) string {
	if unit, known := l.byFolder[folder]; known || folder == "." {
		return unit
	}
	unit := l.builtIn(path.Dir(folder))
	for name, target := range buildFiles {
		if target.Match(l.Read(path.Join(folder, name))) {
			unit = folder
		}
	}
	if l.byFolder == nil {
		l.byFolder = map[string]string{}
	}
	l.byFolder[folder] = unit
	return unit
}

// BuildText returns what the build files at and above the file's folder say.
func (l *LinkUnits) BuildText(unit *Unit) []byte { return l.textIn(path.Dir(unit.Name)) }

// RootText is BuildText for the project's root.
func (l *LinkUnits) RootText() []byte { return l.textIn(".") }

func (l *LinkUnits) textIn(folder string) []byte {
	text, known := l.texts[folder]
	if known {
		return text
	}
	if folder != "." {
		text = slices.Clip(l.textIn(path.Dir(folder)))
	}
	for name := range buildFiles {
		if own := l.Read(path.Join(folder, name)); own != nil {
			text = append(append(text, own...), '\n')
		}
	}
	if l.texts == nil {
		l.texts = map[string][]byte{}
	}
	l.texts[folder] = text
	return text
}
