// Package config reads .teardown.yml.
package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/suggest"
)

// Config is the content of a config file. The doc tags describe the keys in the JSON schema.
type Config struct {
	// Path is the absolute path of the file, or empty for the defaults.
	Path string `yaml:"-"`
	// Selected are the rules that flags have named.
	Selected []string `yaml:"-"`

	Version         Version              `yaml:"version" doc:"The version of this format."`
	Rules           map[RuleName]Setting `yaml:"rules" doc:"Turns rules on or off, or sets their severity."`
	MinConfidence   Confidence           `yaml:"min-confidence" doc:"With low, doubtful findings are reported too."`
	FailOn          Threshold            `yaml:"fail-on" doc:"The least severity that gives exit status 1."`
	Exclude         Patterns             `yaml:"exclude" doc:"Files and folders that are neither read nor reported on."`
	External        Patterns             `yaml:"external" doc:"Files and folders that are read but not reported on."`
	ReportGenerated bool                 `yaml:"report-generated" doc:"Report on generated files."`
	Gitignore       bool                 `yaml:"gitignore" doc:"Leave out what .gitignore files name, unless git tracks it."`
	C               C                    `yaml:"c" doc:"Settings for C."`
	Go              Go                   `yaml:"go" doc:"Settings for Go."`
}

// C holds the settings of the C engine.
type C struct {
	Defines     []Define          `yaml:"defines" doc:"Macros, as NAME or NAME=VALUE."`
	IncludeDirs []Folder          `yaml:"include-dirs" doc:"Folders that are searched first for headers."`
	Platform    Platform          `yaml:"platform" doc:"The system that the code is compiled for."`
	LinkUnits   []Patterns        `yaml:"link-units" doc:"For each program or library, patterns for its files."`
	Models      []model.CFunction `yaml:"models" doc:"What functions acquire and release."`
	Patterns    []model.CPattern  `yaml:"patterns" doc:"Code that the project does not want to see."`
}

// Go holds the settings of the Go engine.
type Go struct {
	Tags   [][]BuildTag       `yaml:"tags" doc:"Sets of build tags; the code is analyzed once for each."`
	Models []model.GoFunction `yaml:"models" doc:"What functions acquire and release."`
}

// Default returns the settings that hold where there is no file.
func Default() *Config {
	return &Config{
		Version:       currentVersion,
		MinConfidence: "high",
		FailOn:        Threshold(rules.Note),
		External:      Patterns{"vendor", "third_party", "testdata"},
		Gitignore:     true,
	}
}

// Enabled reports whether a rule is on.
func (c *Config) Enabled(rule string) bool {
	if setting := c.Rules[RuleName(rule)]; setting != "" {
		return setting != off
	}
	record, _ := rules.Lookup(rule)
	return !record.Preview || c.Rules[preview] != "" && c.Rules[preview] != off
}

// Previews lists the preview rules of a language that are on. An engine does no work for the others.
func (c *Config) Previews(language rules.Language) (names []string) {
	for _, rule := range rules.All() {
		if rule.Preview && rule.Language == language && c.Enabled(rule.Name) {
			names = append(names, rule.Name)
		}
	}
	return names
}

// RuleNames lists the built-in rules and those of the config's patterns.
func (c *Config) RuleNames() []string {
	names := rules.Names()
	for _, pattern := range c.C.Patterns {
		names = append(names, rules.PatternPrefix+pattern.ID)
	}
	return names
}

// Severity returns the severity of a rule's findings.
func (c *Config) Severity(rule string) rules.Severity {
	record, _ := rules.Lookup(rule)
	setting := c.Rules[RuleName(rule)]
	if setting == "" && record.Preview {
		setting = c.Rules[preview]
	}
	if setting != "" && setting != on && setting != off {
		return rules.Severity(setting)
	}
	return record.Severity
}

// Select turns rules on and off over what the file says. The name "preview" stands for the preview rules,
// and "all" for every rule, though it turns no preview rule on. Both yield to a rule's own name.
func (c *Config) Select(enable, disable []string) error {
	const all = "all"
	wanted := map[string]bool{}
	for i, names := range [][]string{enable, disable} {
		for _, name := range names {
			if err := RuleName(name).Validate(); err != nil && name != all {
				return err
			}
			if earlier, given := wanted[name]; given && earlier != (i == 0) {
				return fmt.Errorf("%q is both enabled and disabled", name)
			}
			wanted[name] = i == 0
		}
	}
	c.Selected = slices.Concat(enable, disable)
	if c.Rules == nil {
		c.Rules = map[RuleName]Setting{}
	}
	for _, name := range c.RuleNames() {
		record, _ := rules.Lookup(name)
		enabled, given := wanted[name]
		if !given && record.Preview {
			enabled, given = wanted[preview]
		}
		if !given {
			enabled, given = wanted[all]
			given = given && (!enabled || !record.Preview)
		}
		if given && !enabled {
			c.Rules[RuleName(name)] = off
		} else if given && !c.Enabled(name) {
			c.Rules[RuleName(name)] = on
		}
	}
	return nil
}

// Version is the version of the format.
type Version int

const currentVersion = 1

// Validate refuses the formats of later releases.
func (v Version) Validate() error {
	if v != currentVersion {
		return fmt.Errorf("this release of teardown reads version %d of the config, not %d", currentVersion, v)
	}
	return nil
}

// RuleName names a rule, or all the preview rules.
type RuleName string

const preview = "preview"

// Choices returns the valid values, but for the names of patterns.
func (RuleName) Choices() []string { return append(rules.Names(), preview) }

// Validate checks the value.
func (n RuleName) Validate() error {
	if rules.IsPattern(string(n)) {
		return nil // only the whole config tells
	}
	return suggest.Check("rule", string(n), n.Choices())
}

// Setting is on, off or a severity.
type Setting string

const (
	on  Setting = "on"
	off Setting = "off"
)

// Choices returns the valid values.
func (Setting) Choices() []string { return []string{"error", "warning", "note", "on", "off"} }

// Validate checks the value.
func (s Setting) Validate() error { return suggest.Check("severity", string(s), s.Choices()) }

// Confidence is low or high.
type Confidence string

// Low lets doubtful findings through.
const Low Confidence = "low"

// Choices returns the valid values.
func (Confidence) Choices() []string { return []string{"high", "low"} }

// Validate checks the value.
func (c Confidence) Validate() error { return suggest.Check("confidence", string(c), c.Choices()) }

// Threshold is a severity, or never.
type Threshold string

// Choices returns the valid values.
func (Threshold) Choices() []string { return []string{"error", "warning", "note", "never"} }

// Validate checks the value.
func (t Threshold) Validate() error { return suggest.Check("severity", string(t), t.Choices()) }

// Reached reports whether a finding of the given severity fails the run.
func (t Threshold) Reached(severity rules.Severity) bool {
	return t != "never" && severity.Compare(rules.Severity(t)) >= 0
}

// Platform is the system that C code is compiled for.
type Platform string

// Choices returns the valid values.
func (Platform) Choices() []string { return []string{"linux", "darwin", "freebsd", "windows"} }

// Validate checks the value.
func (p Platform) Validate() error { return suggest.Check("platform", string(p), p.Choices()) }

// Define is a macro, as for the compiler's -D.
type Define string

var defineSyntax = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\([^()\r\n]*\))?(=[^\r\n]*)?$`)

// Validate checks the value.
func (d Define) Validate() error {
	if !defineSyntax.MatchString(string(d)) {
		return fmt.Errorf("%q is not NAME or NAME=VALUE", d)
	}
	return nil
}

// Folder is a path relative to the config's folder.
type Folder string

// Validate checks the value.
func (f Folder) Validate() error {
	if f == "" || path.IsAbs(string(f)) {
		return fmt.Errorf("%q is not a path relative to the config's folder; nothing outside the project is read", f)
	}
	return nil
}

// BuildTag is one Go build tag.
type BuildTag string

var tagSyntax = regexp.MustCompile(`^[\pL\pN_.]+$`)

// Validate checks the value.
func (t BuildTag) Validate() error {
	if !tagSyntax.MatchString(string(t)) {
		return fmt.Errorf("%q is not a build tag", t)
	}
	return nil
}

// Strings converts a list of settings to plain strings.
func Strings[S ~string](values []S) []string {
	var plain []string
	for _, value := range values {
		plain = append(plain, string(value))
	}
	return plain
}
