package compdb

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A database may come from another machine, so its paths are handled as text, with forward slashes.

var windowsRoot = regexp.MustCompile(`^[A-Za-z]:/`)

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func isWindows(absolute string) bool { return windowsRoot.MatchString(absolute) }

// join returns the absolute path that name has in dir.
func join(dir, name string) string {
	if name = slashed(name); path.IsAbs(name) || isWindows(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// mount says that a folder of the machine that wrote the database is a folder of the project.
type mount struct{ theirs, ours string }

func (m mount) apply(absolute string) (string, bool) {
	if len(absolute) < len(m.theirs) {
		return "", false
	}
	head, rest := absolute[:len(m.theirs)], absolute[len(m.theirs):]
	if head != m.theirs && (!isWindows(absolute) || !strings.EqualFold(head, m.theirs)) || rest != "" && rest[0] != '/' {
		return "", false
	}
	return path.Join(m.ours, rest), true
}

// findMounts works out where the project was when the database was written: here, if any entry
// says so, and otherwise in the folder that makes the most entries name its files.
func (r *reader) findMounts(entries []entry) {
	r.mounts = []mount{{strings.TrimSuffix(slashed(r.files.Absolute(".")), "/"), "."}}
	if real, err := r.files.Contained("."); err == nil {
		r.mounts = append(r.mounts, mount{strings.TrimSuffix(slashed(real), "/"), "."})
	}
	isHere := slices.ContainsFunc(entries, func(e entry) bool { return r.files.Has(r.inProject(e.File)) })
	votes := map[mount]int{}
	for _, e := range entries {
		for i := range len(e.File) {
			if isHere || e.File[i] != '/' {
				continue
			}
			for _, ours := range slices.Compact([]string{".", r.folder}) {
				if r.files.Has(path.Join(ours, e.File[i+1:])) {
					votes[mount{e.File[:i], ours}]++
				}
			}
		}
	}
	if len(votes) == 0 {
		return
	}
	tree := slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b mount) int {
		return cmp.Or(votes[b]-votes[a], len(a.theirs)-len(b.theirs), cmp.Compare(a.theirs, b.theirs), cmp.Compare(a.ours, b.ours))
	})
	r.mounts = slices.Insert(r.mounts, 0, tree)
	// A build folder that lay outside the tree has been copied to where the database is.
	if build := slices.MinFunc(entries, func(a, b entry) int { return len(a.Directory) - len(b.Directory) }); r.folder != "." {
		r.mounts = append(r.mounts, mount{build.Directory, r.folder})
	}
}

// inProject returns the path from the project's root, or "".
func (r *reader) inProject(absolute string) string {
	for _, m := range r.mounts {
		if relative, ok := m.apply(absolute); ok {
			return relative
		}
	}
	return ""
}

// place is a path of the database.
type place struct {
	path   string // from the project's root, or "" if it is outside
	exists bool   // in the project
	name   string // for a message
}

func (r *reader) locate(absolute string) place {
	p, known := r.places[absolute]
	if known {
		return p
	}
	p.path = r.inProject(absolute)
	if p.name, p.exists = cmp.Or(p.path, absolute), r.files.Has(p.path); p.path != "" && !p.exists {
		root, _ := r.files.Contained(".") // if it fails, so does the next
		if real, err := r.files.Contained(p.path); err == nil {
			relative, _ := filepath.Rel(root, real) // it lies below
			p.path, p.exists = filepath.ToSlash(relative), true
		}
	}
	r.places[absolute] = p
	return p
}

var systemFolder = regexp.MustCompile(`^/(usr|opt|lib|lib64|nix|gnu|Library|Applications|System)/(.*/)?(include|Headers)\b|^[A-Za-z]:/Program Files`)
