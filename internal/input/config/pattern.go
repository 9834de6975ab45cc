package config

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern is a glob. As in .gitignore, one with no slash but a final one matches
// a name at any depth, and any other is relative to the config's folder.
type Pattern string

// Patterns match what any of them matches.
type Patterns []Pattern

// maxPatternOperators bounds the matcher's backtracking.
const maxPatternOperators = 12

// Validate checks the value.
func (p Pattern) Validate() error {
	text := string(p)
	switch {
	case strings.HasPrefix(text, "!"):
		return fmt.Errorf("pattern %q: negation is not supported", text)
	case strings.Trim(text, "/") == "" || !doublestar.ValidatePattern(text):
		return fmt.Errorf("%q is not a valid pattern", text)
	case strings.Count(text, "*")+strings.Count(text, "{") > maxPatternOperators:
		return fmt.Errorf("pattern %q has more than %d wildcards", text, maxPatternOperators)
	}
	return nil
}

// Glob returns the pattern as a doublestar glob relative to the config's folder.
func (p Pattern) Glob() string {
	text, anchored := p.split()
	if anchored {
		return text
	}
	return "**/" + text
}

func (p Pattern) split() (text string, anchored bool) {
	text = strings.TrimSuffix(string(p), "/")
	return strings.TrimPrefix(path.Clean(text), "/"), strings.Contains(text, "/")
}

// Match reports whether a pattern matches the slash-separated path itself, leaving its folders aside.
func (p Patterns) Match(relative string) bool {
	for _, pattern := range p {
		text, anchored := pattern.split()
		name := relative
		if !anchored {
			name = path.Base(relative)
		}
		if doublestar.MatchUnvalidated(text, name) {
			return true
		}
	}
	return false
}
