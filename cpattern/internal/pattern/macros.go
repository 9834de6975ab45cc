package pattern

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
)

// mostForms bounds the definitions of one macro that a pattern is expanded with.
const mostForms = 8

// Macros holds, by name, the distinct #define lines of a project.
type Macros map[string][]string

var (
	definition = regexp.MustCompile(`^#[ \t]*define[ \t]+(\w+)(?:\\\r?\n|/\*(?s:.*?)\*/|[^\r\n])*`)
	identifier = regexp.MustCompile(`\$?\b[A-Za-z_]\w*`)
)

// Add collects the definitions in the text of a C file.
func (m Macros) Add(text []byte) {
	for rest := text; ; rest = rest[1:] {
		at := bytes.IndexByte(rest, '#')
		if at < 0 {
			return
		}
		rest = rest[at:]
		words := bytes.TrimLeft(rest[1:], " \t")
		if !bytes.HasPrefix(words, []byte("define")) {
			continue
		}
		if name := firstWord(bytes.TrimLeft(words[len("define"):], " \t")); len(m[string(name)]) < mostForms {
			m[string(name)] = append(m[string(name)], string(directive(rest)))
		}
	}
}

func firstWord(text []byte) []byte {
	if end := bytes.IndexAny(text, " \t\r\n(\\/"); end >= 0 {
		return text[:end]
	}
	return text
}

// directive returns the lines of a #define. Only the few with a comment in them need the slow expression.
func directive(text []byte) []byte {
	end := 0
	for line := range bytes.Lines(text) {
		if end += len(line); bytes.Contains(line, []byte("/*")) && !bytes.Contains(line, []byte("*/")) {
			return definition.Find(text)
		}
		if !bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), []byte(`\`)) {
			break
		}
	}
	return text[:end]
}

// namesIn returns the macros that a piece of code uses.
func (m Macros) namesIn(code string) []string {
	code = model.PatternToken.ReplaceAllString(code, " ")
	return slices.DeleteFunc(identifier.FindAllString(code, -1), func(name string) bool { return m[name] == nil })
}

// preludes returns sets of definitions under which to expand the code, and the macros that it names.
// The nth set has the nth definition of each macro that has so many.
func (m Macros) preludes(code string) (preludes, named []string) {
	named = m.namesIn(code)
	for n := range mostForms {
		var lines []string
		isNew := false
		for pending, seen := slices.Clone(named), map[string]bool{}; len(pending) > 0; pending = pending[1:] {
			if name := pending[0]; !seen[name] {
				line := m[name][min(n, len(m[name])-1)]
				seen[name], isNew = true, isNew || n < len(m[name])
				lines, pending = append(lines, line), append(pending, m.namesIn(line)...)
			}
		}
		if prelude := strings.Join(lines, "\n"); isNew && !slices.Contains(preludes, prelude) {
			preludes = append(preludes, prelude)
		}
	}
	return preludes, named
}
