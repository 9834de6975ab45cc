package check

import (
	"context"
	"path/filepath"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/model"
)

// summarizeForGo runs the C engine when none of its findings are wanted, if a Go package that is wanted calls C.
func (r *run) summarizeForGo(ctx context.Context) error {
	if !r.options.Go {
		return nil
	}
	wanted := map[string]bool{}
	for _, file := range r.listing.Files {
		if project.IsGo(file) && r.InTargets(file) {
			wanted[filepath.Dir(file)] = true
		}
	}
	g := r.newCRegimes()
	for _, file := range r.listing.Files {
		if project.IsGo(file) && wanted[filepath.Dir(file)] && r.holdsC(file) {
			g.add(r.ConfigOf(file))
		}
	}
	for _, settings := range g.configs {
		options := r.cOptions(settings)
		options.OnlyCgo, options.OnCgo = true, r.keepCBodies(&g, settings)
		if _, err := cpattern.Analyze(ctx, options); err != nil {
			return err
		}
	}
	return nil
}

// keepCBodies returns a function that keeps, for the Go engine, what was found of the folders that a config governs.
func (r *run) keepCBodies(g *regimes, settings *config.Config) func(map[string][]model.CBody) {
	if !r.options.Go {
		return nil
	}
	return func(byFolder map[string][]model.CBody) {
		for dir, bodies := range byFolder {
			if g.same(r.ConfigOf(filepath.Join(dir, "cgo.go")), settings) {
				if r.cBodies == nil {
					r.cBodies = map[string][]model.CBody{}
				}
				r.cBodies[dir] = bodies
			}
		}
	}
}
