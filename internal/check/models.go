package check

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// checkModels names what has no effect in the models of the configs that govern the targets.
func (r *run) checkModels() {
	for _, settings := range r.Configs() {
		isWhole := r.InFolderTargets(r.ConfigDir(settings))
		if !isWhole && !slices.ContainsFunc(r.Targets, func(t project.Target) bool { return r.ConfigOf(t.Path) == settings }) {
			continue
		}
		// A run on a part has not looked at every name, and one that has lost files or packages may have lost it with them.
		isIdle := func(name string) bool {
			matched, looked := r.modelled[name]
			return !matched && (looked || isWhole && !slices.ContainsFunc(r.skips, func(s finding.Skip) bool { return s.Kind <= finding.SkippedPackage }))
		}
		for _, function := range settings.C.Models {
			r.warnOfModel(settings, function.Names, function.Inert(), func(name string) bool { return r.options.C && isIdle(name) && !r.cgoCalls(name) })
		}
		for _, function := range settings.Go.Models {
			r.warnOfModel(settings, function.Names, function.Inert(), func(name string) bool { return r.options.Go && isIdle(name) })
		}
	}
}

// checkPatternNames refuses a flag that names a pattern which no config has.
func checkPatternNames(projects []*project.Project) error {
	var selected, known []string
	for _, p := range projects {
		for _, settings := range p.Configs() {
			selected, known = settings.Selected, append(known, settings.RuleNames()...)
		}
	}
	for _, name := range selected {
		if rules.IsPattern(name) && !slices.Contains(known, name) {
			return fmt.Errorf("no config has a pattern for the rule %q", name)
		}
	}
	return nil
}

func (r *run) warnOfModel(settings *config.Config, names, inertKeys []string, isIdle func(name string) bool) {
	warn := func(name, message string) {
		r.warnings = append(r.warnings, finding.Warning{Location: findWord(settings.Path, name), Message: message})
	}
	for _, sentence := range inertKeys {
		warn(names[0], fmt.Sprintf("in the model of `%s`, %s", names[0], sentence))
	}
	for _, name := range names {
		if isIdle(name) {
			warn(name, fmt.Sprintf("the model of `%s` matches no function that the project defines or uses", name))
		}
	}
}

// findWord returns the line of a file on which a word first stands, or else the whole file.
func findWord(path, word string) finding.Location {
	at := finding.Location{File: path}
	if file, err := source.Read(path); err == nil {
		if match := regexp.MustCompile(`(?m)^[^#\n]*?(?:^|[^\w#\n])(` + regexp.QuoteMeta(word) + `)(?:\W|$)`).FindSubmatchIndex(file.Text); match != nil {
			at.Line, at.Column = file.Position(match[2])
			at.EndLine, at.EndColumn = file.Position(match[3])
		}
	}
	return at
}

var cgoCall = regexp.MustCompile(`C\.(\w+)\(`)

// cgoCalls reports whether Go calls a C function, whose header may lie outside the project.
func (r *run) cgoCalls(name string) bool {
	matches := model.Matcher(name)
	return slices.ContainsFunc(r.listing.Files, func(file string) bool {
		if !project.IsGo(file) {
			return false
		}
		text, err := r.FS.ReadFile(file)
		return err == nil && slices.ContainsFunc(cgoCall.FindAllSubmatch(text, -1), func(call [][]byte) bool { return matches(string(call[1])) })
	})
}
