package rules

import (
	"bytes"
	"regexp"
	"strings"
)

// A finding stands in the function that joins the cause and the misuse, where a callee's parameters mean nothing.

var (
	// rootedPath splits `*p->a.b` into its stars, its variable and the rest.
	rootedPath = regexp.MustCompile(`^(\**)(\w+)((?:(?:->|\.)\w+|\[\d+\])*)$`)
	lastWord   = regexp.MustCompile(`\w+$`)
	plainPlace = regexp.MustCompile(`^&?\w+(?:(?:->|\.)\w+|\[\w+\])*$`)
)

// outerName rewrites how the chain's last function names a value into how its first does. It returns
// nothing unless each function on the way was given the value's object as a plain argument.
func (r *reporter) outerName(c chain, name string) string {
	for i := len(c) - 1; i > 0; i-- {
		parts := rootedPath.FindStringSubmatch(name)
		if parts == nil || c[i-1].Macro {
			return ""
		}
		stars, variable, rest := parts[1], parts[2], parts[3]
		argument := r.argumentFor(c[i-1], c[i], variable)
		place, isAddress := strings.CutPrefix(argument, "&")
		switch {
		case !plainPlace.MatchString(argument):
			return ""
		case !isAddress:
			name = stars + place + rest
		case strings.HasPrefix(rest, "->"):
			name = stars + place + "." + rest[len("->"):]
		case rest == "" && stars != "":
			name = stars[1:] + place
		default:
			return ""
		}
	}
	return name
}

// argumentFor returns the text that a call passes for the callee's variable, or nothing if that is no parameter.
func (r *reporter) argumentFor(call, callee frame, variable string) string {
	name, list, _ := strings.Cut(r.text(call.Span), "(")
	arguments := strings.Split(strings.TrimSuffix(list, ")"), ",")
	if strings.TrimSpace(name) != callee.function.Name.String() || len(arguments) != len(callee.function.Params) {
		return ""
	}
	_, header := r.Around(callee.function.Span)
	_, header, _ = bytes.Cut(header, []byte("("))
	header, _, _ = bytes.Cut(header, []byte(")"))
	parameters := strings.Split(string(header), ",")
	for i, parameter := range parameters {
		if len(parameters) == len(arguments) && lastWord.FindString(strings.TrimSpace(parameter)) == variable {
			return strings.TrimSpace(arguments[i])
		}
	}
	return ""
}

// callersSubject is subject, as the function in which the chains begin would write it, where that can be told.
func (r *reporter) callersSubject(fallback string, chains ...chain) string {
	for _, c := range chains {
		if name := r.outerName(c, strings.TrimPrefix(r.text(c.last().Subject), "&")); name != "" && len(c) > 1 {
			return code(name)
		}
	}
	return fallback
}
