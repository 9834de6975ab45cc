// Package ircache keeps the IR of a project's files between runs.
//
// A record holds a file's IR and a hash of each thing that it was made from. The records are
// packed into two cache entries, a large one that is seldom written and a small one for recent
// edits. A third entry remembers hashes by file timestamps, so that unchanged files are not read.
package ircache

import (
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
)

// InputKind is what an Input is about.
type InputKind uint8

// The kinds of input.
const (
	Contents  InputKind = iota // all of a file
	Interface                  // what including a file does
	Listing                    // which files have a base name: an #include depends on it, found or not
)

// Input is something that a Record was made from.
type Input struct {
	Kind   InputKind
	Key    string // a path, or a base name
	Digest uint64
}

// Record is the result of reading one file.
type Record struct {
	Path     string
	Job      uint64   // a hash of how it was compiled
	File     *ir.File // nil if there is none
	Skips    []finding.Skip
	Includes []string // the headers that it includes directly
	Inlined  []string // the files whose code it holds, besides its own
	Inputs   []Input  // nil in a record that must not be kept

	// Of a record that came from the cache:
	pack   *pack
	inputs []byte // indexes into the pack's
	blob   []byte // the encoded File
	decode sync.Once
}
