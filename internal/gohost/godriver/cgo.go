package godriver

import (
	"context"
	"os"
	"slices"
)

// largeC is the amount of C in a package from which optimizing it takes tens of seconds.
const largeC = 1 << 20

// runCgo replaces the files of cgo packages by cgo's output. That is left to the go command, which vets the compiler flags.
func (g *graph) runCgo(ctx context.Context) error {
	// A dry run tells what the build cache has.
	g.compile(ctx, g.command, func(*unit) bool { return true }, "-n")

	// The go command compiles a package's C files too, and nobody will run the result.
	quick := *g.command
	quick.env = append(slices.Clip(quick.env), "CGO_CFLAGS="+quick.vars.CGO_CFLAGS+" -O0")
	g.compile(ctx, &quick, func(u *unit) bool { return totalSize(inDir(u.dir, g.listed[u.path].CFiles)) >= largeC })

	g.compile(ctx, g.command, func(*unit) bool { return true })
	return ctx.Err()
}

func totalSize(files []string) (size int64) {
	for _, name := range files {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return size
}

// compile asks for the cgo output of the wanted units that still lack it.
func (g *graph) compile(ctx context.Context, command *goCommand, wanted func(*unit) bool, dryRun ...string) {
	var paths []string
	for _, u := range g.order {
		if u.cgo && u.problem == "" && u.needsBodies() && wanted(u) {
			paths = append(paths, u.path)
		}
	}
	compiled, err := command.list(ctx, paths, append(dryRun, "-compiled", "-json=ImportPath,Dir,CompiledGoFiles,Error")...)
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
