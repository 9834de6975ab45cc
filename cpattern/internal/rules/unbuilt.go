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
	text, isShipped := withoutShipped(r.LinkUnits.BuildText(unit), unit)
	if unbuilt = !bytes.Contains(text, stemOf(unit)) && !isGlobbed(text, unit); unbuilt && !isShipped {
		listed, all := 0, 0
		folder, _ := path.Split(unit.Name)
		for _, other := range r.Program.Units {
			if name, isBelow := strings.CutPrefix(other.Name, folder); other.Header || !isBelow || strings.Contains(name, "/") {
				continue
			}
			if all++; bytes.Contains(text, append(stemOf(other), ".c"...)) {
				listed++
			}
		}
		unbuilt = listed >= fewestListed && 2*listed >= all
	}
	r.unbuilt[unit] = unbuilt
	return unbuilt
}

var shipped = regexp.MustCompile(`(?m)^EXTRA_DIST\s*\+?=(?:.*\\\r?\n)*.*`)

// withoutShipped removes Automake's lists of what only goes into a release, and reports whether the source is in one.
func withoutShipped(text []byte, unit *link.Unit) (rest []byte, isShipped bool) {
	if !bytes.Contains(text, []byte("EXTRA_DIST")) { // which spares the slow search most projects
		return text, false
	}
	return shipped.ReplaceAllFunc(text, func(list []byte) []byte {
		isShipped = isShipped || bytes.Contains(list, []byte(path.Base(unit.Name)))
		return nil
	}), isShipped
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
