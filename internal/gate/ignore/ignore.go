// Package ignore reads the comments by which C and Go code silences findings.
package ignore

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

const marker = "teardown:ignore"

// A directive starts a comment, a line of one, or a second comment on the same line.
var directiveSyntax = regexp.MustCompile(`(?:^|[\r\n]|//)[ \t*/!]*(` + marker + `)(?:[ \t]+([^\r\n]*)|[\r\n]|$)`)

var ruleList = regexp.MustCompile(`^[^\s,]+(?:\s*,\s*[^\s,]+)*`)

// Comment is one directive.
type Comment struct {
	location finding.Location
	line     int // the line of code that it is about
	rules    []string
	reason   string
}

// Comments are those of one file.
type Comments []Comment

// Use is a rule of a comment that has silenced a finding.
type Use struct {
	Comment finding.Location
	Rule    string
}

// Used is a set of uses.
type Used map[Use]bool

// Scan finds the directives of a file. A comment after code is about its own
// line, and one on a line of its own is about the next line of code.
func Scan(path string, file *source.File) Comments {
	if file == nil || !mentions(file.Text, marker) {
		return nil
	}
	isGo := strings.HasSuffix(path, ".go")
	spans := comments(file.Text, isGo)
	var found Comments
	if isGo {
		if inner := preamble(file.Text, spans); inner != nil {
			found = directives(path, file, inner, comments(inner, false))
		}
	}
	// Go's scan sees the preamble's directives again; the stable sort keeps C's reading first.
	found = append(found, directives(path, file, file.Text, spans)...)
	slices.SortStableFunc(found, func(a, b Comment) int {
		return cmp.Or(a.location.Line-b.location.Line, a.location.Column-b.location.Column)
	})
	return slices.CompactFunc(found, func(a, b Comment) bool {
		return a.location.Line == b.location.Line && a.location.Column == b.location.Column
	})
}

// directives reads the given comments of text, whose offsets are those of file.
func directives(path string, file *source.File, text []byte, spans []span) Comments {
	code := withoutComments(text, spans)
	var found Comments
	nextCode := 0
	for _, comment := range spans {
		body := bytes.TrimSuffix(text[comment.start+2:comment.end], closerOf(text, comment))
		if !bytes.Contains(body, []byte(marker)) {
			continue
		}
		line, _ := file.Position(comment.start)
		alone := len(bytes.TrimSpace(code[file.Offset(line, 1):comment.start])) == 0
		if alone {
			if nextCode < comment.end {
				nextCode = len(code) - len(bytes.TrimLeft(code[comment.end:], " \t\r\n\f\v"))
			}
			line, _ = file.Position(nextCode)
		}
		for _, match := range directiveSyntax.FindAllSubmatchIndex(body, -1) {
			if alone && match[0] > 0 && body[match[0]] == '/' {
				continue // code that is commented out, or an example
			}
			directive := Comment{line: line, location: finding.Location{File: path}}
			end := match[3]
			if match[4] >= 0 {
				rest := strings.TrimRight(string(body[match[4]:match[5]]), " \t")
				names := ruleList.FindString(rest)
				directive.rules = strings.Fields(strings.ReplaceAll(strings.TrimSuffix(names, ":"), ",", " "))
				directive.reason = strings.TrimSpace(rest[len(names):])
				end = match[4] + len(names)
			}
			directive.location.Line, directive.location.Column = file.Position(comment.start + 2 + match[2])
			directive.location.EndLine, directive.location.EndColumn = file.Position(comment.start + 2 + end)
			found = append(found, directive)
		}
	}
	return found
}

// Silence reports whether a comment silences a finding in this file, and adds each that does to used.
func (c Comments) Silence(found finding.Finding, used Used) bool {
	silenced := false
	first, last := found.Location.Line, max(found.Location.Line, found.Location.EndLine)
	for _, comment := range c {
		if first <= comment.line && comment.line <= last && slices.Contains(comment.rules, found.Rule) {
			used[Use{comment.location, found.Rule}] = true
			silenced = true
		}
	}
	return silenced
}

// Problems returns a finding for each comment that is malformed or that silenced
// nothing. checked says whether a rule was run on this file.
func (c Comments) Problems(used Used, checked func(rule string) bool) []finding.Finding {
	var problems []finding.Finding
	for _, comment := range c {
		if message, advice := comment.problem(used, checked); message != "" {
			problems = append(problems, finding.Finding{
				Rule: rules.UnusedIgnore, Message: message, Advice: advice, Location: comment.location,
			})
		}
	}
	return problems
}

func (c Comment) problem(used Used, checked func(rule string) bool) (message, advice string) {
	const form = "Write `" + marker + " RULE reason`."
	if len(c.rules) == 0 {
		return "this ignore comment names no rule", form
	}
	var unused []string
	for _, rule := range c.rules {
		if err := suggest.Check("rule", rule, rules.Names()); err != nil && !rules.IsPattern(rule) {
			return "this ignore comment names an " + err.Error(), form
		}
		if checked(rule) && !used[Use{c.location, rule}] {
			unused = append(unused, "`"+rule+"`")
		}
	}
	if len(unused) > 0 {
		return fmt.Sprintf("this ignore comment silences no finding of %s", strings.Join(unused, " or ")), ""
	}
	if c.reason == "" {
		return "this ignore comment gives no reason", form
	}
	return "", ""
}

// mentions is bytes.Contains, but goes by a character of the word that code has few of, as every file is searched.
func mentions(text []byte, word string) bool {
	rare := max(0, strings.IndexAny(word, ":wW"))
	for at := rare; at < len(text); at++ {
		skip := bytes.IndexByte(text[at:], word[rare])
		if skip < 0 {
			break
		}
		if at += skip; bytes.HasPrefix(text[at-rare:], []byte(word)) {
			return true
		}
	}
	return false
}
