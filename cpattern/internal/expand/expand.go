// Package expand is the second stage of reading C: a preprocessor for code whose configuration
// is unknown. It expands one file's own text. Of the headers that the file includes it only
// replays the directives, and it keeps each #if arm that could be compiled, between markers.
//
// Macros are expanded as GCC does it: a stack holds the replacements being rescanned, a macro is
// busy while its replacement is on the stack, and its name met meanwhile is never expanded.
// So expansion ends, though it may take exponential time, which the limits cut short.
package expand

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/input/source"
)

// The limits. A use of a macro that passes one costs its function, and otherwise the file is refused.
const (
	MaxUseTokens       = 4_000_000  // handled while expanding one use of a macro
	MaxUnitTokens      = 64_000_000 // handled while expanding all the macros of a file
	MaxArgumentNest    = 1000       // macro uses in the arguments of macro uses
	MaxIncludeDepth    = 200
	MaxConditionalNest = 1000
	MaxInlinedFiles    = 4096
)

// The spellings of the lex.Invalid tokens that stand for a failed use of a macro.
var (
	tooLarge = lex.Intern(fmt.Sprintf("a macro that expands past the limit of %d tokens", MaxUseTokens))
	tooDeep  = lex.Intern(fmt.Sprintf("macro arguments nested past the limit of %d", MaxArgumentNest))
	unclosed = lex.Intern("a macro whose arguments are never closed")
)

// Config is how a file is compiled.
type Config struct {
	Platform string
	Defines  []string // NAME or NAME=VALUE as for -D, or -NAME for -U
	// The folders, in the order of the search: for names in quotes, for all, and for all but the system's headers.
	QuoteDirs, Dirs, LateDirs []string
	Forced                    []string // files that are included before the first line
}

// Job is a file to expand.
type Job struct {
	Path string
	// Host, for a header, is a file that includes it. The header sees the macros that it would
	// when the host is compiled, because many headers lean on what is included before them.
	Host string
	Config
}

// Arm is one arm of an undecided conditional. The If and Else tokens hold an index of one.
type Arm struct {
	Test  *cond.Formula // tried when those of the earlier arms have failed
	Facts *cond.Facts   // all that holds in the arm
	// OfMacro says that the arms are one use of a macro under different definitions, the preferred one first.
	OfMacro bool
	Follows bool // the second of those is read only in a variant that something else calls for
	Fails   bool // it has an #error
	Implied bool // it is the #else that was not written
}

// Inlined is a file whose code is part of a Unit.
type Inlined struct {
	Path   string
	Source *source.File
	Digest uint64
}

// Unit is an expanded file. Its Tokens last until the Expander's next job.
type Unit struct {
	Files     []Inlined // by lex.Token.File; the first is the job's
	Tokens    []lex.Token
	Arms      []Arm
	Includes  []string // the headers that it includes directly, and that are units of their own
	CPlusPlus bool     // then it has no tokens
	Losses    []Loss
	// What else the result depends on:
	Replayed []*index.File
	Searched []*index.Listing // for each #include, found or not
}

// Digest is a hash of all that later stages read of the unit.
func (u *Unit) Digest() uint64 {
	var digest uint64
	for _, t := range u.Tokens {
		// The mixing does not wait for the token before, which takes half the time.
		digest = bits.RotateLeft64(digest, 23)*0x9e3779b97f4a7c15 + cond.Mix(t.Sym.Digest()+uint64(t.File)<<16+uint64(t.Kind)<<8+uint64(t.Flags), uint64(t.Start)<<32|uint64(t.End))
	}
	for _, arm := range u.Arms {
		digest = cond.Mix(cond.Mix(digest, arm.Test.Digest()+uint64(lex.Bit(arm.OfMacro)+2*lex.Bit(arm.Fails)+4*lex.Bit(arm.Implied)+8*lex.Bit(arm.Follows))), arm.Facts.Digest())
	}
	for _, file := range u.Files {
		digest = cond.Mix(cond.Mix(digest, lex.Intern(file.Path).Digest()), file.Digest)
	}
	for _, loss := range u.Losses {
		digest = cond.Mix(digest, uint64(loss.At.File)<<32|uint64(loss.At.Start))
	}
	for _, header := range u.Includes {
		digest = cond.Mix(digest, lex.Intern(header).Digest())
	}
	return digest
}

// Expander expands one job after another, on one goroutine.
type Expander struct {
	// OnUse, if not nil, is told of each use of one of the project's macros: where the user wrote it, or
	// the macro that led to it, and which file defines it.
	OnUse func(file string, offset uint32, macro *index.Macro, definedIn string)

	index *index.Index
	lexer lex.Lexer

	job       Job
	compiled  string // the job's host, or else its file
	dirs      index.SearchPath
	platform  *platform
	unit      *Unit
	out       []lex.Token
	ownTokens []lex.Token
	facts     *cond.Facts
	macros    macroTable
	open      []*header // whose visits have not ended
	depth     int       // of includes
	counter   int       // for __COUNTER__
	experience

	file *frame // nil while a host is replayed
	done bool   // the job's file has been expanded
	rescanner
}

// refusal is the panic that ends a job.
type refusal struct{ error }

// New returns an expander for the files of an index.
func New(files *index.Index) *Expander {
	return &Expander{index: files, experience: experience{headers: make([]*header, files.Len())}}
}

// Expand expands a file. After an error the unit says only what the error depends on.
func (x *Expander) Expand(job Job) (unit *Unit, err error) {
	x.unit = &Unit{}
	defer func() {
		unit = x.unit
		x.noteInputs()
		switch reason := recover().(type) {
		case nil:
			unit.Tokens = x.out
		case refusal:
			err = reason.error
		default:
			panic(reason)
		}
	}()
	if job.Host != "" {
		if x.start(job); !x.done {
			x.enter(x.meet(x.outermost), false)
		}
		if x.done {
			return x.unit, nil
		}
		x.noteInputs()
	}
	if x.start(job); !x.done {
		x.emitOwnFile()
	}
	return x.unit, nil
}

func (x *Expander) start(job Job) {
	for len(x.stack) > 0 { // a refusal may have left these
		x.pop()
	}
	for _, h := range x.open {
		h.active = 0
	}
	dirs := index.NewSearchPath(job.QuoteDirs, job.Dirs, job.LateDirs)
	isOtherSearch := dirs != x.dirs || job.Platform != x.job.Platform
	x.job, x.compiled, x.dirs, x.platform = job, cmp.Or(job.Host, job.Path), dirs, platformNamed(job.Platform)
	x.out, x.open, x.facts, x.file, x.depth, x.counter, x.done = x.out[:0], x.open[:0], nil, nil, 0, 0, false
	x.rescanner = rescanner{spare: x.spare, spareBounds: x.spareBounds}
	if x.rewind(); isOtherSearch {
		x.searchPaths++
		x.cut()
	}
	for _, define := range job.Defines {
		x.predefine(define)
	}
	for _, forced := range job.Forced {
		x.noteSearch(x.index.Listing(index.BaseKey(forced)))
		if x.done || !x.index.Has(forced) {
			continue
		}
		if job.Host == "" {
			x.unit.Includes = append(x.unit.Includes, forced)
		}
		x.enter(x.meet(x.headerAt(forced)), false)
	}
}

func (x *Expander) predefine(define string) {
	if name, undefines := strings.CutPrefix(define, "-"); undefines {
		x.addDefinition(directive{name: lex.Intern(name)})
		return
	}
	name, value, hasValue := strings.Cut(define, "=")
	if !hasValue {
		value = "1"
	}
	tokens, _ := x.lexer.Append(nil, []byte(name+" "+value)) // too long a value defines nothing
	if macro := index.ParseMacro(tokens); macro != nil {
		x.define(macro.Name, macro, nil)
	}
}

func (x *Expander) emitOwnFile() {
	text, err := x.index.Read(x.job.Path, &x.lexer, x.ownTokens)
	if err != nil {
		panic(refusal{err})
	}
	x.ownTokens = text.Tokens
	if x.unit.CPlusPlus = text.CPlusPlus; text.CPlusPlus {
		x.fileNumber(text)
	} else {
		x.visitWith(x.entryTo(x.meet(x.own), true), func(int32) { x.emit(text) })
	}
	x.done = true
}

func (x *Expander) fileNumber(text *index.Text) uint16 {
	number := slices.IndexFunc(x.unit.Files, func(file Inlined) bool { return file.Path == text.Path })
	if number < 0 {
		number = len(x.unit.Files)
		x.unit.Files = append(x.unit.Files, Inlined{text.Path, text.Source, text.Contents})
	}
	return uint16(number)
}

// frame is a file whose code is being expanded.
type frame struct {
	*index.Text
	number    uint16
	position  int32 // in Tokens
	directive int   // the next one
	groups    []group
	skipped   []*index.Directive // the arms that were not read
	includer  *frame
}

// emit expands the code of a file into x.out.
func (x *Expander) emit(text *index.Text) {
	f := &frame{Text: text, number: x.fileNumber(text), includer: x.file}
	x.file = f
	for t, ok := x.fileToken(); ok; t, ok = x.fileToken() {
		if t.Kind == lex.Word && x.macros.mayExpand(t.Sym) {
			x.emitUse(t)
		} else {
			t.Flags, x.pending = t.Flags|x.pending, 0
			x.output(t)
		}
	}
	x.noteLosses(f)
	for len(f.groups) > 0 {
		x.closeGroup()
	}
	x.file = f.includer
}

func (x *Expander) output(t lex.Token) {
	if len(x.out) == lex.MaxTokens {
		panic(refusal{lex.ErrTooManyTokens})
	}
	if x.cut(); x.macros.isType(t.Sym) {
		t.Flags |= lex.TypeName
	}
	x.out = append(x.out, t)
}

// fileToken returns the current file's next token of code, after obeying the directives before it.
func (x *Expander) fileToken() (lex.Token, bool) {
	f := x.file
	for f.directive < len(f.Directives) && f.Directives[f.directive].First == f.position {
		x.obey()
	}
	if int(f.position) == len(f.Tokens) {
		return lex.Token{}, false
	}
	t := f.Tokens[f.position]
	t.File = f.number
	f.position++
	return t, true
}
