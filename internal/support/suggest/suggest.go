// Package suggest words the error for a name that is not among the valid ones.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps the cost of comparing, and the message, small.
const longestName = 80

// Check returns nil if name is valid, and otherwise an error that offers the nearest valid name.
func Check(what, name string, valid []string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	if len(name) > longestName {
		name = name[:longestName] + "..."
	}
	nearest := Nearest(name, valid)
	if distance(name, nearest) <= max(2, len(nearest)/3) {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q, of: %s", what, name, nearest, strings.Join(valid, ", "))
}

// Nearest returns the valid name that the fewest edits lead to.
func Nearest(name string, valid []string) string {
	return slices.MinFunc(valid, func(a, b string) int { return distance(name, a) - distance(name, b) })
}

func distance(name, valid string) int {
	return levenshtein.ComputeDistance(strings.ToLower(name), valid)
}
