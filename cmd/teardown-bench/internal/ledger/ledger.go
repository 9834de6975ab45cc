// Package ledger keeps the verdicts on findings, in one file for each language.
package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/mod/semver"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/jsonl"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// Verdict says whether a finding is right.
type Verdict string

// The verdicts.
const (
	True     Verdict = "true"
	False    Verdict = "false"
	Unjudged Verdict = "unjudged"
)

// Entry is one line of the ledger.
type Entry struct {
	corpus.Fault
	Verdict Verdict `json:"verdict"`
	Why     string  `json:"why"`
}

// Validate says what the entry lacks.
func (e Entry) Validate() error {
	switch {
	case e.Verdict != True && e.Verdict != False:
		return fmt.Errorf("the verdict must be true or false, not %q", e.Verdict)
	case e.Repo == "" || e.At == "" || e.Rule == "" || !trees.IsFullCommit(e.Commit) && !semver.IsValid(e.Commit):
		return errors.New("a verdict needs repo, at, rule and the full name of a commit or a module's version")
	case strings.TrimSpace(e.Why) == "":
		return errors.New("a verdict needs a reason")
	}
	return nil
}

// Ledger is the verdicts of all languages.
type Ledger []Entry

func fileOf(dir, language string) string { return filepath.Join(dir, language+".jsonl") }

// Load reads the ledger in dir.
func Load(dir string) (Ledger, error) {
	var all Ledger
	for _, language := range corpus.Languages {
		entries, err := jsonl.Read[Entry](fileOf(dir, language))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// Record adds a verdict, in place of any on the very same finding.
func Record(dir string, f corpus.Finding, verdict Verdict, why string) error {
	entry := Entry{f.Fault(), verdict, why}
	if err := entry.Validate(); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file := fileOf(dir, f.Project.Language)
	return lockedfile.Transform(file, func(text []byte) ([]byte, error) {
		entries, err := jsonl.Decode[Entry](file, text)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(old Entry) bool { return old.Equal(entry.Fault) })
		return jsonl.EncodeSorted(append(entries, entry))
	})
}

// Verdict prefers the entries on this very finding to those on the same fault. Entries that disagree leave it unjudged.
func (l Ledger) Verdict(f corpus.Finding) Verdict {
	fault := f.Fault()
	for _, matches := range []func(corpus.Fault) bool{fault.Equal, fault.Same} {
		said := map[Verdict]bool{}
		for _, entry := range l {
			if matches(entry.Fault) {
				said[entry.Verdict] = true
			}
		}
		switch {
		case said[True] && said[False]:
			return Unjudged
		case said[True]:
			return True
		case said[False]:
			return False
		}
	}
	return Unjudged
}

// With returns the findings that have a verdict.
func (l Ledger) With(verdict Verdict, findings []corpus.Finding) []corpus.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f corpus.Finding) bool { return l.Verdict(f) != verdict })
}

// Tally counts findings by their verdicts.
type Tally struct{ True, False, Unjudged int }

// Tally counts the findings.
func (l Ledger) Tally(findings []corpus.Finding) Tally {
	counts := map[Verdict]int{}
	for _, f := range findings {
		counts[l.Verdict(f)]++
	}
	return Tally{counts[True], counts[False], counts[Unjudged]}
}

// Precision gives the share of the judged findings that are true.
func (t Tally) Precision() string {
	judged := t.True + t.False
	if judged == 0 {
		return "none judged"
	}
	return fmt.Sprintf("%d of %d (%.0f%%)", t.True, judged, 100*float64(t.True)/float64(judged))
}
