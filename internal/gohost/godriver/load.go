package godriver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine"
)

// load lists the packages of a query and all that they import, imports first.
func load(ctx context.Context, q *query, flags []string, options *Options) ([]*unit, error) {
	options.report("the go command lists and downloads packages", 0, 0)
	g, err := newGoCommand(ctx, q, flags)
	if err != nil {
		return nil, err
	}
	listed, err := g.list(ctx, q.patterns, "-deps", "-test", "-json="+listedFields)
	if err != nil {
		return nil, err
	}
	graph := graph{command: g, universe: newUniverse(), listed: map[string]*listedPackage{}, units: map[string]*unit{}}
	var targets []*listedPackage
	for _, p := range listed {
		graph.index(p)
		if p.DepOnly || p.ForTest != "" || isTestMain(p) {
			continue
		}
		if len(p.GoFiles)+len(p.CgoFiles)+len(p.TestGoFiles)+len(p.XTestGoFiles) == 0 && len(p.IgnoredGoFiles) > 0 {
			continue // counted as excluded files
		}
		if q.named && p.Error != nil && p.Dir == "" {
			return nil, errors.New(condense(p.Error.Err))
		}
		targets = append(targets, p)
	}
	if q.named && len(targets) == 0 {
		return nil, fmt.Errorf("%s: no Go package to analyze in this configuration", strings.Join(q.patterns, " "))
	}
	for _, p := range targets {
		graph.addTarget(p)
	}
	return graph.order, graph.runCgo(ctx, options)
}

func isTestMain(p *listedPackage) bool {
	return strings.HasSuffix(p.ImportPath, ".test") && (len(p.GoFiles) == 0 || filepath.IsAbs(p.GoFiles[0]))
}

// graph turns the output of go list into units.
type graph struct {
	command  *goCommand
	universe *universe
	listed   map[string]*listedPackage
	units    map[string]*unit
	order    []*unit
}

// plainPath strips the mark of a package that is compiled again for a test.
func plainPath(id string) string {
	path, _, _ := strings.Cut(id, " [")
	return path
}

func (g *graph) index(p *listedPackage) {
	g.listed[p.ImportPath] = p
	// A package that only a test imports may be listed only as compiled for that test, from the same files.
	if path := plainPath(p.ImportPath); g.listed[path] == nil && path != p.ForTest {
		g.listed[path] = p
	}
}

func (g *graph) addTarget(p *listedPackage) {
	plain := g.plain(p.ImportPath)
	plain.target = true
	tested := plain
	suffix := " [" + p.ImportPath + ".test]"
	if variant := g.listed[p.ImportPath+suffix]; variant != nil && len(p.TestGoFiles) > 0 {
		tested = g.newUnit(variant, p.TestGoFiles)
		tested.target, tested.tested, tested.base = true, plain, plain
		g.link(tested, variant)
	}
	if variant := g.listed[p.ImportPath+"_test"+suffix]; variant != nil {
		external := g.newUnit(variant, p.XTestGoFiles)
		external.target, external.tested = true, tested
		g.link(external, variant)
		tested.imported = true
	}
}

// plain returns the unit of a package without its tests, or nil if it is unknown or imports itself.
func (g *graph) plain(path string) *unit {
	if u, seen := g.units[path]; seen || g.listed[path] == nil {
		return u
	}
	g.units[path] = nil
	p := g.listed[path]
	u := g.newUnit(p, slices.Concat(p.GoFiles, p.CgoFiles))
	u.cgo, u.imported = len(p.CgoFiles) > 0, true
	g.link(u, p)
	g.units[path] = u
	return u
}

func (g *graph) newUnit(p *listedPackage, files []string) *unit {
	path := plainPath(p.ImportPath)
	modCache := g.command.vars.GOMODCACHE
	u := &unit{
		path: path, dir: p.Dir, arch: g.command.vars.GOARCH,
		fromTable: goengine.FromTable(path, p.Standard),
		installed: p.Standard || modCache != "" && strings.HasPrefix(p.Dir, modCache+string(filepath.Separator)),
		sources:   inDir(p.Dir, files), ignored: inDir(p.Dir, p.IgnoredGoFiles),
		imports: map[string]*unit{}, universe: g.universe, done: make(chan struct{}),
	}
	u.files = u.sources
	if u.dir == "" {
		u.dir = absolute(g.command.dir, path)
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		u.goVersion = "go" + p.Module.GoVersion
	}
	// What is embedded has no bearing on types, and is often generated.
	if p.Error != nil && !strings.HasPrefix(p.Error.Err, "pattern ") {
		u.problem = condense(p.Error.Err)
	}
	return u
}

func inDir(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = absolute(dir, name)
	}
	return paths
}

// link sets the imports of u, by the paths that its source uses, and puts u after them.
func (g *graph) link(u *unit, p *listedPackage) {
	written := map[string]string{}
	for source, id := range p.ImportMap {
		written[id] = source
	}
	ids := p.Imports
	if len(p.CgoFiles) > 0 {
		ids = append(slices.Clone(ids), "syscall", "runtime/cgo") // imported by what cgo writes
	}
	for _, id := range ids {
		source, mapped := written[id]
		if !mapped {
			source = plainPath(id)
		}
		if u.tested != nil && u.tested.path == plainPath(id) {
			u.imports[source] = u.tested
		} else if imported := g.plain(plainPath(id)); imported != nil && id != "unsafe" {
			u.imports[source] = imported
		}
	}
	g.order = append(g.order, u)
}
