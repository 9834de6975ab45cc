package project

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/git"
)

// Listing is what a walk of the project found.
type Listing struct {
	Files []string // absolute and sorted
	Skips []finding.Skip
	// Unsure are the ignored files and folders of the targets that git could not be asked about.
	Unsure   []finding.Skip
	Warnings []finding.Warning

	omitted []omission
}

// compileDatabases describe the project, though they are nearly always ignored by git.
var compileDatabases = []string{"compile_commands.json", "build/compile_commands.json"}

// List walks the whole project. It follows no link to a folder, and none out of the project.
// The disk is walked once in a project's life; the overlay may change between calls.
func (p *Project) List(ctx context.Context) (Listing, error) {
	if p.onDisk == nil {
		listing := p.walk(ctx)
		if ctx.Err() != nil {
			return listing, ctx.Err()
		}
		p.onDisk = &listing
	}
	listing := *p.onDisk
	if p.FS != nil {
		listing.Files = p.overlaid(listing.Files)
	}
	return listing, p.ConfigError()
}

func (p *Project) walk(ctx context.Context) Listing {
	walker := walker{Project: p, ctx: ctx, entered: map[string]bool{}}
	if p.IsWhole() || !p.rootIsCatchAll() {
		walker.folder(p.Root, true)
	} else {
		walker.besideFiles()
	}
	// Naming something brings in what .gitignore would hide.
	for _, target := range p.Targets {
		if p.Excludes(target.Path) {
			continue
		}
		// An outer config may exclude the folder of the one that governs the target.
		if own := p.ConfigDir(p.ConfigOf(target.Path)); own != p.Root && p.honoursGitignore(own) {
			walker.folder(own, true)
		}
		if target.IsFolder() {
			walker.folder(target.Path, p.honoursGitignore(target.Path))
		} else if info, err := os.Lstat(target.Path); err == nil && target.Kind == File {
			walker.file(target.Path, info.Mode().Type())
		}
	}
	for _, name := range compileDatabases {
		path := filepath.Join(p.Root, name)
		if real, err := filepath.EvalSymlinks(path); err == nil && Contains(p.Root, real) && isRegular(real) && !p.Excludes(path) {
			walker.Files = append(walker.Files, path)
		}
	}
	slices.Sort(walker.Files)
	walker.Files = slices.Compact(walker.Files)
	walker.lostWithoutGit()
	walker.Warnings = p.configs.warnings
	return walker.Listing
}

// rootIsCatchAll is true where the root is only the place that the user happens
// to be in: nobody means all of the disk, their home or /tmp as one project.
func (p *Project) rootIsCatchAll() bool {
	home, _ := os.UserHomeDir()
	return !git.IsRoot(p.Root) && filepath.Dir(p.configs.in(p.Root).Path) != p.Root &&
		(p.Root == filepath.Dir(p.Root) || p.Root == Real(home) || p.Root == Real(os.TempDir()))
}

type walker struct {
	*Project
	Listing
	ctx     context.Context
	entered map[string]bool
}

func (w *walker) skip(kind finding.SkipKind, path, reason string) {
	w.Skips = append(w.Skips, finding.Skip{Kind: kind, Location: finding.Location{File: path}, Reason: reason})
}

func (w *walker) folder(dir string, gitignore bool) {
	if w.entered[dir] || w.ctx.Err() != nil {
		return
	}
	w.entered[dir] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.skip(finding.SkippedFile, dir, "cannot read the folder: "+cause(err).Error())
	}
	settings := w.configs.in(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case isVersionControl(entry.Name()):
		case gitignore && settings.Gitignore && w.ignorer.ignores(Relative(w.Root, path), entry.IsDir()) && !w.Excludes(path):
			w.omitted = append(w.omitted, omission{path: path, isDir: entry.IsDir()})
		case w.matches(settings, settings.Exclude, dir, path) && (!entry.IsDir() || w.configs.in(path) == settings):
			w.omitted = append(w.omitted, omission{path: path, isDir: entry.IsDir(), byConfig: true})
		case entry.IsDir():
			w.folder(path, gitignore)
		default:
			w.file(path, entry.Type())
		}
	}
}

// besideFiles lists the files in the folders of the file targets.
func (w *walker) besideFiles() {
	folders := map[string]bool{}
	for file := range w.files {
		folders[filepath.Dir(file)] = true
	}
	for dir := range folders {
		entries, _ := os.ReadDir(dir) // the targets themselves are listed in any case
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); entry.Type().IsRegular() && !w.Disowns(path) {
				w.Files = append(w.Files, path)
			}
		}
	}
}

func isVersionControl(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == ".jj"
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (w *walker) file(path string, mode fs.FileMode) {
	switch {
	case mode.IsRegular():
		w.Files = append(w.Files, path)
	case mode&fs.ModeSymlink != 0:
		w.link(path)
	case IsSource(path):
		w.skip(finding.SkippedFile, path, "not a regular file")
	}
}

func (w *walker) link(path string) {
	kind := finding.ExcludedFile
	if IsSource(path) {
		kind = finding.SkippedFile
	}
	real, err := filepath.EvalSymlinks(path)
	switch {
	case os.IsNotExist(err):
		w.skip(kind, path, "a dangling symbolic link")
	case os.IsPermission(err):
		w.skip(kind, path, "a symbolic link that cannot be followed")
	case err != nil:
		w.skip(kind, path, "a symbolic link loop")
	case !Contains(w.Root, real):
		w.skip(kind, path, "a symbolic link that leads out of the project")
	case Contains(real, path):
		w.skip(kind, path, "a symbolic link loop")
	case !isRegular(real):
		w.skip(kind, path, "a symbolic link to a folder or a special file, which is not followed")
	case isSecondName(path, real):
	case !w.Excludes(real):
		w.Files = append(w.Files, path) // a header may be included by this name
	}
}

// isSecondName is true of a link to C source, which is listed under its real name: another would define every function twice.
func isSecondName(link, real string) bool {
	return filepath.Ext(link) == ".c" && filepath.Ext(real) == ".c"
}
