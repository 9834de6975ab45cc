package project

import (
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/config"
)

// standing is how a file relates to the targets.
type standing uint8

const (
	excluded  standing = iota // by the config or .gitignore
	external                  // read, but somebody else's code
	elsewhere                 // the project's own, outside the targets
	targeted
)

// Import makes targets of the files that Go package patterns matched.
func (p *Project) Import(files []string) {
	for _, file := range files {
		p.imported[file] = true
	}
	clear(p.standings)
}

// Covers reports whether a file or folder is a target or lies below one, and is the project's own.
// It does not open the file, so it is true of generated ones.
func (p *Project) Covers(path string) bool { return p.standing(path) == targeted }

// Disowns reports whether a file or folder is excluded, or is somebody else's code.
func (p *Project) Disowns(path string) bool { return p.standing(path) < elsewhere }

// ReportsOn is Covers, without the generated files.
func (p *Project) ReportsOn(file string) bool { return p.Covers(file) && !p.hidesAsGenerated(file) }

// Reports decides whether a finding belongs in the report: when any of its
// places is in a target. A fault in external or generated code needs a cause there.
func (p *Project) Reports(found finding.Finding) bool {
	inTarget := func(step finding.Step) bool { return p.ReportsOn(step.Location.File) }
	file := found.Location.File
	switch standing := p.standing(file); {
	case standing == excluded:
		return false
	case standing == external || p.hidesAsGenerated(file):
		return slices.ContainsFunc(found.Related, inTarget)
	default:
		return slices.ContainsFunc(found.Places(), inTarget)
	}
}

// Owns reports whether a file is the project's own to edit.
func (p *Project) Owns(file string) bool {
	return Contains(p.Root, file) && !p.Disowns(file) && !p.hidesAsGenerated(file)
}

// Excludes reports whether its config excludes path or a folder around it.
func (p *Project) Excludes(path string) bool {
	settings := p.ConfigOf(path)
	return p.matches(settings, settings.Exclude, p.Root, path)
}

// IsWhole reports whether the targets take in the whole project.
func (p *Project) IsWhole() bool { return slices.Contains(p.folders, p.Root) }

func (p *Project) namedByPerson(file string) bool { return p.files[file] && !p.Hook }

func (p *Project) hidesAsGenerated(file string) bool {
	if p.ConfigOf(file).ReportGenerated || p.namedByPerson(file) {
		return false
	}
	generated, known := p.generated[file]
	if !known {
		generated = isGenerated(p.FS, file)
		p.generated[file] = generated
	}
	return generated
}

func (p *Project) standing(path string) standing {
	result, known := p.standings[path]
	if !known {
		result = p.findStanding(path)
		p.standings[path] = result
	}
	return result
}

func (p *Project) findStanding(path string) standing {
	switch {
	case p.Excludes(path):
		return excluded
	case p.namedByPerson(path), p.imported[path] && !Contains(p.Root, path):
		return targeted
	case !Contains(p.Root, path):
		return external
	}
	settings := p.ConfigOf(path)
	ignored := settings.Gitignore && p.Gitignores(path)
	for _, folder := range p.folders {
		if Contains(folder, path) && !p.matches(settings, settings.External, folder, path) && (!ignored || !p.honoursGitignore(folder)) {
			return targeted
		}
	}
	switch {
	case ignored:
		return excluded
	case p.matches(settings, settings.External, p.Root, path):
		return external
	case p.files[path], p.imported[path]:
		return targeted
	}
	return elsewhere
}

// Gitignores reports whether a .gitignore file names a file that git does not track.
func (p *Project) Gitignores(path string) bool {
	return path != p.Root && p.FS.OnDisk(path) && p.ignorer.ignores(Relative(p.Root, path), false)
}

// honoursGitignore is false for a folder that is itself ignored: all of it would be hidden.
func (p *Project) honoursGitignore(folder string) bool {
	return folder == p.Root || !p.ignorer.ignores(Relative(p.Root, folder), true)
}

// Tracks reports whether git tracks a file.
func (p *Project) Tracks(file string) bool {
	tracked, _ := p.ignorer.tracked()
	return tracked[Relative(p.Root, file)]
}

// matches reports whether a pattern of the config matches path, or one of its folders below top.
func (p *Project) matches(settings *config.Config, patterns config.Patterns, top, path string) bool {
	if len(patterns) == 0 || !Contains(top, path) {
		return false
	}
	for base := p.ConfigDir(settings); len(path) > len(top); path = filepath.Dir(path) {
		if path != base && patterns.Match(Relative(base, path)) {
			return true
		}
	}
	return false
}

// Names reports whether a file is a target by itself.
func (p *Project) Names(file string) bool { return p.files[file] }

// InTargets reports whether a file is a target or lies below one, whoever's code it is.
func (p *Project) InTargets(file string) bool {
	return p.files[file] && p.Covers(file) || p.InFolderTargets(file)
}

// InFolderTargets reports whether a path is a folder that is a target, or lies below one.
func (p *Project) InFolderTargets(path string) bool {
	return slices.ContainsFunc(p.folders, func(folder string) bool { return Contains(folder, path) })
}
