// Package index is the first stage of reading C. It lexes a file, and keeps what other files
// need of it: its directives and the names of its types. It also finds what an #include names.
package index

import (
	"iter"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// File is what including a file does to the includer. It never changes.
type File struct {
	Path       string
	ID         int // as Index.ID gives it
	Directives []Directive
	// These count the directives that have a Step.
	Includes, Conditions int32

	Typedefs  []lex.Sym
	Guarded   bool      // by #pragma once or by Guard
	Guard     lex.Sym   // the macro of its include guard, or 0
	Words     []lex.Sym // each word of a file that is not guarded, once
	CPlusPlus bool
	// Interface is a hash of all the above. It ignores positions, and so most edits.
	Interface uint64
	Contents  uint64 // a hash of the whole file
}

// IsHuge reports whether the file is too large to keep for the few that include it, as a generated table of registers is.
func (f *File) IsHuge() bool { return len(f.Directives) > 4096 }

// DirectiveKind is the kind of a Directive.
type DirectiveKind uint8

// #ifdef, #ifndef, #elifdef and #elifndef are an If or an Elif with Directive.Tested.
const (
	Other DirectiveKind = iota
	Define
	Undef
	Include
	If
	Elif
	Else
	Endif
	Error
)

// Directive is one preprocessor line.
type Directive struct {
	Kind       DirectiveKind
	Negated    bool    // the condition is that Tested is not defined
	IsGuard    bool    // the condition holds the first time that it is met
	Nested     bool    // an Include in the middle of a declaration or a function
	Tested     lex.Sym // the macro of a Define or an Undef, or of a condition that only tests whether it is defined
	Step       int32   // numbers the file's includes, and apart from those its conditions
	First, End int32   // the directive's tokens among the file's
	Next       int32   // the directive that ends this arm, or the number of directives
	Args       []lex.Token
	Macro      *Macro
}

var (
	directiveKinds lex.Table[DirectiveKind]
	testsDefined   = lex.Set("ifdef elifdef ifndef elifndef undef")
	testsUndefined = lex.Set("ifndef elifndef")
	symDefined     = lex.Intern("defined")
	symPragma      = lex.Intern("pragma")
	symOnce        = lex.Intern("once")
)

func init() {
	for kind, names := range map[DirectiveKind]string{
		Define: "define", Undef: "undef", Include: "include include_next import", Error: "error",
		If: "if ifdef ifndef", Elif: "elif elifdef elifndef", Else: "else", Endif: "endif",
	} {
		directiveKinds.Mark(kind, names)
	}
}

// NewFile indexes the tokens of a file, and keeps no reference to them.
func NewFile(path string, tokens []lex.Token) *File {
	count, defines, bodies := 0, 0, 0
	for first, end := range directiveLines(tokens) {
		if count++; end > first+2 && directiveKinds.Get(tokens[first+1].Sym) == Define {
			defines, bodies = defines+1, bodies+end-first-3
		}
	}
	f, room := &File{Path: path, Directives: make([]Directive, 0, count)}, newSlab(defines, bodies)
	var open []int // the current arm of each open conditional
	for first, end := range directiveLines(tokens) {
		d := f.parseDirective(tokens[first+1:end], room)
		d.First, d.End = int32(first), int32(end)
		open = f.add(d, open)
	}
	for _, arm := range open {
		f.Directives[arm].Next = int32(len(f.Directives))
	}
	f.findGuard(len(tokens))
	f.survey(tokens)
	f.compareArms(0, int32(len(f.Directives)), nil, 0)
	f.Interface = f.digest()
	return f
}

func directiveLines(tokens []lex.Token) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Sym != lex.Hash || !tokens[i].Has(lex.LineStart) {
				continue
			}
			first := i
			for i+1 < len(tokens) && !tokens[i+1].Has(lex.LineStart) {
				i++
			}
			if !yield(first, i+1) {
				return
			}
		}
	}
}

func (f *File) parseDirective(line []lex.Token, room *slab) Directive {
	if len(line) == 0 {
		return Directive{}
	}
	name, args := line[0].Sym, line[1:]
	d := Directive{Kind: directiveKinds.Get(name)}
	switch {
	case name == symPragma && len(args) == 1 && args[0].Sym == symOnce:
		f.Guarded = true
	case d.Kind == Define:
		if d.Macro = room.parseMacro(args); d.Macro == nil {
			d.Kind = Other
		} else {
			d.Tested = d.Macro.Name
		}
	case testsDefined.Get(name):
		if len(args) > 0 && args[0].Kind == lex.Word {
			d.Tested, d.Negated = args[0].Sym, testsUndefined.Get(name)
		}
	case d.Kind == If || d.Kind == Elif:
		if d.Tested, d.Negated = definedTest(args); d.Tested == 0 {
			d.Args = slices.Clone(args)
		}
	case d.Kind == Include:
		d.Args = slices.Clone(args)
	}
	return d
}

// definedTest recognizes `defined X` and `defined(X)`, with or without a `!`.
func definedTest(args []lex.Token) (tested lex.Sym, negated bool) {
	if negated = len(args) > 0 && args[0].Sym == lex.Not; negated {
		args = args[1:]
	}
	plain := len(args) == 2
	parenthesized := len(args) == 4 && args[1].Sym == lex.LParen && args[3].Sym == lex.RParen
	if (plain || parenthesized) && args[0].Sym == symDefined && args[len(args)/2].Kind == lex.Word {
		return args[len(args)/2].Sym, negated
	}
	return 0, false
}

// add appends a directive and links it to its conditional. One that has none is ignored.
func (f *File) add(d Directive, open []int) []int {
	index := len(f.Directives)
	if d.Kind == Elif || d.Kind == Else || d.Kind == Endif {
		if len(open) == 0 {
			d.Kind = Other
		} else {
			f.Directives[open[len(open)-1]].Next = int32(index)
			open = open[:len(open)-1]
		}
	}
	if d.Kind == If || d.Kind == Elif || d.Kind == Else {
		open = append(open, index)
	}
	switch d.Kind {
	case If, Elif:
		d.Step, f.Conditions = f.Conditions, f.Conditions+1
	case Include:
		d.Step, f.Includes = f.Includes, f.Includes+1
	default:
	}
	f.Directives = append(f.Directives, d)
	return open
}

// findGuard looks for `#ifndef G` and `#define G` around all of the file's code.
func (f *File) findGuard(tokenCount int) {
	all := f.Directives
	first, last := 0, len(all)-1 // of the directives that have no code before them, and after them
	if len(all) == 0 || all[0].First != 0 || int(all[last].End) != tokenCount {
		return
	}
	for first < len(all)-1 && all[first].End == all[first+1].First {
		first++
	}
	for last > 0 && all[last-1].End == all[last].First {
		last--
	}
	for i := range all[:first+1] {
		d := &all[i]
		if d.Kind != If || !d.Negated || int(d.Next) < last || int(d.Next) == len(all) {
			continue
		}
		// In a file with no code, only a conditional that ends the file is told from a default value.
		if (last > 0 || int(d.Next) == len(all)-1) && definesFlag(all[i+1:d.Next], d.Tested) {
			d.IsGuard, f.Guarded, f.Guard = true, true, d.Tested
			return
		}
	}
}

func definesFlag(directives []Directive, name lex.Sym) bool {
	return slices.ContainsFunc(directives, func(d Directive) bool {
		return d.Kind == Define && d.Macro.Name == name && !d.Macro.FunctionLike && len(d.Macro.Body) <= 1
	})
}

func (f *File) digest() uint64 {
	digest := cond.Mix(f.Guard.Digest(), uint64(lex.Bit(f.Guarded)+2*lex.Bit(f.CPlusPlus)))
	for i := range f.Directives {
		d := &f.Directives[i]
		digest = cond.Mix(digest, d.Tested.Digest()+uint64(d.Kind)<<3+uint64(lex.Bit(d.Negated)+2*lex.Bit(d.Nested)+4*lex.Bit(d.IsGuard)))
		digest = cond.Mix(digest, spellingDigest(d.Args))
		if d.Macro != nil {
			digest = cond.Mix(digest, d.Macro.Digest+uint64(lex.Bit(d.Macro.StandsIn)))
		}
	}
	for _, names := range [][]lex.Sym{f.Typedefs, f.Words} {
		digest = cond.Mix(digest, uint64(len(names)))
		for _, name := range names {
			digest = cond.Mix(digest, name.Digest())
		}
	}
	return digest
}

func spellingDigest(tokens []lex.Token) uint64 {
	var digest uint64
	for _, t := range tokens {
		digest = cond.Mix(digest, t.Sym.Digest()+uint64(t.Flags&lex.SpaceBefore))
	}
	return digest
}
