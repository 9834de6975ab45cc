// Package cases measures recall on real bugs, each pinned to its upstream fix.
package cases

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
)

// Case is one real bug. docs/benchmarks.md describes the keys.
type Case struct {
	ID    string   `json:"id"`
	Repo  string   `json:"repo"`
	Fix   string   `json:"fix"`
	Rule  string   `json:"rule"`
	Sites []Site   `json:"sites"`
	Paths []string `json:"paths"`
	runs.Target
	Needs []string `json:"needs"`
	What  string   `json:"what"`
}

// Site is a range of lines in the buggy tree where a correct report could point.
type Site struct {
	File  string `json:"file"`
	Lines []int  `json:"lines"`
}

// Validate says what the case lacks.
func (c Case) Validate() error {
	switch {
	case !trees.IsName(c.ID):
		return fmt.Errorf("the id %q cannot name a folder", c.ID)
	case c.Repo == "" || c.Fix == "" || c.Rule == "" || len(c.Sites) == 0:
		return errors.New("a case needs repo, fix, rule and sites")
	case c.Module != "" && !filepath.IsLocal(c.Module):
		return errors.New("module must be a folder inside the repository")
	}
	for _, site := range c.Sites {
		if site.File == "" || len(site.Lines) != 2 || site.Lines[0] < 1 || site.Lines[0] > site.Lines[1] {
			return errors.New("a site needs a file, and lines as [first, last]")
		}
	}
	return nil
}

// Language is "c" or "go".
func (c Case) Language() string {
	if c.Packages != nil {
		return "go"
	}
	return "c"
}

// Filter chooses cases. An empty field admits all.
type Filter struct {
	// Only holds texts, one of which the id or the rule must contain.
	Only     []string
	Rules    []string
	Language string
}

// Apply returns the cases that the filter admits.
func (f Filter) Apply(all []Case) []Case {
	return slices.DeleteFunc(slices.Clone(all), func(c Case) bool {
		isNamed := func(text string) bool { return strings.Contains(c.ID, text) || strings.Contains(c.Rule, text) }
		return len(f.Only) > 0 && !slices.ContainsFunc(f.Only, isNamed) ||
			len(f.Rules) > 0 && !slices.Contains(f.Rules, c.Rule) ||
			f.Language != "" && f.Language != c.Language()
	})
}

// slack is the number of lines on either side of a site that still count.
const slack = 1

// lines is a set of line numbers.
type lines map[int]bool

// sites returns the lines that count in each file of the buggy tree.
func (c Case) sites() map[string]lines {
	sites := map[string]lines{}
	for _, site := range c.Sites {
		if sites[site.File] == nil {
			sites[site.File] = lines{}
		}
		for n := site.Lines[0] - slack; n <= site.Lines[1]+slack; n++ {
			sites[site.File][n] = true
		}
	}
	return sites
}

// carry follows lines across an edit. A rewritten line maps to all that replaced it,
// and text inserted between two of the lines counts too.
func (l lines) carry(before, after string) lines {
	moved := lines{}
	for _, op := range difflib.NewMatcher(strings.Split(before, "\n"), strings.Split(after, "\n")).GetOpCodes() {
		touched := l[op.I1] && l[op.I1+1]
		for n := op.I1 + 1; n <= op.I2; n++ {
			if l[n] && op.Tag == 'e' {
				moved[n-op.I1+op.J1] = true
			}
			touched = touched || l[n]
		}
		for n := op.J1 + 1; touched && op.Tag != 'e' && n <= op.J2; n++ {
			moved[n] = true
		}
	}
	return moved
}
