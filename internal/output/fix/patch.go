package fix

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/teardownlint/teardown/internal/input/source"
)

// Patch is what plans, one after another, would do to files, by path.
type Patch map[string]struct{ before, after []byte }

// FitsPatch is false for a file that patch programs take as binary, as they do UTF-16.
func FitsPatch(file *source.File) bool { return bytes.IndexByte(file.Encode(file.Text), 0) < 0 }

// Add takes in a plan that was made under the patch's Overlay. Each of its files must fit a patch.
func (p Patch) Add(plan *Plan) error {
	changes, err := plan.changes()
	for _, change := range changes {
		file, known := p[change.path]
		if !known {
			file.before = change.file.Encode(change.file.Text)
		}
		file.after = change.file.Encode(change.after)
		p[change.path] = file
	}
	return err
}

// Overlay returns the disk as it would be with the patch applied.
func (p Patch) Overlay() *source.FS {
	changes := map[string]source.Change{}
	for path, file := range p {
		changes[path] = source.Text(file.after)
	}
	return source.Overlay(changes)
}

// Unified returns the patch for git apply, with each path given by name.
func (p Patch) Unified(name func(path string) string) []byte {
	var text bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(p)) {
		text.WriteString(udiff.Unified(label("a/"+name(path)), label("b/"+name(path)), string(p[path].before), string(p[path].after)))
	}
	return text.Bytes()
}

// label writes a path as git does in the header of a patch.
func label(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c >= 0x7f || c == '"' || c == '\\' || c == '#' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() != len(path) {
		return `"` + escaped.String() + `"`
	}
	if strings.Contains(path, " ") {
		return path + "\t"
	}
	return path
}
