package rules

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// fewestListed is how many of a folder's sources must be named before the list is taken to be whole.
const fewestListed = 8

// isUnbuilt reports whether the build files name most of a source's neighbours and not it, or only ship it.
func (r *reporter) isUnbuilt(unit *link.Unit) bool {
	unbuilt, known := r.unbuilt[unit]
	if known || unit.Header || layout.Platform(unit.Name, r.LinkUnits.Platform) != r.LinkUnits.Platform {
		return unbuilt
	}
	text := r.LinkUnits.BuildText(unit)
	unbuilt = (r.isPassedOver(text, unit) || r.isInUnnamedFolder(text, unit)) && !r.options().isBuiltElsewhere(unit)
	r.unbuilt[unit] = unbuilt
	return unbuilt
}

// isPassedOver is given the text of the build files at and above the source.
func (r *reporter) isPassedOver(text []byte, unit *link.Unit) bool {
	isBuilt, isShipped := mentionsOf(text, unit.Name)
	if isBuilt || isGlobbed(text, unit) {
		return false
	}
	if isShipped {
		return true
	}
	var neighbours []*link.Unit
	listed := 0
	folder, _ := path.Split(unit.Name)
	for _, other := range r.Program.Units {
		if otherFolder, _ := path.Split(other.Name); other.Header || otherFolder != folder {
			continue
		}
		if neighbours = append(neighbours, other); bytes.Contains(text, []byte(path.Base(other.Name))) {
			listed++
		}
	}
	return listed >= fewestListed && 2*listed >= len(neighbours) || listed == 0 && r.options().isLeftOut(unit, neighbours)
}

// isInUnnamedFolder reports whether one list has nearly all the project's sources, and no word of this one's folder.
func (r *reporter) isInUnnamedFolder(text []byte, unit *link.Unit) bool {
	folder := path.Dir(unit.Name)
	if folder == "." || bytes.Contains(text, []byte(path.Base(folder))) || len(text) > len(r.LinkUnits.RootText()) {
		return false
	}
	const sampled = 32
	listed, all := 0, 0
	for i := 0; i < len(r.Program.Units); i += len(r.Program.Units)/sampled + 1 {
		if other := r.Program.Units[i]; !other.Header {
			if all++; bytes.Contains(text, []byte(other.Name)) {
				listed++
			}
		}
	}
	return listed >= fewestListed && 3*listed >= 2*all
}

// mentionsOf reports whether the text names the source in Automake's list of what only goes into a release, and anywhere else but in a comment.
func mentionsOf(text []byte, source string) (isBuilt, isShipped bool) {
	stem := stemOf(source)
	for from := 0; !isBuilt; from += len(stem) {
		at := bytes.Index(text[from:], stem)
		if at < 0 || len(stem) == 0 {
			break
		}
		from += at
		assignment := bytes.TrimLeft(text[startOfAssignment(text, from):], " \t")
		if assignment[0] == '#' || isOtherFile(text[:from], text[from+len(stem):], source) {
			continue
		}
		isBuilt = !bytes.EqualFold(assignment[:min(len(assignment), len(shippedList))], shippedList)
		isShipped = isShipped || !isBuilt && bytes.HasPrefix(text[from+len(stem):], []byte(".c"))
	}
	return isBuilt, isShipped
}

var (
	shippedList = []byte("EXTRA_DIST")
	pathSoFar   = regexp.MustCompile(`(?:^|[\s"'(=])([\w./-]*)$`)
)

// isOtherFile reports whether what stands around a source's stem makes it a part of the whole name of another source, or of a header.
func isOtherFile(before, after []byte, source string) bool {
	const longestPath = 200
	if !bytes.HasPrefix(after, []byte(".c")) {
		return bytes.HasPrefix(after, []byte(".h"))
	}
	match := pathSoFar.FindSubmatch(before[max(0, len(before)-longestPath):])
	return match != nil && !strings.HasSuffix("/"+source, "/"+strings.TrimLeft(path.Clean(string(match[1])+path.Base(source)), "./"))
}

// startOfAssignment goes back over the lines that a backslash continues.
func startOfAssignment(text []byte, at int) int {
	for {
		at = bytes.LastIndexByte(text[:at], '\n')
		if at < 0 || !bytes.HasSuffix(bytes.TrimRight(text[:at], "\r"), []byte(`\`)) {
			return at + 1
		}
	}
}

var glob = regexp.MustCompile(`(?i)\b(?:wildcard|glob|glob_recurse)\b[^\n]*?([\w./-]*\*[\w*-]*\.c)\b`)

// isGlobbed reports whether the build asks for files by a pattern that fits the source.
func isGlobbed(text []byte, unit *link.Unit) bool {
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("*")) || bytes.Contains(line, shippedList) { // the first spares the slow search most lines
			continue
		}
		for _, match := range glob.FindAllSubmatch(line, -1) {
			folder, pattern := path.Split(string(match[1]))
			if fits, _ := path.Match(pattern, path.Base(unit.Name)); fits && strings.HasSuffix(path.Dir(unit.Name)+"/", strings.TrimLeft(folder, "./")) {
				return true
			}
		}
	}
	return false
}

// composedName matches a source or an object whose name has a variable after its beginning, as tls_$(BACKEND).c does.
var composedName = regexp.MustCompile(`([\w-]+)(?:\$\(\w+\)|\$\{\w+\}|@\w+@|\$\w+)\.[co]\b`)

// composesName reports whether the text can put the source's name together.
func composesName(text []byte, source string) bool {
	const shortestBeginning = 3
	stem := stemOf(source)
	for line := range bytes.Lines(text) {
		if len(stem) < shortestBeginning || !bytes.Contains(line, stem[:shortestBeginning]) { // which spares the slow search most lines
			continue
		}
		if slices.ContainsFunc(composedName.FindAllSubmatch(line, -1), func(match [][]byte) bool { return bytes.HasPrefix(stem, match[1]) }) {
			return true
		}
	}
	return false
}

// isBuiltElsewhere reports whether any of the project's build files names the source, such as one that the nearest includes.
func (o *options) isBuiltElsewhere(unit *link.Unit) bool {
	source := strings.ToLower(unit.Name)
	return slices.ContainsFunc(o.settings, func(file string) bool {
		if !buildName.MatchString(path.Base(file)) {
			return false
		}
		text := o.textOf(file)
		isBuilt, _ := mentionsOf(text, source)
		// Further off, a bare word is more likely about something else.
		return isBuilt && (strings.HasPrefix(unit.Name, strings.TrimSuffix(file, path.Base(file))) || bytes.Contains(text, []byte(path.Base(source))) || path.Ext(file) == ".m4") ||
			composesName(text, source)
	})
}

// isLeftOut reports whether one of the files lists nearly all of a folder's sources, and none has a word of this one.
func (o *options) isLeftOut(unit *link.Unit, neighbours []*link.Unit) bool {
	const sampled = 16
	if o.units == nil || len(neighbours) < fewestListed || o.mentions(bytes.ToLower(stemOf(unit.Name))) {
		return false
	}
	neighbours = neighbours[:min(len(neighbours), sampled)]
	return slices.ContainsFunc(o.settings, func(file string) bool {
		listed := 0
		for _, other := range neighbours {
			if bytes.Contains(o.texts[file], []byte(strings.ToLower(path.Base(other.Name)))) {
				listed++
			}
		}
		return listed >= fewestListed && 4*listed >= 3*len(neighbours)
	})
}

func stemOf(source string) []byte { return []byte(strings.TrimSuffix(path.Base(source), ".c")) }
