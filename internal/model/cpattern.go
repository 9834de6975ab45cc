package model

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// CPattern is a piece of C that a project does not want to see.
type CPattern struct {
	ID       string            `yaml:"id" json:"id" doc:"Findings are reported under the rule c-pattern/ID."`
	Match    string            `yaml:"match" json:"match" doc:"C code, in which $name stands for an expression and ... for any arguments."`
	Where    map[string]string `yaml:"where" json:"where,omitempty" doc:"The C types that variables must have."`
	ExceptIn []string          `yaml:"except-in" json:"except-in,omitempty" doc:"Functions and macros in which the code is allowed; * is a wildcard."`
	Message  string            `yaml:"message" json:"message" doc:"What a finding says. $name is replaced by the code that it matched."`
	// Line is where the config has Match.
	Line int `yaml:"-" json:"-"`
}

var (
	// PatternID is the form of an ID.
	PatternID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)
	// PatternVariable finds a $name; its group is the name.
	PatternVariable = regexp.MustCompile(`\$([A-Za-z_]\w*)`)
	// PatternToken finds a $name or an ellipsis, and the literals in which neither counts.
	PatternToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\$[A-Za-z_]\w*|\.\.\.`)
)

// Variables returns the names of the pattern's variables, sorted and without the $.
func (p CPattern) Variables() []string {
	var names []string
	for _, token := range PatternToken.FindAllString(p.Match, -1) {
		if name, found := strings.CutPrefix(token, "$"); found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// TypeOf returns the type that a variable must have, or "".
func (p CPattern) TypeOf(variable string) string { return p.Where[variable] + p.Where["$"+variable] }

// Validate reports the first thing that is wrong with the pattern, short of parsing its C.
func (p CPattern) Validate() error {
	switch {
	case p.ID == "":
		return errors.New("a pattern needs an id")
	case !PatternID.MatchString(p.ID):
		return fmt.Errorf("the id %q may have only letters, digits, dots, hyphens and underscores", p.ID)
	case strings.TrimSpace(p.Match) == "":
		return fmt.Errorf("the pattern %s needs a match", p.ID)
	}
	variables := p.Variables()
	for _, name := range slices.Sorted(maps.Keys(p.Where)) {
		if !slices.Contains(variables, strings.TrimPrefix(name, "$")) {
			return fmt.Errorf("the pattern %s has no $%s for `where` to restrict", p.ID, strings.TrimPrefix(name, "$"))
		}
	}
	for _, match := range PatternVariable.FindAllStringSubmatch(p.Message, -1) {
		if !slices.Contains(variables, match[1]) {
			return fmt.Errorf("the pattern %s has no %s for its message to show", p.ID, match[0])
		}
	}
	for _, name := range p.ExceptIn {
		if _, err := path.Match(name, ""); err != nil {
			return fmt.Errorf("the pattern %s: %q is not a name", p.ID, name)
		}
	}
	return nil
}
