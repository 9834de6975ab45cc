package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/gohost/godriver"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
)

// ErrNoFunction is the answer for a name that no function has.
var ErrNoFunction = errors.New("no function")

// Explain describes what the engines believe of each function of the given name.
func Explain(ctx context.Context, projects []*project.Project, options Options, name string) ([]explain.Function, error) {
	var functions []explain.Function
	for _, p := range projects {
		r, settings := newRun(p, options, nil), p.ConfigOf(p.Targets[0].Path)
		if err := r.discover(ctx); err != nil {
			return nil, err
		}
		if options.C && slices.ContainsFunc(r.listing.Files, r.holdsC) {
			described, err := cpattern.Describe(ctx, r.cOptions(settings), name)
			if err != nil {
				return nil, err
			}
			functions = append(functions, described...)
		}
		onDisk, patterns := r.goOptions()
		onDisk.Dir, onDisk.Patterns = patterns.Dir, patterns.Patterns
		if options.Go && len(onDisk.Files)+len(onDisk.Patterns) > 0 {
			if tagSets := settings.Go.Tags; len(tagSets) > 0 {
				onDisk.Tags = config.Strings(tagSets[0])
			}
			described, err := godriver.Explain(ctx, governed(onDisk, settings), name)
			if err != nil {
				return nil, err
			}
			functions = append(functions, described...)
		}
	}
	if functions == nil {
		return nil, fmt.Errorf("%w named %q was analyzed; --stats on a normal run lists what is skipped", ErrNoFunction, name)
	}
	return functions, nil
}

// Shutdown returns the timelines of the projects' C programs and libraries.
func Shutdown(ctx context.Context, projects []*project.Project, options Options) (timelines []explain.Timeline, err error) {
	analyzed := false
	for _, p := range projects {
		r := newRun(p, options, nil)
		if err := r.discover(ctx); err != nil {
			return nil, err
		}
		if options.C && slices.ContainsFunc(r.listing.Files, r.holdsC) {
			found, err := cpattern.Shutdown(ctx, r.cOptions(p.ConfigOf(p.Targets[0].Path)))
			if err != nil {
				return nil, err
			}
			timelines, analyzed = append(timelines, found...), true
		}
	}
	if !analyzed {
		return nil, errors.New("--shutdown describes C code, and none was analyzed")
	}
	return timelines, nil
}

// foreignFolders are names under which projects keep other people's code.
var foreignFolders = strings.Fields("3rdparty 3rd_party third-party thirdparty deps extern external subprojects")

// Starter looks at the project around a folder, and returns a first config for the folder.
func Starter(ctx context.Context, p *project.Project, options Options) (starter explain.Starter, err error) {
	r, dir := newRun(p, options, nil), p.Targets[0].Path
	if err := r.discover(ctx); err != nil {
		return starter, err
	}
	for _, name := range foreignFolders {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			starter.External = append(starter.External, "/"+name)
		}
	}
	if starter.External != nil {
		starter.External = append(config.Strings(config.Default().External), starter.External...)
	}
	if options.C && slices.ContainsFunc(r.listing.Files, r.holdsC) {
		starter.Drafts, err = cpattern.Drafts(ctx, r.cOptions(p.ConfigOf(dir)))
	}
	return starter, err
}
