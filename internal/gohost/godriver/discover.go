package godriver

import (
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
)

// query is one call of go list.
type query struct {
	dir      string
	patterns []string
	files    []string // the Go files that the patterns are meant to cover
	named    bool     // the user wrote the patterns
}

// plan is the queries that cover the targets, and what none of them can reach.
type plan struct {
	queries []*query
	skips   []finding.Skip
}

func discover(options Options) plan {
	var p plan
	for _, file := range options.Files {
		p.add(options.FS, file)
	}
	if len(options.Patterns) > 0 {
		p.queries = append(p.queries, &query{dir: options.Dir, patterns: options.Patterns, named: true})
	}
	return p
}

// add makes the query of a file's module cover it.
func (p *plan) add(fs *source.FS, file string) {
	dir := filepath.Dir(file)
	module := findAbove(fs, dir, "go.mod")
	if module == "" {
		p.skips = append(p.skips, finding.Skip{
			Kind: finding.SkippedPackage, Location: finding.Location{File: dir},
			Name: filepath.Base(dir), Reason: "no go.mod in this folder or above it",
		})
		return
	}
	at := slices.IndexFunc(p.queries, func(q *query) bool { return q.dir == module })
	if at < 0 {
		at = len(p.queries)
		p.queries = append(p.queries, &query{dir: module})
	}
	q := p.queries[at]
	q.files = append(q.files, file)
	relative, _ := filepath.Rel(module, dir) // module is above dir
	if pattern := "./" + filepath.ToSlash(relative); !slices.Contains(q.patterns, pattern) {
		q.patterns = append(q.patterns, pattern)
	}
}

// findAbove returns the nearest folder, from dir upwards, that holds the named file, or "".
func findAbove(fs *source.FS, dir, name string) string {
	for {
		if fs.IsRegular(filepath.Join(dir, name)) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// skips names every package of a query that failed as a whole.
func (q *query) skips(err error) []finding.Skip {
	var skips []finding.Skip
	for _, pattern := range q.patterns {
		dir := filepath.Join(q.dir, pattern)
		skips = append(skips, finding.Skip{
			Kind: finding.SkippedPackage, Location: finding.Location{File: dir},
			Name: filepath.Base(dir), Reason: err.Error(),
		})
	}
	return skips
}

// excluded names the files that were asked for and are part of no package in this configuration.
func (q *query) excluded(units []*unit) []finding.Skip {
	files := slices.Clone(q.files)
	covered := map[string]bool{}
	for _, u := range units {
		if !u.target {
			continue
		}
		if q.named {
			files = append(files, u.ignored...)
		}
		for _, file := range u.sources {
			covered[file] = true
		}
	}
	var skips []finding.Skip
	for _, file := range files {
		if !covered[file] {
			skips = append(skips, finding.Skip{
				Kind: finding.ExcludedFile, Location: finding.Location{File: file}, Reason: "left out by build constraints",
			})
		}
	}
	return skips
}
