package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
)

// Explain says what is known of the functions with that name.
func Explain(in Input, name string) string {
	var out strings.Builder
	wanted := ir.Hash(name)
	if model := in.Program.ModelOf(&link.Symbol{Name: wanted, Model: in.Program.ModelNamed(wanted)}); model != nil {
		origin := "has a built-in model, which overrides any body"
		if model.FromUser {
			origin = "has a model in the config, which overrides any body"
		} else if in.Program.ModelNamed(wanted) == nil {
			origin = "has no body; the project pairs it with a function that creates its argument"
		}
		writeLines(&out, name+" "+origin, describeModel(model))
	}
	for _, unit := range in.Program.Units {
		for _, function := range unit.Functions {
			if function.Name == wanted {
				heading := fmt.Sprintf("%s:%d: %s", function.Span.File, in.Sources.Locate(function.Span).Line, name)
				writeLines(&out, heading, in.Outcome(function).Describe(namesFor(in.Program, function)))
			}
		}
	}
	return out.String()
}

func writeLines(out *strings.Builder, heading string, lines []string) {
	out.WriteString(heading + "\n")
	for _, line := range lines {
		out.WriteString("  " + line + "\n")
	}
}

func namesFor(program *link.Program, function *link.Function) summary.Names {
	return summary.Names{
		Parameter: func(index int) string {
			if locals := function.Load().Locals; index < len(locals) && locals[index].Name != 0 {
				return locals[index].Name.String()
			}
			return fmt.Sprintf("arg%d", index+1)
		},
		Global: func(key ir.Name) string {
			return cmp.Or(program.GlobalName(key).String(), key.String(), "a static local")
		},
		Function: func(key ir.Name) string {
			if target := program.Function(key); target != nil {
				key = target.Name
			}
			return key.String()
		},
	}
}

func describeModel(m *api.Function) []string {
	var lines []string
	for _, effect := range []struct {
		verb    string
		operand api.Operand
	}{
		{"acquires", m.Acquires}, {"initializes", m.Initializes}, {"releases", m.Releases}, {"destroys", m.Destroys},
		{"adds a reference to", m.Retains}, {"returns a pointer into", m.Borrows}, {"registers to run at exit", m.AtExit},
	} {
		switch o := effect.operand; {
		case o.Result:
			lines = append(lines, effect.verb+" its result")
		case o.Indirect:
			lines = append(lines, fmt.Sprintf("%s *arg%d", effect.verb, o.Index()+1))
		case o.IsSet():
			lines = append(lines, fmt.Sprintf("%s arg%d", effect.verb, o.Index()+1))
		}
	}
	for _, trait := range []struct {
		applies bool
		line    string
	}{
		{m.On != "", "only on " + string(m.On)}, {m.Fails != "", "fails with: " + string(m.Fails)}, {m.AcceptsNull, "accepts null"},
		{m.Counted, "counts references"}, {m.NoReturn, "never returns"},
	} {
		if trait.applies {
			lines = append(lines, trait.line)
		}
	}
	if len(lines) == 0 {
		return []string{"releases nothing"}
	}
	return lines
}
