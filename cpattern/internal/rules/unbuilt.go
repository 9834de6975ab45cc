package rules

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// fewestListed is how many of a folder's sources must be named before the list is taken to be whole.
const fewestListed = 8

// isUnbuilt reports whether the build files at and above a source name most of its neighbours and not it, or only ship it.
func (r *reporter) isUnbuilt(unit *link.Unit) bool {
	unbuilt, known := r.unbuilt[unit]
	if known || unit.Header || layout.Platform(unit.Name, r.LinkUnits.Platform) != r.LinkUnits.Platform {
		return unbuilt
	}
	text := r.LinkUnits.BuildText(unit)
	isBuilt, isShipped := mentionsOf(text, unit)
	if unbuilt = !isBuilt && !isGlobbed(text, unit); unbuilt && !isShipped {
		var neighbours []*link.Unit
		listed := 0
		folder, _ := path.Split(unit.Name)
		for _, other := range r.Program.Units {
			if name, isBelow := strings.CutPrefix(other.Name, folder); other.Header || !isBelow || strings.Contains(name, "/") {
				continue
			}
			if neighbours = append(neighbours, other); bytes.Contains(text, append(stemOf(other), ".c"...)) {
				listed++
			}
		}
		unbuilt = listed >= fewestListed && 2*listed >= len(neighbours) || listed == 0 && r.options().isLeftOut(unit, neighbours)
	}
	unbuilt = unbuilt || r.isInUnnamedFolder(text, unit)
	r.unbuilt[unit] = unbuilt
	return unbuilt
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

// mentionsOf reports whether the build files name the source in Automake's list of what only goes into a release, and anywhere else.
func mentionsOf(text []byte, unit *link.Unit) (isBuilt, isShipped bool) {
	stem := stemOf(unit)
	for from := 0; !isBuilt; from += len(stem) {
		at := bytes.Index(text[from:], stem)
		if at < 0 || len(stem) == 0 {
			break
		}
		from += at
		isBuilt = !bytes.HasPrefix(text[startOfAssignment(text, from):], []byte("EXTRA_DIST"))
		isShipped = isShipped || !isBuilt && bytes.HasPrefix(text[from+len(stem):], []byte(".c"))
	}
	return isBuilt, isShipped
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
		if !bytes.Contains(line, []byte("*")) { // which spares the slow search most lines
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

func stemOf(unit *link.Unit) []byte { return []byte(strings.TrimSuffix(path.Base(unit.Name), ".c")) }
