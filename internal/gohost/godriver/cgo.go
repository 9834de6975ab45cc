package godriver

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const cgoStage = "running cgo"

// runCgo replaces the files of cgo packages by cgo's output, from the cheapest source that has it.
func (g *graph) runCgo(ctx context.Context, options *Options) error {
	tool := newCgoTool(g.command, options)
	for _, u := range g.lackingCgo() {
		tool.recall(u, g.listed[u.path])
	}
	// A dry run tells what Go's build cache has.
	g.compile(ctx, "-n")

	lacking := g.lackingCgo()
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(options.Jobs)
	for _, u := range lacking {
		group.Go(func() error {
			options.report(cgoStage+" on "+u.path, int(done.Load()), len(lacking))
			tool.run(ctx, u, g.listed[u.path])
			done.Add(1)
			return nil
		})
	}
	_ = group.Wait() // a failure is met again below, where the go command words it

	for _, u := range g.lackingCgo() {
		options.report("the go command compiles the C of "+u.path, 0, 0)
	}
	g.compile(ctx)
	return ctx.Err()
}

func (g *graph) lackingCgo() []*unit {
	return slices.DeleteFunc(slices.Clone(g.order), func(u *unit) bool { return !u.cgo || u.problem != "" || !u.needsBodies() })
}

// compile asks the go command for the cgo output that is still lacking.
func (g *graph) compile(ctx context.Context, dryRun ...string) {
	var paths []string
	for _, u := range g.lackingCgo() {
		paths = append(paths, u.path)
	}
	// With -trimpath in GOFLAGS, the output may be another checkout's, and name that one's files.
	compiled, err := g.command.list(ctx, paths, append(dryRun, "-compiled", "-trimpath=false", "-json=ImportPath,Dir,CompiledGoFiles,Error")...)
	for _, path := range paths {
		at := slices.IndexFunc(compiled, func(p *listedPackage) bool { return p.ImportPath == path })
		switch u := g.units[path]; {
		case at >= 0 && compiled[at].Error == nil && len(compiled[at].CompiledGoFiles) > 0:
			u.files, u.cgo = inDir(u.dir, compiled[at].CompiledGoFiles), false
		case dryRun != nil:
		case err != nil:
			u.problem = err.Error()
		case at >= 0 && compiled[at].Error != nil:
			u.problem = condense(compiled[at].Error.Err)
		default:
			u.problem = "cgo could not run, because a package that it imports does not build"
		}
	}
}
