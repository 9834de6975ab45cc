package finding

import "time"

// Report is the result of one engine's run.
type Report struct {
	Findings  []Finding
	Skips     []Skip
	Warnings  []Warning
	Files     int // analyzed
	Functions int // analyzed
	Stages    []Stage
	// Unknowns are the code out of sight that hides the most, if they were asked for.
	Unknowns []Unknown
	// Modelled tells, for the names in the user's models that were looked for, whether the code has such a function.
	Modelled map[string]bool
	// Analyzed lists, by absolute path, the Go files of the packages that were reported on.
	Analyzed []string
}

// SkipKind says how much was left out.
type SkipKind uint8

// Only SkippedFile, SkippedPackage and SkippedFunction are failures under --strict.
const (
	SkippedFile     SkipKind = iota // unreadable, binary or past a limit
	SkippedPackage                  // a Go package that does not load
	SkippedFunction                 // a syntax error, a limit or a panic
	PartialFunction                 // analyzed, but a budget dropped some paths
	ExcludedFile                    // not ours to analyze: C++, or left out by build constraints
)

// Skip is code that was not analyzed, and why.
type Skip struct {
	Kind     SkipKind
	Location Location // for a package, its folder
	Name     string   // the function or the package, if any
	Reason   string
}

// Unknown is something that is called, and whose effect on the pointers that it is given is not known.
type Unknown struct {
	Kind string // "function", "macro" or "function pointer"
	Name string
	// Calls counts those that give it a pointer, and Callers the functions that make them.
	Calls, Callers int
	// Release says that it is named as if it ended something.
	Release bool
}

// Stage is the wall time of one part of an engine.
type Stage struct {
	Name    string
	Elapsed time.Duration
}

// Progress is told how far a stage has come. It is called from many goroutines.
type Progress func(stage string, done, total int)

// Warning is about a run's input: something that the user wrote has no effect. It changes no exit status.
type Warning struct {
	Location Location // empty when it is about no file
	Message  string
}
