package term

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// An access path names memory that is reached from a global, without indexes. It means the same in every function.

// PointeeStep follows a pointer.
const PointeeStep ir.Name = 1

// AnyStep ends the path that stands for all that a global pointer leads to.
const AnyStep ir.Name = 2

// AnyPath stands for all paths. It sorts before the others.
const AnyPath ir.Name = 1

// Extend returns the path one step further, or 0 for what has no path.
func Extend(path, step ir.Name) ir.Name {
	if path == 0 {
		return 0
	}
	return link.Combine(path, step)
}

// HasPath reports whether the path is among the sorted paths.
func HasPath(paths []ir.Name, path ir.Name) bool {
	_, found := slices.BinarySearch(paths, path)
	return found || len(paths) > 0 && paths[0] == AnyPath
}

// IsWrittenBy reports whether the address, or a record around it, is among the sorted paths.
func (r *Reader) IsWrittenBy(paths []ir.Name, address ID) bool {
	for t := r.at(address); ; t = r.at(t.A) {
		if HasPath(paths, t.Path) {
			return true
		}
		if !t.IsInterior() {
			return false
		}
	}
}

// Unite returns the union of two sorted sets, which is one of them whenever it can be.
func Unite(x, y []ir.Name) []ir.Name {
	if len(x) < len(y) {
		x, y = y, x
	}
	if len(y) == 0 || &x[0] == &y[0] {
		return x
	}
	var missing []ir.Name
	rest := x
	for _, name := range y {
		for len(rest) > 0 && rest[0] < name {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != name {
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return x
	}
	united := make([]ir.Name, 0, len(x)+len(missing))
	for _, name := range missing {
		before, _ := slices.BinarySearch(x, name)
		united, x = append(append(united, x[:before]...), name), x[before:]
	}
	return append(united, x...)
}
