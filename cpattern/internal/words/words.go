// Package words reads identifiers as words. A name alone never proves a release:
// it backs other evidence, or it silences a finding.
package words

import (
	"slices"
	"strings"
)

// Split returns the lower-case words of snake_case and CamelCase names.
func Split(name string) []string {
	var words []string
	start := 0
	flush := func(end int) {
		if end > start {
			words = append(words, strings.ToLower(name[start:end]))
		}
	}
	for i := range len(name) {
		switch {
		case name[i] == '_':
			flush(i)
			start = i + 1
		case i > start && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1])):
			flush(i)
			start = i
		}
	}
	flush(len(name))
	return words
}

// Has reports whether one of the name's words is among wanted.
func Has(name string, wanted ...string) bool {
	return slices.ContainsFunc(Split(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// IsMacroLike reports whether the name has capitals and no lower-case letter.
func IsMacroLike(name string) bool {
	capitals := false
	for i := range len(name) {
		if isLower(name[i]) {
			return false
		}
		capitals = capitals || isUpper(name[i])
	}
	return capitals
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
