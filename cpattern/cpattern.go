// Package cpattern finds teardown bugs in C source, without building it.
package cpattern

import (
	"github.com/teardownlint/teardown/cpattern/internal/budget"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/model"
)

// Report is the result of a run.
type Report = finding.Report

// Model says what a function acquires and releases.
type Model = model.CFunction

// Options say what to analyze. Paths are slash-separated and relative to Root.
type Options struct {
	// Root is the absolute path of the project. Nothing outside it is read.
	Root string
	// Files are all the project's files, of any language: whatever C includes is C.
	Files []string
	// Focus, if not nil, allows the run to leave out findings and skipped functions on which these files have no bearing.
	Focus []string
	// Detail lets this module spare itself the fixes and macro steps of findings that it will not show.
	// With none, the report has only skips, and the findings that have a place in focus.
	Detail finding.Detail
	// Defines are NAME or NAME=VALUE, as for the compiler's -D.
	Defines []string
	// IncludeDirs are searched first.
	IncludeDirs []string
	// Platform is linux, darwin, freebsd or windows; the default is linux.
	Platform string
	// LinkUnits are sets of glob patterns, each for the files of one program or library.
	LinkUnits [][]string
	// Models override the built-in tables and the project's function bodies.
	Models []Model
	// Patterns are reported wherever they occur. Messages about them point into PatternsFile.
	Patterns     []model.CPattern
	PatternsFile string
	// Preview names the preview rules to run.
	Preview []string
	// Unknowns fills Report.Unknowns, at the cost of reading all the code once more.
	Unknowns bool
	// Jobs bounds the parallel work; the default is the number of CPUs.
	Jobs int
	// CacheDir keeps results between runs; when it is empty, nothing is kept.
	CacheDir string
	// MayBorrow, if not nil, says which files beyond Files may be read where the include path leads to them, as into a build folder.
	MayBorrow func(file string) bool
	// FS lets this module read other text than the disk holds; nil is the disk.
	FS *source.FS
	// Doubts is for this module's own measurements.
	Doubts doubt.Switches
	// Progress, if not nil, is told how far each stage has come.
	Progress func(stage string, done, total int)

	// These are for tests; the zero values are the defaults.
	limits budget.Limits
	room   int

	// OnCgo, if set, is told by folder what the functions do that Go calls through cgo. It is for this module's own use.
	OnCgo func(map[string][]model.CBody)
	// OnlyCgo leaves the report empty, for a caller that wants nothing but OnCgo.
	OnlyCgo bool
}
