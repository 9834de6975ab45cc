package ignore

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
)

// NearMiss is a comment that is meant to silence a finding, but is no directive. It never
// fails a run, since such a comment may well stand in a project whose build passes.
type NearMiss struct {
	finding.Warning
	Line int // of the code that it is about
}

var (
	// attempt has the groups: all of the marker, the tool, the separator, the verb, and the next word.
	attempt = regexp.MustCompile(`(?i)\b((t[a-z]{2,4}[-_ ]?[a-z]{2,5})([\s\x{a0}]*[-:;_.=/\x{ff1a}]{0,2}[\s\x{a0}]*)` +
		`([a-z]{3,9})(?:[-_](?:next|line|file|all|begin|start|end|rule))*)\b[\s\x{a0}:=(\[,"'-]*([\w-]*)`)
	opening = regexp.MustCompile(`(?:^|//|/\*)[\s\x{a0}*/!<@#+-]*$`)

	// telltales spare nearly all files a scan: a near miss has one of its two words right.
	telltales  = []string{"rdown", "rDown", "RDOWN", ":ignore", ":Ignore", ": ignore"}
	otherVerbs = strings.Fields("disable suppress skip silence nolint noqa allow expect off")
	// plainRules are also words of English.
	plainRules = strings.Fields("finalizer keepalive leak")
)

// NearMisses finds the near misses of a C or Go file.
func NearMisses(path string, file *source.File) []NearMiss {
	if file == nil || !slices.ContainsFunc(telltales, func(word string) bool { return mentions(file.Text, word) }) {
		return nil
	}
	isGo := strings.HasSuffix(path, ".go")
	spans := comments(file.Text, isGo)
	var found []NearMiss
	if isGo {
		if inner := preamble(file.Text, spans); inner != nil {
			found = nearMisses(path, file, inner, comments(inner, false))
		}
	}
	found = append(found, nearMisses(path, file, file.Text, spans)...)
	directives := Scan(path, file)
	found = slices.DeleteFunc(found, func(miss NearMiss) bool {
		return slices.ContainsFunc(directives, func(c Comment) bool {
			return c.location.Line == miss.Location.Line && c.location.Column == miss.Location.Column
		})
	})
	slices.SortStableFunc(found, func(a, b NearMiss) int { return a.Location.Line - b.Location.Line })
	return slices.CompactFunc(found, func(a, b NearMiss) bool { return a.Location.Line == b.Location.Line })
}

func nearMisses(path string, file *source.File, text []byte, spans []span) []NearMiss {
	code := withoutComments(text, spans)
	var found []NearMiss
	for _, comment := range spans {
		first, _ := file.Position(comment.start)
		alone := len(bytes.TrimSpace(code[file.Offset(first, 1):comment.start])) == 0
		end := comment.start + 2 + len(bytes.TrimSuffix(text[comment.start+2:comment.end], closerOf(text, comment)))
		for at := comment.start + 2; at < end; at += lineLength(text[at:end]) + 1 {
			line := text[at : at+lineLength(text[at:end])]
			from, to := findAttempt(line, alone)
			if from == to {
				continue
			}
			miss := NearMiss{finding.Warning{Location: finding.Location{File: path}}, first}
			if alone {
				miss.Line, _ = file.Position(len(code) - len(bytes.TrimLeft(code[comment.end:], " \t\r\n\f\v")))
			}
			miss.Location.Line, miss.Location.Column = file.Position(at + from)
			miss.Location.EndLine, miss.Location.EndColumn = file.Position(at + to)
			miss.Message = fmt.Sprintf("this `%s` silences nothing; start the comment with `%s RULE reason`", line[from:to], marker)
			found = append(found, miss)
		}
	}
	return found
}

// findAttempt returns where a line of a comment tries to spell the marker. alone says that no code precedes the comment.
func findAttempt(line []byte, alone bool) (from, to int) {
	for offset := 0; offset < len(line); {
		skip := bytes.IndexAny(line[offset:], "tT")
		if skip < 0 {
			break
		}
		from = offset + skip
		offset = from + 1
		const longestAttempt = 96
		rest := line[from:min(from+longestAttempt, len(line))]
		if from > 0 && isLetter(line[from-1]) || !startsLikeTool(rest) {
			continue
		}
		match := attempt.FindSubmatch(rest)
		if match == nil || !bytes.HasPrefix(rest, match[0]) {
			continue
		}
		lead := opening.FindIndex(line[:from])
		starts := lead != nil && (!alone || lead[0] == 0)
		// In the middle of a comment of its own it is prose, an example or code that is commented out.
		if (starts || !alone) && isAttempt(string(match[2]), string(match[3]), string(match[4]), string(match[5]), starts) {
			return from, from + len(match[1])
		}
	}
	return 0, 0
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func startsLikeTool(text []byte) bool {
	const tool, slack = "teardown", 3
	return len(text) > len(tool) && levenshtein.ComputeDistance(strings.ToLower(string(text[:len(tool)])), tool) <= slack
}

// isAttempt tells a marker from prose such as "Teardown: ignore errors".
func isAttempt(tool, separator, verb, next string, starts bool) bool {
	isIgnore := isNear(verb, "ignore") && !strings.EqualFold(verb, "ignores")
	if !isNear(tool, "teardown") || !isIgnore && !slices.Contains(otherVerbs, strings.ToLower(verb)) {
		return false
	}
	next = strings.ToLower(next)
	namesRule := strings.HasPrefix(next, "c-") || slices.ContainsFunc(rules.Names(), func(rule string) bool {
		return next == rule || !slices.Contains(plainRules, rule) && isNear(next, rule)
	})
	switch {
	case !starts:
		return namesRule
	case separator == ":" && !strings.Contains(tool, " "), separator == "-" && isIgnore:
		return true
	case isIgnore:
		return namesRule || next == "" && strings.EqualFold(verb, "ignore")
	default:
		return namesRule && (!slices.Contains(plainRules, next) || !strings.Contains(separator, " "))
	}
}

func isNear(word, wanted string) bool {
	const mostTypos = 2
	return levenshtein.ComputeDistance(strings.ToLower(word), wanted) <= mostTypos
}
