package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/teardownlint/teardown/internal/finding"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Skipped  []jsonSkip    `json:"skipped"`
	Warnings []jsonWarning `json:"warnings,omitempty"`
	Errors   []string      `json:"errors"`
	Summary  jsonSummary   `json:"summary"`
}

type jsonFinding struct {
	Rule       string        `json:"rule"`
	Severity   string        `json:"severity"`
	Confidence string        `json:"confidence"`
	Doubts     []string      `json:"doubts,omitempty"`
	Message    string        `json:"message"`
	Location   jsonLocation  `json:"location"`
	Function   string        `json:"function,omitempty"`
	Related    []jsonStep    `json:"related"`
	Trace      []jsonStep    `json:"trace"`
	Advice     string        `json:"advice"`
	Fix        *jsonFix      `json:"fix,omitempty"`
	Changed    *jsonLocation `json:"changed,omitempty"`
}

type jsonLocation struct {
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
	EndColumn int    `json:"endColumn,omitempty"`
}

type jsonStep struct {
	Location jsonLocation `json:"location"`
	Message  string       `json:"message"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	Location jsonLocation `json:"location"`
	NewText  string       `json:"newText"`
}

type jsonSkip struct {
	Kind     string       `json:"kind"`
	Location jsonLocation `json:"location"`
	Name     string       `json:"name,omitempty"`
	Reason   string       `json:"reason"`
}

type jsonWarning struct {
	Location jsonLocation `json:"location,omitzero"`
	Message  string       `json:"message"`
}

type jsonSummary struct {
	Files         int `json:"files"`
	Functions     int `json:"functions"`
	Ignored       int `json:"ignored"`
	Baselined     int `json:"baselined"`
	Unchanged     int `json:"unchanged"`
	LowConfidence int `json:"lowConfidence"`
}

var confidenceNames = map[finding.Confidence]string{finding.High: "high", finding.Low: "low"}

func (r Report) json() ([]byte, error) {
	return encodeJSON(jsonReport{
		Version:  jsonVersion,
		Findings: convert(r.Issues, r.jsonFinding),
		Skipped: convert(r.Skips, func(skip finding.Skip) jsonSkip {
			return jsonSkip{skipKinds[skip.Kind].id, r.jsonLocation(skip.Location), skip.Name, skip.Reason}
		}),
		Warnings: convert(r.Warnings, func(warning finding.Warning) jsonWarning {
			return jsonWarning{r.jsonLocation(warning.Location), warning.Message}
		}),
		Errors:  append([]string{}, r.Failures...),
		Summary: jsonSummary{r.Files, r.Functions, r.Hidden.Ignored, r.Hidden.Baselined, r.Hidden.Old, r.Hidden.LowConfidence},
	}, len(r.Issues))
}

func (r Report) jsonFinding(issue finding.Issue) jsonFinding {
	step := func(step finding.Step) jsonStep { return jsonStep{r.jsonLocation(step.Location), step.Message} }
	out := jsonFinding{
		Rule: issue.Rule, Severity: string(issue.Severity), Confidence: confidenceNames[issue.Confidence], Doubts: issue.Doubts,
		Message: issue.Message, Location: r.jsonLocation(issue.Location), Function: issue.Function,
		Related: convert(issue.Related, step), Trace: convert(issue.Trace, step), Advice: advice(issue),
	}
	if issue.Fix != nil {
		out.Fix = &jsonFix{issue.Fix.Message, convert(issue.Fix.Edits, func(edit finding.Edit) jsonEdit {
			return jsonEdit{r.jsonLocation(edit.Location), edit.NewText}
		})}
	}
	if issue.Changed != nil {
		out.Changed = new(r.jsonLocation(issue.Changed.Location))
	}
	return out
}

func (r Report) jsonLocation(at finding.Location) jsonLocation {
	return jsonLocation{r.path(at.File), at.Line, at.Column, at.EndLine, at.EndColumn}
}

// convert never returns nil, which JSON would show as null.
func convert[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// unsafeInLogs is what JSON allows in a string but a terminal or a CI runner acts on.
var unsafeInLogs = regexp.MustCompile(`##(?:vso)?\[|[\x7f-\x{9f}]`)

// maxIndented is the most findings that a person would read; indenting more would double the size and the time.
const maxIndented = 500

func encodeJSON(value any, findings int) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if findings <= maxIndented {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	if text := out.Bytes(); !bytes.Contains(text, []byte("##")) && bytes.IndexByte(text, 0x7f) < 0 && bytes.IndexByte(text, 0xc2) < 0 {
		return text, nil
	}
	return unsafeInLogs.ReplaceAllFunc(out.Bytes(), func(match []byte) []byte {
		runes := bytes.Runes(match)
		return fmt.Appendf(nil, `%s\u%04x`, string(runes[:len(runes)-1]), runes[len(runes)-1])
	}), nil
}
