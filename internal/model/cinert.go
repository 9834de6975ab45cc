package model

import (
	"fmt"
	"slices"
)

// listedArguments is how many of a function's arguments a list of operands can name.
const listedArguments = 64

// Inert describes, in a sentence each, the keys of a valid model that have no effect beside its others.
func (f CFunction) Inert() []string {
	var sentences []string
	note := func(inert bool, key, reason string) {
		if inert {
			sentences = append(sentences, fmt.Sprintf("`%s` has no effect %s", key, reason))
		}
	}
	ends := func(o Operand) bool { return o != "" && (o == f.Releases || o == f.Destroys) }
	isIndirect := func(o Operand) bool { return formOf(o) == indirectForm }

	note(f.Counted && f.Releases == "", "counted", "without `releases`: what `destroys` ends has no references")
	note(f.Counted && len(f.Members) > 0, "members", "with `counted`: the reference that is dropped may not be the last")
	note(f.AcceptsNull && f.Kind == Descriptor, "accepts-null", "on a descriptor, for which 0 is a valid value")
	note(f.Contents != "" && f.Kind == Descriptor, "contents", "on a descriptor, which points to no memory")
	note(ends(f.Retains), "retains", "on the argument that the same call ends")
	note(f.Initializes != "" && slices.Contains(f.Parents, f.Initializes), "parents", "on the argument that is itself initialized")
	note(slices.ContainsFunc(f.Ignores, func(o Operand) bool { return ends(o) || o == f.Initializes }),
		"ignores", "on an argument that is released, destroyed or initialized")
	note(slices.ContainsFunc(f.Buffers, isIndirect), "buffers", `on "*argN": only an argument or the result is measured`)

	for _, list := range []struct {
		key      string
		operands []Operand
	}{{"parents", f.Parents}, {"keeps", f.Keeps}, {"writes", f.Writes}, {"ignores", f.Ignores}, {"buffers", f.Buffers}, {"size", f.Size}} {
		note(slices.ContainsFunc(list.operands, func(o Operand) bool {
			index, _, _ := o.Argument()
			return index >= listedArguments
		}), list.key, fmt.Sprintf("past arg%d", listedArguments))
	}
	for _, effect := range []struct {
		key   string
		isSet bool
	}{
		{"borrows", f.Borrows != ""}, {"detaches", f.Detaches != ""}, {"retains", f.Retains != ""}, {"counted", f.Counted},
		{"keeps", len(f.Keeps) > 0}, {"writes", len(f.Writes) > 0}, {"at-exit", f.AtExit != ""},
	} {
		note(f.NoReturn && effect.isSet, effect.key, "with `no-return`: no path goes on to see it")
	}
	return sentences
}
