package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/config"
)

// Settings say where a project's configs come from.
type Settings struct {
	// ConfigPath names a config that governs everything, in place of the nearest ones.
	ConfigPath string
	// Adjust, if not nil, lays the flags over each config.
	Adjust func(*config.Config) error
}

// Load reads a config, or gives the defaults for the empty path.
func (s Settings) Load(path string) (*config.Config, error) {
	settings, err := config.Load(path)
	if err == nil && s.Adjust != nil {
		err = s.Adjust(settings)
	}
	return settings, err
}

// configs finds the config that governs each folder of a project.
type configs struct {
	Settings
	project  *Project
	byFolder map[string]*config.Config
	loaded   []*config.Config
	// err is the first failure of a config that governs a target. Any other is only a warning.
	err      error
	warnings []finding.Warning
}

// ConfigOf returns the config that governs a file, or a folder that is a target or was listed.
// What lies outside the project goes with the first target.
func (p *Project) ConfigOf(path string) *config.Config {
	path = cmp.Or(p.renamed[path], path)
	if known := p.configs.byFolder[path]; known != nil {
		return known
	}
	if !Contains(p.Root, path) && len(p.Targets) > 0 && Contains(p.Root, p.Targets[0].folder()) {
		return p.configs.in(p.Targets[0].folder())
	}
	return p.configs.in(filepath.Dir(path))
}

// ConfigFor returns the config that governs a finding: that of the first of its places in the project's own code.
func (p *Project) ConfigFor(found finding.Finding) *config.Config {
	for _, step := range found.Places() {
		if !p.Disowns(step.Location.File) {
			return p.ConfigOf(step.Location.File)
		}
	}
	return p.ConfigOf(found.Location.File)
}

// Configs returns those that have been read so far.
func (p *Project) Configs() []*config.Config { return p.configs.loaded }

// ConfigError returns the first failure to read a config that governs a target.
func (p *Project) ConfigError() error { return p.configs.err }

// ConfigDir returns the folder that a config's paths are relative to.
func (p *Project) ConfigDir(settings *config.Config) string {
	if dir := filepath.Dir(settings.Path); Contains(p.Root, dir) {
		return dir
	}
	return p.Root
}

func (c *configs) in(dir string) *config.Config {
	if !Contains(c.project.Root, dir) {
		dir = c.project.Root
	}
	settings := c.byFolder[dir]
	if settings == nil {
		settings = c.find(dir)
		c.byFolder[dir] = settings
	}
	return settings
}

func (c *configs) find(dir string) *config.Config {
	if dir == c.project.Root {
		if own := c.load(dir, cmp.Or(c.ConfigPath, config.In(dir))); own != nil {
			return own
		}
		defaults, _ := c.Load("") // a wrong flag is an error above, or with the targets' own config
		return defaults
	}
	outer := c.in(filepath.Dir(dir))
	if c.ConfigPath != "" {
		return outer
	}
	if path := config.In(dir); path != "" && c.isOwn(dir, path, outer) {
		return cmp.Or(c.load(dir, path), outer)
	}
	return outer
}

// isOwn is false for the config of a folder that the outer one disowns, unless a person has named something there.
func (c *configs) isOwn(dir, path string, outer *config.Config) bool {
	p := c.project
	switch {
	case slices.ContainsFunc(p.Targets, func(t Target) bool { return Contains(dir, t.Path) && (t.Kind != File || !p.Hook) }):
		return true
	case p.matches(outer, outer.Exclude, p.Root, dir):
		if p.InFolderTargets(dir) {
			c.warn(path, "this config is not read, because "+Relative(p.Root, outer.Path)+" excludes its folder")
		}
		return false
	}
	isOwnBelow := func(top string) bool { return Contains(top, dir) && !p.matches(outer, outer.External, top, dir) }
	return isOwnBelow(p.Root) || slices.ContainsFunc(p.folders, isOwnBelow)
}

func (c *configs) load(dir, path string) *config.Config {
	settings, err := c.Load(path)
	switch {
	case err == nil:
		c.loaded = append(c.loaded, settings)
		return settings
	case c.ConfigPath != "" || path == "" || c.project.InFolderTargets(dir) || slices.ContainsFunc(c.project.Targets, func(t Target) bool {
		return Contains(dir, t.Path) && (config.Find(t.folder()) == path || c.project.Hook)
	}):
		c.err = cmp.Or(c.err, err)
	default:
		c.warn(path, "this config governs no target, and was passed over: "+err.Error())
	}
	return nil
}

func (c *configs) warn(path, message string) {
	c.warnings = append(c.warnings, finding.Warning{Location: finding.Location{File: path}, Message: message})
}
