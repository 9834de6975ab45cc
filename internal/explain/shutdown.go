package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/support/english"
)

// Timeline is what runs, in order, when one program or library ends.
type Timeline struct {
	Title string
	Steps []Step
}

// Step is a call, a destructor or an exit handler.
type Step struct {
	Name, Place string
	// Role says why it runs, unless it is simply called.
	Role string
	// Releases are the globals whose objects it may end. Needs are those that it uses, of all that the other steps release.
	Releases, Needs []string
	// Tied says that nothing in the source orders it after the step before. The Role says what does.
	Tied bool
	// Late names the globals for which a finding says that it comes too late.
	Late []string
	// Steps are its own, if it is a sequence.
	Steps []Step
}

// numbered is a step with its place in the outline, as 2.1.
type numbered struct {
	*Step
	number string
	depth  int
	// repeats names the earlier step that has the same Steps.
	repeats string
}

// firstCalls has, by the first step of a sequence, the call under which that is listed.
type firstCalls map[*Step]struct{ title, number string }

// outline lists the steps of a sequence only under its first call.
func (first firstCalls) outline(timeline Timeline) (all []numbered) {
	var add func(steps []Step, prefix string, depth int)
	add = func(steps []Step, prefix string, depth int) {
		for i := range steps {
			step := numbered{Step: &steps[i], number: fmt.Sprint(prefix, i+1), depth: depth}
			if len(step.Steps) > 0 {
				switch call, known := first[&step.Steps[0]]; {
				case !known:
					call.title, call.number = timeline.Title, step.number
					first[&step.Steps[0]] = call
				case call.title == timeline.Title:
					step.repeats = call.number
				default:
					step.repeats = fmt.Sprintf("%s in %q", call.number, call.title)
				}
			}
			if all = append(all, step); step.repeats == "" {
				add(step.Steps, step.number+".", depth+1)
			}
		}
	}
	add(timeline.Steps, "", 0)
	return all
}

// releaser returns the index of the innermost step that releases the global: the next after the user, or else the last before it, or -1.
func releaser(steps []numbered, user int, global string) int {
	found := -1
	for i, step := range steps {
		if i != user && (step.Steps == nil || step.repeats != "") && slices.Contains(step.Releases, global) {
			if found = i; i > user {
				break
			}
		}
	}
	return found
}

// mostNamed keeps a line readable.
const mostNamed = 8

func some(names []string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:mostNamed], ", ") + " and " + english.Count(len(names)-mostNamed, "other")
}

// ShutdownText returns the timelines as outlines.
func ShutdownText(timelines []Timeline) string {
	if len(timelines) == 0 {
		return "No destructor, exit handler or sequence of calls that release globals was found.\n"
	}
	var parts []string
	first := firstCalls{}
	for _, timeline := range timelines {
		var out strings.Builder
		fmt.Fprintln(&out, timeline.Title)
		steps := first.outline(timeline)
		for i, step := range steps {
			indent := strings.Repeat("  ", step.depth+1)
			fmt.Fprintf(&out, "%s%s. %s  %s\n", indent, step.number, step.Name, step.Place)
			for _, line := range details(steps, i) {
				fmt.Fprintf(&out, "%s%*s%s\n", indent, len(step.number)+2, "", line)
			}
		}
		parts = append(parts, out.String())
	}
	return strings.Join(parts, "\n")
}

func details(steps []numbered, at int) (lines []string) {
	step := steps[at]
	if step.Role != "" {
		lines = append(lines, step.Role)
	}
	if step.Late != nil {
		lines = append(lines, "TOO LATE for "+some(step.Late))
	}
	if step.repeats != "" {
		lines = append(lines, "has the same steps as "+step.repeats)
	}
	if step.Steps != nil {
		return lines
	}
	if step.Releases != nil {
		lines = append(lines, "releases "+some(step.Releases))
	}
	byReleaser := make([][]string, len(steps))
	for _, global := range step.Needs {
		if i := releaser(steps, at, global); i >= 0 {
			byReleaser[i] = append(byReleaser[i], global)
		}
	}
	// The nearest of the later steps is the one that bounds how far this one can move.
	var further []string
	isBounded := false
	for i, globals := range byReleaser {
		switch {
		case globals == nil:
		case i > at && isBounded:
			further = append(further, globals...)
		case i > at:
			lines, isBounded = append(lines, fmt.Sprintf("needs %s, so it must precede step %s", some(globals), steps[i].number)), true
		default:
			lines = append(lines, fmt.Sprintf("can reach %s, which step %s has released", some(globals), steps[i].number))
		}
	}
	if further != nil {
		lines = append(lines, "also needs "+some(further))
	}
	return lines
}

// dotText keeps analyzed names as text inside a quoted label, where a backslash starts an escape and & an entity.
var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", " ", "\r", " ")

func label(lines ...string) string {
	for i := range lines {
		lines[i] = dotText.Replace(lines[i])
	}
	return `"` + strings.Join(lines, `\l`) + `\l"`
}

// ShutdownGraph returns the timelines in the DOT language. Solid edges are the order, and dashed ones lead to the step that releases what another needs.
func ShutdownGraph(timelines []Timeline) string {
	var out strings.Builder
	out.WriteString("digraph shutdown {\n  node [shape=box];\n")
	first := firstCalls{}
	for t, timeline := range timelines {
		fmt.Fprintf(&out, "  subgraph cluster_%d {\n    label=%s;\n", t, label(timeline.Title))
		steps := first.outline(timeline)
		for i, step := range steps {
			lines, style := []string{step.number + ". " + step.Name, step.Place}, ""
			if step.Role != "" {
				lines = append(lines, step.Role)
			}
			if step.repeats != "" {
				lines = append(lines, "has the same steps as "+step.repeats)
			}
			if step.Steps == nil && step.Releases != nil {
				lines = append(lines, "releases "+some(step.Releases))
			}
			if step.Late != nil {
				lines, style = append(lines, "TOO LATE for "+some(step.Late)), ", color=red"
			}
			fmt.Fprintf(&out, "    s%d_%d [label=%s%s];\n", t, i, label(lines...), style)
			if i > 0 && step.Tied {
				fmt.Fprintf(&out, "    s%d_%d -> s%[1]d_%[3]d [style=dotted, dir=both, label=\"either order\"];\n", t, i-1, i)
			} else if i > 0 {
				fmt.Fprintf(&out, "    s%d_%d -> s%[1]d_%[3]d;\n", t, i-1, i)
			}
			for _, global := range step.Needs {
				if to := releaser(steps, i, global); to >= 0 && step.Steps == nil {
					fmt.Fprintf(&out, "    s%d_%d -> s%[1]d_%[3]d [style=dashed, constraint=false, label=%[4]s];\n", t, i, to, label(global))
				}
			}
		}
		out.WriteString("  }\n")
	}
	return out.String() + "}\n"
}
