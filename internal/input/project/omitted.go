package project

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
)

// omission is a file or folder that a walk has left out.
type omission struct {
	path            string
	isDir, byConfig bool
}

// holds reports whether the omission is, or contains, a file of the wanted kind.
func (o omission) holds(wanted func(path string) bool) (found bool) {
	_ = filepath.WalkDir(o.path, func(path string, entry fs.DirEntry, err error) error {
		if found = err == nil && !entry.IsDir() && wanted(path); found {
			return fs.SkipAll
		}
		return nil // what cannot be read holds nothing that we could analyze
	})
	return found
}

// WhyEmpty says what has left out the wanted files below a folder, or returns "" if there are none.
func (p *Project) WhyEmpty(listing Listing, dir string, wanted func(path string) bool) string {
	var reasons []string
	explained := map[bool]bool{}
	for _, o := range listing.omitted {
		if explained[o.byConfig] || !Contains(dir, o.path) || !o.holds(wanted) {
			continue
		}
		explained[o.byConfig] = true
		name := Relative(p.Root, o.path)
		if o.byConfig {
			reasons = append(reasons, fmt.Sprintf("%s excludes its source, such as %s", Relative(p.Root, p.ConfigOf(o.path).Path), name))
		} else {
			reasons = append(reasons, fmt.Sprintf("%s hides its source, such as %s; set `gitignore: false` in .teardown.yml, or name the folders",
				p.ignorer.explain(name, o.isDir), name))
		}
	}
	slices.Sort(reasons)
	return strings.Join(reasons, ", and ")
}

// lostWithoutGit names the ignored source that git, had it run, might have said is tracked.
func (w *walker) lostWithoutGit() {
	_, err := w.ignorer.tracked()
	for _, o := range w.omitted {
		if err != nil && !o.byConfig && w.InFolderTargets(o.path) && o.holds(IsSource) {
			w.Unsure = append(w.Unsure, finding.Skip{
				Kind: finding.SkippedFile, Location: finding.Location{File: o.path},
				Reason: ".gitignore names it, and git could not say whether it is tracked: " + err.Error(),
			})
		}
	}
}
