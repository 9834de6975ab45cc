// Package baseline records the findings that a project has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
)

const (
	// Version 1 has the same layout, and names findings by their former identities.
	currentVersion = 2
	maxCodeLength  = 200
)

// Key identifies a finding without line numbers, so that it survives changes around it.
type Key struct {
	File     string `json:"file"`
	Function string `json:"function,omitempty"`
	Rule     string `json:"rule"`
	Code     string `json:"code"`
}

// KeyOf uses the finding's line of code, or its message where open gives no file.
func KeyOf(found finding.Finding, root string, open func(path string) *source.File) Key {
	return KeyAs(found.Identity(), found.Message, root, open)
}

// KeyAs is the key of a finding under one of its identities.
func KeyAs(found finding.Identity, message, root string, open func(path string) *source.File) Key {
	at, code := found.Location, message
	if at.Line > 0 {
		if file := open(at.File); file != nil {
			code = withoutComment(string(file.Line(at.Line)), at.Column)
		}
	}
	code = strings.Join(strings.Fields(code), " ")
	return Key{
		File: strings.ToValidUTF8(project.Relative(root, at.File), "?"), Function: found.Function, Rule: found.Rule,
		Code: strings.ToValidUTF8(code[:min(len(code), maxCodeLength)], ""),
	}
}

// withoutComment cuts line at what looks like a comment after the column.
func withoutComment(line string, column int) string {
	start := min(max(column, 0), len(line))
	for _, opener := range []string{"//", "/*"} {
		if at := strings.Index(line[start:], opener); at >= 0 {
			line = line[:start+at]
		}
	}
	return line
}

// normal makes keys equal that differ only in how a formatter has spaced the
// code, or in how a file system composes accents.
func (k Key) normal() Key {
	k.File, k.Function = norm.NFC.String(k.File), norm.NFC.String(k.Function)
	k.Code = norm.NFC.String(strings.ReplaceAll(k.Code, " ", ""))
	return k
}

// String returns an identity for the finding that is as stable as the key.
func (k Key) String() string {
	k = k.normal()
	return fmt.Sprintf("%q %q %q %q", k.File, k.Function, k.Rule, k.Code)
}

type entry struct {
	Key
	Count int `json:"count"`
}

type document struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// Baseline is the content of a baseline file.
type Baseline struct {
	// Lax says that the file is of version 1, where one entry stands for all the callers of a helper.
	Lax      bool
	accepted counts
}

// counts is how many findings are accepted for each key.
type counts map[Key]int

// take reports whether one more finding with this key is accepted, and uses it up.
func (c counts) take(key Key) bool {
	if key = key.normal(); c[key] > 0 {
		c[key]--
		return true
	}
	return false
}

// Accepts reports, for each finding, whether the baseline holds it. A nil *Baseline holds none.
func (b *Baseline) Accepts(findings []finding.Finding, root string, open func(path string) *source.File) []bool {
	accepts := make([]bool, len(findings))
	if b == nil {
		return accepts
	}
	left := maps.Clone(b.accepted)
	if !b.Lax {
		for i, found := range findings {
			accepts[i] = left.take(KeyOf(found, root, open))
		}
		return accepts
	}
	taken := map[finding.Identity]bool{}
	take := func(as finding.Identity, message string) bool {
		isShared := taken[as] && as.Location.Line > 0
		accepted := isShared || left.take(KeyAs(as, message, root, open))
		taken[as] = taken[as] || accepted
		return accepted
	}
	for i, found := range findings {
		accepts[i] = take(found.FormerIdentity(), found.Message)
	}
	// A caller that sorts first may have come since, and now stands for the recorded ones. It alone is new.
	displaced := map[finding.Identity]bool{}
	for i, found := range findings {
		if !accepts[i] && take(found.UnmovedIdentity(), found.Message) {
			accepts[i], displaced[found.FormerIdentity()] = true, true
		}
	}
	for i, found := range findings {
		accepts[i] = accepts[i] || displaced[found.FormerIdentity()] && found.FormerIdentity() != found.UnmovedIdentity() ||
			slices.ContainsFunc(found.Siblings, func(as finding.Identity) bool { return left.take(KeyAs(as, found.Message, root, open)) })
	}
	return accepts
}

// Encode returns the file that accepts the given findings.
func Encode(keys []Key) ([]byte, error) {
	keys = slices.SortedFunc(slices.Values(keys), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Function, b.Function),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code))
	})
	entries := []entry{}
	for _, key := range keys {
		if len(entries) == 0 || entries[len(entries)-1].Key != key {
			entries = append(entries, entry{Key: key})
		}
		entries[len(entries)-1].Count++
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document{currentVersion, entries})
	return text.Bytes(), err
}

// Load reads a baseline file.
func Load(path string) (*Baseline, error) {
	file, err := source.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	baseline, err := parse(file.Text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line, _ := file.Position(int(syntax.Offset) - 1)
		return nil, fmt.Errorf("%s:%d: not a baseline: %w", path, line, err)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line, _ := file.Position(int(mismatch.Offset) - 1)
		return nil, fmt.Errorf("%s:%d: not a baseline: %s cannot be this %s", path, line, cmp.Or(mismatch.Field, "the content"), mismatch.Value)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return baseline, nil
}

func parse(text []byte) (*Baseline, error) {
	var stored document
	err := json.Unmarshal(text, &stored)
	switch {
	case stored.Version > currentVersion:
		return nil, fmt.Errorf("this release of teardown reads up to version %d of the baseline, not %d", currentVersion, stored.Version)
	case err != nil:
		return nil, err
	case stored.Version < 1 || stored.Findings == nil:
		return nil, errors.New("not a baseline; --write-baseline makes one")
	}
	accepted := counts{}
	for i, entry := range stored.Findings {
		if entry.File == "" || entry.Rule == "" || entry.Count < 1 {
			return nil, fmt.Errorf("finding %d lacks its file, its rule or a count above 0", i+1)
		}
		key := entry.normal()
		accepted[key] = max(accepted[key], accepted[key]+entry.Count) // no overflow
	}
	return &Baseline{Lax: stored.Version == 1, accepted: accepted}, nil
}
