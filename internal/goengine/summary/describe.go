package summary

import (
	"fmt"
	"strings"
)

// Describe lists the effects of f for a person, one to a line.
func (f *Function) Describe() []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, need := range f.Needs {
		verb := "fails"
		if need.Panics {
			verb = "panics"
		}
		add("%s%s", verb, describeGuards(append([]Guard{need.Guard}, need.Guards...)))
	}
	for _, use := range f.Uses {
		add("uses %s%s", use.Path.describe(), describeGuards(use.Guards))
	}
	for _, release := range f.Releases {
		add("closes %s %s%s", release.Path.describe(), release.On.describe(), describeGuards(release.Guards))
	}
	for _, store := range f.Stores {
		switch {
		case store.Constant != nil:
			add("sets %s to %d%s", store.Path.describe(), *store.Constant, describeGuards(store.Guards))
		case store.From != "":
			add("sets %s to %s", store.Path.describe(), store.From.describe())
		default:
			add("may change %s", store.Path.describe())
		}
	}
	for _, link := range f.Links {
		verb := "keep"
		if link.Wraps {
			verb = "wrap"
		}
		add("makes %s %s %s", link.Holder.describe(), verb, link.Held.describe())
	}
	for _, hook := range f.Hooks {
		verb := "sets"
		if hook.Clears {
			verb = "clears"
		}
		add("%s a finalizer or cleanup on %s", verb, hook.Object.describe())
	}
	for _, borrow := range f.Borrows {
		add("needs its caller to keep %s alive", borrow.Owner.describe())
	}
	for i, result := range f.Results {
		if result.Alias != "" {
			add("returns %s as result %d", result.Alias.describe(), i+1)
		} else if result.Nil != 0 {
			add("returns nil as result %d %s", i+1, result.Nil.describe())
		}
	}
	for _, use := range f.Running {
		add("leaves a goroutine that uses %s", use.Path.describe())
	}
	for _, path := range f.Revives {
		add("may open %s again", path.describe())
	}
	for _, path := range f.Escapes {
		add("gives %s to unknown code", path.describe())
	}
	if f.NoReturn {
		add("never returns")
	}
	return lines
}

func (o Outcome) describe() string {
	return [...]string{"on some paths", "on success", "on failure", "always"}[o]
}

func (p Path) describe() string {
	root, steps := p.Split()
	name := "parameter"
	if p[0] == 'r' {
		name = "result"
	}
	return fmt.Sprintf("%s%d%s", name, root+1, strings.NewReplacer("*", "", "~", ".(wrapped)").Replace(steps))
}

func describeGuards(guards []Guard) string {
	var tests []string
	for _, guard := range guards {
		operator := "!="
		if guard.Equal {
			operator = "=="
		}
		tests = append(tests, fmt.Sprintf("%s %s %d", guard.Path.describe(), operator, guard.Value))
	}
	if tests == nil {
		return ""
	}
	return " if " + strings.Join(tests, " and ")
}

// Split returns the number of the parameter or result at which p starts, and the steps from there.
func (p Path) Split() (root int, steps string) {
	i := 1
	for ; i < len(p) && '0' <= p[i] && p[i] <= '9'; i++ {
		root = root*10 + int(p[i]-'0')
	}
	return root, string(p[i:])
}
