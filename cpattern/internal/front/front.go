// Package front reads the C of a project into the IR, by running the
// stages index, expand, parse and lower on each file, in parallel.
package front

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/ircache"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Options say what to read. They mean what those of cpattern do.
type Options struct {
	FS          *source.FS
	Root        string
	Files       []string
	Defines     []string
	IncludeDirs []string
	Platform    string
	Jobs        int
	CacheDir    string
	Progress    finding.Progress
	MayBorrow   func(file string) bool

	onParse func(path string) // for tests
}

// Store returns the cache. A run under an overlay saves nothing, or it would displace what the next run needs.
func (o Options) Store() *cache.Store {
	if o.FS != nil {
		return cache.Open(o.CacheDir).ReadOnly()
	}
	return cache.Open(o.CacheDir)
}

// Scope keeps apart the cache entries of one tree under several configs.
func (o Options) Scope() string {
	return fmt.Sprintf("%q %q %q %q", o.Root, o.Platform, o.Defines, o.IncludeDirs)
}

// Project is the IR of a project, and what could not be read.
type Project struct {
	Files    []*ir.File // sorted by path
	Skips    []finding.Skip
	Warnings []finding.Warning
	Stages   []finding.Stage

	stored *ircache.Files
	saving sync.WaitGroup
	state  *State // once it is saved
	macros *macroFinder
}

// Damaged reports whether the cache has lost a part of some file, so that what was made of the project may be wrong.
func (p *Project) Damaged() bool { return p.stored.Damaged() }

// Close waits until the cache is written, and empties that if it is damaged. The Files cannot be read afterwards.
func (p *Project) Close() {
	if p.saving.Wait(); p.Damaged() {
		p.stored.Discard()
	}
	p.stored.Close()
}

// Loader reads one project, once.
type Loader struct {
	Options
	index    *index.Index
	commands map[string]expand.Config // from compile_commands.json
	borrowed map[string]bool          // among Files, though the caller did not list them
	warnings []finding.Warning
	setUp    uint64
	tree     *ircache.Tree
	cache    *ircache.Cache
	workers  []*worker
	openings sync.Map // by path
	progress progress

	jobs    map[string]*expand.Job
	records map[string]*ircache.Record
	skips   []finding.Skip
	// absorbed are the files whose code is part of their includers, and no File of its own.
	absorbed     map[string]bool
	hasCPlusPlus bool
}

// NewLoader finds out how the project is compiled.
func NewLoader(options Options) *Loader {
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Files = slices.Compact(slices.Sorted(slices.Values(options.Files)))
	l := &Loader{
		Options: options, index: index.New(options.FS, options.Root, options.Files),
		jobs: map[string]*expand.Job{}, records: map[string]*ircache.Record{}, absorbed: map[string]bool{}, borrowed: map[string]bool{},
	}
	l.readDatabases()
	l.borrowIncludable()
	l.tree, l.setUp = ircache.NewTree(options.Store(), options.Scope(), l.index, l.Files), l.digestOfSetUp()
	return l
}

// Load is NewLoader and its Load.
func Load(ctx context.Context, options Options) (*Project, error) {
	return NewLoader(options).Load(ctx)
}

// Load reads the project, which must be closed. It fails only when ctx is done: what cannot be read is among the Skips.
func (l *Loader) Load(ctx context.Context) (*Project, error) {
	started := time.Now()
	defer l.closeWorkers()
	l.cache = l.tree.Open()
	sources, headers := l.classify()
	l.progress.start(l.Progress, len(sources)+len(headers))

	for _, wave := range [][]string{sources, headers} {
		if err := l.readWithIncludes(ctx, wave); err != nil {
			l.cache.Save(nil)
			l.cache.Close()
			return nil, err
		}
	}
	l.progress.finish()
	project := l.project()
	project.stored, project.macros = l.cache.Files, l.newMacroFinder()
	project.saving.Go(func() {
		records := slices.Collect(maps.Values(l.records))
		l.cache.Save(records)
		project.state = l.stateOf(project, records)
	})
	project.Stages = l.stages(time.Since(started))
	return project, nil
}

var cPlusPlusExtensions = strings.Fields(".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .tcc .ipp")

// classify returns the files that are C by their name. Whatever these include is C too.
func (l *Loader) classify() (sources, headers []string) {
	for _, file := range l.Files {
		switch extension := path.Ext(file); {
		case l.borrowed[file]:
		case extension == ".c", extension == ".go" && !strings.HasSuffix(file, "_test.go"):
			sources = append(sources, file)
		case extension == ".h" || extension == ".inl" || extension == ".H":
			headers = append(headers, file)
		case slices.Contains(cPlusPlusExtensions, extension):
			l.hasCPlusPlus = true
			l.skips = append(l.skips, l.cPlusPlus(file))
		}
	}
	return sources, headers
}

func (l *Loader) cPlusPlus(file string) finding.Skip {
	return finding.Skip{Kind: finding.ExcludedFile, Location: finding.Location{File: l.index.Absolute(file)}, Reason: "C++"}
}

// readWithIncludes reads those of the files that nothing has led to, then what they include, and so on.
func (l *Loader) readWithIncludes(ctx context.Context, files []string) error {
	var jobs []expand.Job
	for _, file := range files {
		if l.records[file] == nil && !l.absorbed[file] {
			jobs = append(jobs, expand.Job{Path: file, Config: l.config(file)})
		}
	}
	for len(jobs) > 0 {
		records, err := l.run(ctx, jobs)
		if err != nil {
			return err
		}
		for i, job := range jobs {
			l.jobs[job.Path], l.records[job.Path] = &jobs[i], records[i]
		}
		l.absorb(records)
		jobs = l.includedBy(records)
	}
	return nil
}

// absorb notes the files that others hold the code of. A test that includes the file that it tests does not replace it.
func (l *Loader) absorb(records []*ircache.Record) {
	largestFirst := slices.SortedStableFunc(slices.Values(records), func(a, b *ircache.Record) int {
		return cmp.Compare(len(b.Inlined), len(a.Inlined))
	})
	for _, r := range largestFirst {
		for _, file := range r.Inlined {
			_, compiled := l.commands[file]
			isTested := path.Ext(file) == ".c" && !layout.Serves(r.Path, file, l.Platform)
			if r.File != nil && !l.absorbed[r.Path] && !compiled && !isTested && l.hostOf(file) == "" {
				l.absorbed[file] = true
			}
		}
	}
}

// includedBy returns a job for each header that the records lead to for the first time.
// Its host is the nearest file that includes it, and a test only if there is no other.
func (l *Loader) includedBy(records []*ircache.Record) []expand.Job {
	type candidate struct {
		host        string
		suitability int
	}
	hosts := map[string]candidate{}
	for _, r := range records {
		if l.absorbed[r.Path] {
			continue
		}
		host := cmp.Or(l.hostOf(r.Path), r.Path)
		isCommon := layout.IsCommon(host)
		for _, header := range r.Includes {
			if l.records[header] != nil || slices.Contains(cPlusPlusExtensions, path.Ext(header)) {
				continue
			}
			suitability := -1
			if isCommon || layout.Serves(host, header, l.Platform) {
				suitability = layout.Closeness(host, header)
			}
			if best, found := hosts[header]; !found || suitability > best.suitability {
				hosts[header] = candidate{host, suitability}
			}
		}
	}
	var jobs []expand.Job
	for _, header := range slices.Sorted(maps.Keys(hosts)) {
		delete(l.absorbed, header)
		jobs = append(jobs, expand.Job{Path: header, Host: hosts[header].host, Config: l.jobs[hosts[header].host].Config})
	}
	return jobs
}

func (l *Loader) hostOf(file string) string {
	if job := l.jobs[file]; job != nil {
		return job.Host
	}
	return ""
}

func (l *Loader) config(file string) expand.Config {
	command := l.commands[file]
	command.Defines, command.Dirs = slices.Concat(command.Defines, l.Defines), slices.Concat(l.IncludeDirs, command.Dirs)
	command.Platform = layout.Platform(file, l.Platform)
	return command
}

// inlined returns the files whose code some other holds.
func (l *Loader) inlined() map[string]bool {
	inlined := map[string]bool{}
	for _, r := range l.records {
		for _, file := range r.Inlined {
			inlined[file] = true
		}
	}
	return inlined
}

func (l *Loader) project() *Project {
	project := &Project{Skips: l.skips, Warnings: l.warnings}
	inlined := l.inlined()
	for _, file := range l.Files {
		r := l.records[file]
		switch {
		case r == nil || l.absorbed[file]:
		case inlined[file] && r.File != nil: // what makes no sense by itself is read where it is included
			project.Files = append(project.Files, r.File)
		case l.hasCPlusPlus && r.File != nil && r.File.Header && l.hostOf(file) == "" && len(r.Skips) > 0:
			// No C includes it, and it does not parse.
			project.Skips = append(project.Skips, l.cPlusPlus(file))
		default:
			if project.Skips = append(project.Skips, r.Skips...); r.File != nil {
				project.Files = append(project.Files, r.File)
			}
		}
	}
	project.Skips = slices.DeleteFunc(project.Skips, func(skip finding.Skip) bool {
		relative, err := filepath.Rel(l.Root, skip.Location.File)
		return err == nil && l.borrowed[filepath.ToSlash(relative)]
	})
	project.Skips = sorted(project.Skips)
	return project
}

func sorted(skips []finding.Skip) []finding.Skip {
	slices.SortFunc(skips, func(a, b finding.Skip) int {
		return cmp.Or(cmp.Compare(a.Location.File, b.Location.File), cmp.Compare(a.Location.Line, b.Location.Line),
			cmp.Compare(a.Location.Column, b.Location.Column), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(skips)
}
