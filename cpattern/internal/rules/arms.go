package rules

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// arm is one of an #if. Its macro, if it has one, must be defined for it to be built.
type arm struct {
	macro string
	line  int
	// otherwise is the macro of the #else.
	otherwise string
}

var (
	directive = regexp.MustCompile(`^#\s*(ifdef|ifndef|if|elif|else|endif)\b\s*(.*)`)
	loneTest  = regexp.MustCompile(`^\(?(!?)\s*(?:defined\b\s*)?\(?\s*([A-Za-z]\w*)[\s)]*(?:$|/[*/])`)
)

// stretch is the lines after a directive, up to the next, and the arms that are open there.
type stretch struct {
	after int
	open  []arm
}

// armsAround returns the arms that are open at a line of the unit, which has that text.
func (r *reporter) armsAround(unit *link.Unit, text []byte, line int) []arm {
	stretches, known := r.stretches[unit]
	if !known {
		stretches = stretchesOf(text)
		r.stretches[unit] = stretches
	}
	next, _ := slices.BinarySearchFunc(stretches, line, func(s stretch, line int) int { return s.after - line })
	return stretches[max(next-1, 0)].open
}

func stretchesOf(text []byte) []stretch {
	stretches, number := []stretch{{}}, 0
	for written := range bytes.Lines(text) {
		number++
		if written = bytes.TrimSpace(written); !bytes.HasPrefix(written, []byte("#")) {
			continue
		}
		parts := directive.FindSubmatch(written)
		if parts == nil {
			continue
		}
		word, next := string(parts[1]), arm{line: number}
		if test := loneTest.FindSubmatch(parts[2]); test != nil && (word == "ifndef" || len(test[1]) > 0) {
			next.otherwise = string(test[2])
		} else if test != nil {
			next.macro = string(test[2])
		}
		open := slices.Clone(stretches[len(stretches)-1].open)
		switch last := len(open) - 1; {
		case strings.HasPrefix(word, "if"):
			open = append(open, next)
		case last < 0:
		case word == "elif":
			open[last] = next
		case word == "else":
			open[last] = arm{macro: open[last].otherwise, line: number}
		default:
			open = open[:last]
		}
		stretches = append(stretches, stretch{number, open})
	}
	return stretches
}
