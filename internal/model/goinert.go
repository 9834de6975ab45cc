package model

import (
	"fmt"
	"slices"
	"strings"
)

// Inert describes, in a sentence each, the keys of a valid model that have no effect beside the others.
func (f GoFunction) Inert() []string {
	var notes []string
	inert := func(key, why string) { notes = append(notes, fmt.Sprintf("`%s` has no effect, because %s", key, why)) }
	onlyFunctions := !slices.ContainsFunc(f.Names, mayBeMethod)
	const noReceiver = "the model names no method"
	for _, key := range []struct {
		name     string
		operands []Operand
	}{
		{"releases", []Operand{f.Releases}}, {"revives", []Operand{f.Revives}}, {"ignores", f.Ignores},
		{"wraps", []Operand{f.Wraps}}, {"flushes", []Operand{f.Flushes}}, {"reads", []Operand{f.Reads}},
		{"borrows", []Operand{f.Borrows}}, {"adopts", []Operand{f.Adopts}},
		{"advances", []Operand{f.Advances}}, {"lends-to", []Operand{f.LendsTo}},
	} {
		switch {
		case len(key.operands) == 0 || key.operands[0] == "":
		case f.NoReturn:
			inert(key.name, "nothing follows a call with `no-return`")
		case onlyFunctions && slices.Contains(key.operands, Receiver):
			inert(key.name+": receiver", noReceiver)
		}
	}
	switch {
	case f.AcceptsNil && f.NoReturn:
		inert("accepts-nil", "nothing follows a call with `no-return`")
	case f.AcceptsNil && onlyFunctions:
		inert("accepts-nil", noReceiver)
	}
	if f.NoReturn {
		return notes
	}
	if f.Kind == Pooled && f.Repeat != "" {
		inert("repeat", "it is always harmful to give a value to a pool twice")
	}
	if f.Adopts == Receiver && !onlyFunctions || f.Adopts == "arg1" && onlyFunctions {
		inert("adopts", "it names the very value that is to adopt it")
	}
	if by := f.keptFromUse(f.Flushes); by != "" {
		inert("flushes", "`"+by+"` names the same operand")
	} else if slices.Contains(f.Ignores, f.Flushes) {
		inert("flushes", "`ignores` names the same operand")
	}
	for _, operand := range f.Ignores {
		if by := f.keptFromUse(operand); by != "" {
			inert("ignores: "+string(operand), "`"+by+"` names the same operand")
		}
	}
	return notes
}

// keptFromUse returns the key, if any, by which a call does not count as a use of an operand.
func (f GoFunction) keptFromUse(operand Operand) string {
	switch {
	case operand == "":
	case operand == f.Releases:
		return "releases"
	case operand == f.Revives:
		return "revives"
	case operand == f.Wraps && operand != Receiver:
		return "wraps"
	}
	return ""
}

// mayBeMethod is also true of a function in a package such as gopkg.in/yaml.v3.
func mayBeMethod(name string) bool {
	name = GoName(name)
	return strings.Count(name[strings.LastIndexByte(name, '/')+1:], ".") > 1
}
