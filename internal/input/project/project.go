// Package project turns targets into projects: which files are read, and which are reported on.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/git"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Project is a root and the targets in it. Paths are absolute and free of symbolic links.
type Project struct {
	Root    string
	FS      *source.FS // nil for the disk
	Targets []Target
	// Hook says that file targets were picked by a commit hook and not by a
	// person, so that naming a file does not bring it into the report.
	Hook bool

	folders   []string        // targets
	files     map[string]bool // targets
	imported  map[string]bool // files of the packages that patterns matched
	standings map[string]standing
	generated map[string]bool
	ignorer   *ignorer
	onDisk    *Listing
	configs   *configs
	renamed   map[string]string // under an overlay, the present paths of its files
}

// TargetKind is what an argument turned out to be.
type TargetKind uint8

// A Tree is a Folder that was written as dir/...
const (
	Folder TargetKind = iota
	Tree
	File
	Binary
	Pattern
)

// Target is one argument.
type Target struct {
	Kind     TargetKind
	Argument string // as it was typed
	Path     string // for a Pattern, the working directory
}

// IsFolder reports whether the target stands for everything below its path.
func (t Target) IsFolder() bool { return t.Kind == Folder || t.Kind == Tree }

// folder returns the target, or the folder that it is in.
func (t Target) folder() string {
	if t.Kind == File || t.Kind == Binary {
		return filepath.Dir(t.Path)
	}
	return t.Path
}

// Options say how to read targets.
type Options struct {
	Settings
	FS       *source.FS // nil for the disk
	Hook     bool
	IsBinary func(path string) bool
}

// New returns a project with the given targets.
func New(root string, settings Settings, targets ...Target) *Project {
	project := &Project{
		Root:  root,
		files: map[string]bool{}, imported: map[string]bool{}, standings: map[string]standing{},
		generated: map[string]bool{}, ignorer: newIgnorer(root),
	}
	project.configs = &configs{Settings: settings, project: project, byFolder: map[string]*config.Config{}}
	for _, target := range targets {
		project.add(target)
	}
	return project
}

func (p *Project) add(target Target) {
	p.Targets = append(p.Targets, target)
	if target.Kind == File || target.Kind == Binary {
		p.files[target.Path] = true
	} else if target.IsFolder() {
		p.folders = append(p.folders, target.Path)
	}
}

// Resolve groups arguments into projects, in an order that does not depend on theirs.
func Resolve(arguments []string, options Options) ([]*Project, error) {
	workingDir, err := realPath(".")
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	var targets []Target
	for _, argument := range arguments {
		target, err := classify(argument, workingDir, options.IsBinary)
		if !options.FS.OnDisk(argument) && options.FS.IsRegular(argument) {
			target = Target{File, argument, argument}
		} else if errors.Is(err, fs.ErrNotExist) && options.Hook && IsSource(argument) {
			continue // the commit deletes it
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", argument, cause(err))
		}
		targets = append(targets, target)
	}
	slices.SortFunc(targets, func(a, b Target) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Argument, b.Argument))
	})

	var projects []*Project
	byRoot, roots := map[string]*Project{}, map[string]string{}
	for _, target := range slices.Compact(targets) {
		dir := target.folder()
		if roots[dir] == "" {
			roots[dir] = FindRoot(dir, config.Find(dir), workingDir)
		}
		root := roots[dir]
		if byRoot[root] == nil {
			byRoot[root] = New(root, options.Settings)
			byRoot[root].Hook, byRoot[root].FS = options.Hook, options.FS
			projects = append(projects, byRoot[root])
		}
		if target.Kind == File {
			target.Path = followInside(root, target.Path)
		}
		byRoot[root].add(target)
	}
	for _, p := range projects {
		for _, target := range p.Targets {
			p.configs.in(target.folder())
		}
		if err := p.ConfigError(); err != nil {
			return nil, err
		}
	}
	return projects, nil
}

// FindRoot returns the root of the project around dir, whose config, if any, is at configPath.
func FindRoot(dir, configPath, workingDir string) string {
	if root := git.Root(dir); root != "" {
		return root
	}
	if configPath != "" && Contains(filepath.Dir(configPath), dir) {
		return filepath.Dir(configPath)
	}
	if Contains(workingDir, dir) {
		return workingDir
	}
	return dir
}

func classify(argument, workingDir string, isBinary func(string) bool) (Target, error) {
	if argument == "" {
		return Target{}, errors.New("an empty argument is not a target")
	}
	name, kind := argument, Folder
	if before, ok := strings.CutSuffix(filepath.ToSlash(argument), "/..."); ok {
		name, kind = before+"/", Tree
	}
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		path, err := realPath(name)
		return Target{kind, argument, path}, err
	}
	if _, err := os.Lstat(name); err != nil {
		if errors.Is(err, fs.ErrNotExist) && isPattern(argument) {
			return Target{Pattern, argument, workingDir}, nil
		}
		return Target{}, err
	}
	if err == nil && info.Mode().IsRegular() && !IsSource(name) && isBinary(name) {
		path, err := realPath(name)
		return Target{Binary, argument, path}, err
	}
	// The last element stays unresolved: a link must not lead the run into another project.
	dir, base := filepath.Split(name)
	dir, err = realPath(cmp.Or(dir, "."))
	return Target{File, argument, filepath.Join(dir, base)}, err
}

// isPattern reports whether a name that is not on disk could be for the go command to resolve.
func isPattern(argument string) bool {
	if strings.HasPrefix(argument, "-") || filepath.IsAbs(argument) || strings.ContainsAny(argument, "= \t\r\n") {
		return false
	}
	if strings.HasPrefix(argument, ".") {
		return strings.Contains(strings.TrimSuffix(argument, "/..."), "...")
	}
	host, _, nested := strings.Cut(argument, "/")
	return !IsSource(argument) || nested && strings.Contains(host, ".") && IsGo(argument) // as github.com/nats-io/nats.go
}

func realPath(name string) (string, error) {
	if !filepath.IsAbs(name) {
		workingDir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = workingDir + string(filepath.Separator) + name // not joined: ".." must follow links as the system does
	}
	return filepath.EvalSymlinks(name)
}

// followInside resolves a link that stays in the project, and leaves any other path alone.
func followInside(root, path string) string {
	if real := Real(path); Contains(root, real) {
		return real
	}
	return path
}

// cause drops the operation and the path from an error of the file system.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
