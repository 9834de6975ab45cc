// Package explain says in plain words what is believed of a function, and writes it as a model.
package explain

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/internal/model"
)

// The sources of a belief, but for a body, which FromBody words.
const (
	FromConfig = "from its model in the config"
	FromTable  = "from the built-in table"
	FromUse    = "from how the project uses it, since it has no body"
	Unknown    = "has neither a body nor a model"
)

// FromBody is the source of what was inferred at a place.
func FromBody(place string) string { return strings.TrimSuffix("from its body at "+place, " at ") }

// Function is what is believed of one function.
type Function struct {
	Name, Source string
	Sentences    []string
	// Details are the engine's own summary.
	Details []string
	// C or Go holds as much of it as a model can.
	C  *model.CFunction
	Go *model.GoFunction
	// IsRicher says that the body tells more than the model, which would replace it.
	IsRicher bool
}

// Heading names the function and the source.
func (f Function) Heading() string {
	if f.Source == Unknown {
		return f.Name + " " + f.Source
	}
	return f.Name + ", " + f.Source
}

// Text describes the functions for a terminal.
func Text(functions []Function, details bool) string {
	var parts []string
	for _, f := range functions {
		text := f.Heading() + ":\n" + indent(f.Sentences, "  ")
		if details && f.Details != nil {
			text += "\n  The summary:\n" + indent(f.Details, "    ")
		}
		if lines := f.config(); lines != nil {
			caveat := ""
			if f.IsRicher {
				caveat = ", which would say less than the body does"
			}
			text += "\n  As a model in .teardown.yml" + caveat + ":\n\n" + indent(lines, "")
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

func (f Function) config() []string {
	switch {
	case f.C != nil:
		return append([]string{"c:", "  models:"}, Entry(f.C)...)
	case f.Go != nil:
		return append([]string{"go:", "  models:"}, Entry(f.Go)...)
	}
	return nil
}

// Entry returns the lines of a model as an item of a config's list of models.
func Entry(function any) []string {
	var node yaml.Node
	_ = node.Encode(function) // plain data cannot fail
	for _, child := range node.Content {
		if child.Kind == yaml.SequenceNode {
			child.Style = yaml.FlowStyle
		} else if child.Value == "on" {
			child.Style = 0 // YAML 1.1 would take it for true, but a config is not read so
		}
	}
	text, _ := yaml.Marshal(&node)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for i := range lines {
		lines[i] = "      " + lines[i]
	}
	lines[0] = "    - " + strings.TrimSpace(lines[0])
	return lines
}

func indent(lines []string, margin string) (text string) {
	for _, line := range lines {
		text += margin + line + "\n"
	}
	return text
}

// sentences collects what is said of a function.
type sentences struct {
	lines []string
	// parameter returns the name of an argument, counted from 0, or "".
	parameter func(index int) string
}

func (s *sentences) say(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// of says something of the operands that are set, which stand for the first verb of the format.
func (s *sentences) of(operands []model.Operand, format string, args ...any) {
	if names := s.names(operands...); names != "" {
		s.say(format, append([]any{names}, args...)...)
	}
}

func one(operand model.Operand) []model.Operand { return []model.Operand{operand} }

func (s *sentences) names(operands ...model.Operand) string {
	var names []string
	for _, operand := range operands {
		index, indirect, isArgument := operand.Argument()
		switch {
		case operand == "":
		case !isArgument:
			names = append(names, "its "+string(operand))
		case s.parameter == nil || s.parameter(index) == "":
			names = append(names, fmt.Sprintf(pick(indirect, "what argument %d points to", "argument %d"), index+1))
		default:
			names = append(names, "`"+pick(indirect, "*", "")+s.parameter(index)+"`")
		}
	}
	return List(names)
}

// List joins items as English does.
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
