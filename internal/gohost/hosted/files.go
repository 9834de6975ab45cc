package hosted

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Configs returns all those of the project around the working directory: a host's cache has to follow each.
func Configs(settings project.Settings) ([]*config.Config, error) {
	projects, err := project.Resolve([]string{"."}, project.Options{Settings: settings})
	if err != nil {
		return nil, err
	}
	_, err = projects[0].List(context.Background())
	return projects[0].Configs(), err
}

// Governing returns the config that governs the package in a folder.
func Governing(settings project.Settings, dir string) (*config.Config, error) {
	p := projectOf(settings, project.Real(dir))
	return p.ConfigOf(filepath.Join(project.Real(dir), "any.go")), p.ConfigError()
}

// projectOf takes the folder's module as the target, as if the command were run there.
func projectOf(settings project.Settings, dir string) *project.Project {
	module := moduleRoot(dir)
	return project.New(project.FindRoot(dir, config.Find(dir), module), settings, project.Target{Kind: project.Tree, Path: module})
}

func moduleRoot(dir string) string {
	for candidate := dir; candidate != filepath.Dir(candidate); candidate = filepath.Dir(candidate) {
		if _, err := os.Stat(filepath.Join(candidate, "go.mod")); err == nil {
			return candidate
		}
	}
	return dir
}

// workspace is the project in which the host was started.
type workspace struct {
	project.Settings
	root   string
	module string // the folder of the one around the working directory
	// home governs the working directory, and with it the packages that lie outside the project.
	home string

	loaded sync.Map // of a folder to its *config.Config
}

func newWorkspace(settings project.Settings) *workspace {
	dir, _ := filepath.Abs(".") // without it, no package lies in the project
	dir = project.Real(dir)
	home := config.Find(dir)
	return &workspace{Settings: settings, root: project.FindRoot(dir, home, moduleRoot(dir)), module: moduleRoot(dir), home: home}
}

func (w *workspace) settingsFor(dir string) project.Settings {
	settings := w.Settings
	if settings.ConfigPath == "" && !project.Contains(w.root, dir) {
		settings.ConfigPath = w.home
	}
	return settings
}

// configOf returns the config of a pass's package. One that cannot be read has failed the host's start, if it is the user's.
func (w *workspace) configOf(pass *analysis.Pass) *config.Config {
	dir := w.root
	for _, syntax := range pass.Files {
		// What cgo adds to a package lies in the build cache.
		if name := w.sourceName(pass, syntax); filepath.Ext(name) == ".go" && filepath.Base(name)[0] != '_' {
			dir = filepath.Dir(project.Real(name))
			break
		}
	}
	settings, known := w.loaded.Load(dir)
	if !known {
		settings, _ = Governing(w.settingsFor(dir), dir)
		w.loaded.Store(dir, settings)
	}
	return settings.(*config.Config)
}

// files holds what one run of a pass has learnt of its files.
type files struct {
	workspace *workspace
	projects  map[string]*project.Project // by folder
	scanned   map[string]ignore.Comments
}

func newFiles(w *workspace) *files {
	return &files{w, map[string]*project.Project{}, map[string]ignore.Comments{}}
}

func (f *files) comments(path string) ignore.Comments {
	comments, known := f.scanned[path]
	if !known {
		file, _ := source.Read(path) // what cannot be read has no comments
		comments = ignore.Scan(path, file)
		f.scanned[path] = comments
	}
	return comments
}

func (f *files) project(path string) *project.Project {
	dir := filepath.Dir(path)
	if f.projects[dir] == nil {
		f.projects[dir] = projectOf(f.workspace.settingsFor(dir), dir)
	}
	return f.projects[dir]
}
