// Package rules holds one record per rule, which feeds the help, the docs and SARIF.
package rules

import (
	"slices"
	"strings"
)

// The names of the rules. They appear in configs, baselines and comments, and never change.
const (
	CSizeofMismatch       = "c-sizeof-mismatch"
	CCloseAfterFailedInit = "c-close-after-failed-init"
	CDestructorOrder      = "c-destructor-order"
	CDoubleRelease        = "c-double-release"
	CUseAfterRelease      = "c-use-after-release"
	CReleaseOrder         = "c-release-order"
	UseAfterClose         = "useafterclose"
	DoubleClose           = "doubleclose"
	CloseOrder            = "closeorder"
	FailedInit            = "failedinit"
	Finalizer             = "finalizer"
	KeepAlive             = "keepalive"
	ELFIntegrity          = "elf-integrity"
	UnusedIgnore          = "unused-ignore"
)

// PatternPrefix and the id of one of a project's own patterns make the name of a rule.
const PatternPrefix = "c-pattern/"

// IsPattern reports whether a name is that of a project's own pattern.
func IsPattern(name string) bool {
	return strings.HasPrefix(name, PatternPrefix) && name != PatternPrefix
}

// Language is what a rule reads.
type Language string

// AnySource is for a rule about comments, which C and Go share.
const (
	C         Language = "c"
	Go        Language = "go"
	ELF       Language = "elf"
	AnySource Language = "c,go"
)

// Severity is how bad a finding is. The values are SARIF's levels.
type Severity string

// From the most severe to the least.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Compare is positive if s is more severe than other.
func (s Severity) Compare(other Severity) int {
	order := []Severity{Note, Warning, Error}
	return slices.Index(order, s) - slices.Index(order, other)
}

// Rule describes one kind of finding.
type Rule struct {
	Name     string
	Language Language
	Severity Severity // the default
	Preview  bool     // off unless it is enabled, so that an upgrade turns no build red
	Summary  string   // one sentence
	Why      string   // a paragraph, with code in backticks
	Advice   string   // for findings that bring none of their own
	CWE      []int
	// Bad is a whole file that the rule reports, and Good its correction, which no rule reports.
	// For ELF they are shell commands.
	Bad, Good string
}

// Syntax names the language of the examples, as for a Markdown code block.
func (r Rule) Syntax() string {
	switch r.Language {
	case Go:
		return "go"
	case ELF:
		return "sh"
	default:
		return "c"
	}
}

var all = slices.Concat(cRules, goRules, otherRules, cPreviewRules, goPreviewRules)

// All returns the rules in the order of the manual.
func All() []Rule { return slices.Clone(all) }

// Names returns the names of all rules.
func Names() []string {
	names := make([]string, len(all))
	for i, rule := range all {
		names[i] = rule.Name
	}
	return names
}

// Lookup finds a rule by its name.
func Lookup(name string) (Rule, bool) {
	for _, rule := range all {
		if rule.Name == name {
			return rule, true
		}
	}
	if IsPattern(name) {
		return Rule{
			Name: name, Language: C, Severity: Warning, Summary: "The code matches a pattern that the project forbids.",
			Why: "The pattern and its message are under `c.patterns` in the project's `.teardown.yml`.",
		}, true
	}
	return Rule{}, false
}
