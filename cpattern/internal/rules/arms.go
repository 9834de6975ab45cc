package rules

import (
	"bytes"
	"regexp"
	"strings"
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

// armsAround returns the arms that are open at a line.
func armsAround(text []byte, line int) (open []arm) {
	number := 0
	for written := range bytes.Lines(text) {
		if number++; number >= line {
			break
		}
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
	}
	return open
}
