package index

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// templateSuffix marks a file from which the build makes the one without it.
const templateSuffix = ".in"

// searchTemplates looks for what an absent header is made from.
func (x *Index) searchTemplates(r Request, name string, candidates []string, match *Match, lexer *lex.Lexer) {
	templates := byEnding(r, name+templateSuffix, candidates, strings.EqualFold)
	match.Examined = append(match.Examined, templates...)
	match.Files = nearest(r.Includer, slices.DeleteFunc(templates, func(file string) bool { return !x.File(file, lexer).standsForHeader() }))
}

// standsForHeader is false of a list of settings, in which configure turns each #undef into a #define if it can.
func (f *File) standsForHeader() bool {
	return f.Guarded && !slices.ContainsFunc(f.Directives, func(undef Directive) bool {
		return undef.Kind == Undef && !slices.ContainsFunc(f.Directives, func(d Directive) bool { return d.Kind == Define && d.Tested == undef.Tested })
	})
}

// substituted is the start of a definition that has a @VARIABLE@ before any string or comment.
var substituted = regexp.MustCompile(`(?m)^([ \t]*#[ \t]*)define([^"/\n]*@)`)

// withoutSubstitutions leaves what the build would fill in unknown, and every position as it is: "pragma" is as long as "define".
func withoutSubstitutions(template []byte) []byte {
	return bytes.ReplaceAll(substituted.ReplaceAll(template, []byte("${1}pragma${2}")), []byte("@"), []byte(" "))
}
