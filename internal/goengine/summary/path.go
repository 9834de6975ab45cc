package summary

import "strings"

// Within reports whether path is prefix, or is reached through it.
func Within(path, prefix Path) bool {
	rest, ok := strings.CutPrefix(string(path), string(prefix))
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '*')
}

// LoadCount returns how many pointers a path goes through.
func LoadCount(path Path) int { return strings.Count(string(path), "*") }

// DirectField returns f for the path "p0.f*", and also for an atomic f.
func DirectField(path Path) string {
	field, ok := strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(string(path), "*"), ".v"), "p0.")
	if !ok || strings.ContainsAny(field, ".*") {
		return ""
	}
	return field
}

// Fields returns the fields on a path, as they are written after its root.
func (p Path) Fields() string {
	_, steps := p.Split()
	return strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(steps, "*", ""), ".[", "["), ".")
}
