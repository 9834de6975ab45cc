package project

import (
	"io/fs"
	"slices"

	"github.com/teardownlint/teardown/internal/input/source"
)

// Under returns the project and its listing as they are under an overlay, with more files as targets.
// origins gives a renamed file's path there. Today's configs govern, so that a change of config makes no finding new.
func (p *Project) Under(overlay *source.FS, origins map[string]string, listing Listing, named []string) (*Project, Listing) {
	other := New(p.Root, p.configs.Settings, p.Targets...)
	other.FS, other.configs, other.ignorer, other.renamed = overlay, p.configs, p.ignorer, map[string]string{}
	for now, then := range origins {
		other.renamed[then] = now
	}
	for _, file := range named {
		other.add(Target{Kind: File, Argument: file, Path: file})
	}
	listing.Files = other.overlaid(listing.Files)
	return other, listing
}

// Again returns the project under another overlay, with what has been learnt of the disk.
func (p *Project) Again(overlay *source.FS) *Project {
	other := New(p.Root, p.configs.Settings, p.Targets...)
	other.FS, other.Hook, other.onDisk = overlay, p.Hook, p.onDisk
	other.ignorer.tracked = p.ignorer.tracked
	return other
}

// overlaid returns what becomes of the disk's files under the project's overlay.
func (p *Project) overlaid(onDisk []string) []string {
	overlay := p.FS
	changed := overlay.Changed()
	files := slices.DeleteFunc(slices.Clone(onDisk), func(file string) bool {
		_, found := slices.BinarySearch(changed, file)
		return found
	})
	for _, file := range changed {
		mode, err := overlay.Type(file)
		real, _ := overlay.Resolve(file)
		if err == nil && Contains(p.Root, file) && overlay.IsRegular(file) && !p.Excludes(file) && (mode&fs.ModeSymlink == 0 || Contains(p.Root, real) && !isSecondName(file, real)) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}
