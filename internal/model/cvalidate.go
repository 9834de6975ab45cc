package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var cIdentifier = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

// Validate reports the first field that is malformed, or that means nothing without another.
func (f CFunction) Validate() error {
	if len(f.Names) == 0 {
		return errors.New("a model needs `names`, a list of the functions that it describes")
	}
	for _, check := range []func() error{f.checkNames, f.checkChoices, f.checkOperands, f.checkCombinations} {
		if err := check(); err != nil {
			return fmt.Errorf("model of %s: %w", f.Names[0], err)
		}
	}
	return nil
}

func (f CFunction) checkNames() error {
	for i, name := range slices.Concat(f.Names, f.Members) {
		if i < len(f.Names) && strings.Trim(name, "*") == "" {
			return fmt.Errorf("%q would match every function", name)
		}
		if !cIdentifier.MatchString(name) && (i >= len(f.Names) || !cIdentifier.MatchString(strings.ReplaceAll(name, "*", "x"))) {
			return fmt.Errorf("%q is not a C identifier", name)
		}
	}
	return nil
}

func (f CFunction) checkChoices() error {
	return errors.Join(
		checkChoice("fails", f.Fails, FailsNull, FailsNegative, FailsNonzero, FailsZero, FailsMinusOne, FailsStatus, FailsNever),
		checkChoice("kind", f.Kind, Memory, Descriptor, Stream, Lock, Mapping, Library, Handle),
		checkChoice("on", f.On, OnSuccess, OnFailure),
		checkChoice("contents", f.Contents, "zeroed", "uninitialized"),
	)
}

func checkChoice[T ~string](field string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Errorf("`%s` is %q, which is not one of %s", field, value, strings.Join(names, ", "))
}

// operandForms are the spellings that a field allows.
type operandForms uint8

const (
	resultForm operandForms = 1 << iota
	argumentForm
	indirectForm
)

func (forms operandForms) String() string {
	var names []string
	for i, name := range []string{"result", "argN", `"*argN"`} {
		if forms&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func formOf(operand Operand) operandForms {
	_, indirect, ok := operand.Argument()
	switch {
	case operand == Result:
		return resultForm
	case !ok:
		return 0
	case indirect:
		return indirectForm
	}
	return argumentForm
}

func (f CFunction) checkOperands() error {
	optional := func(operand Operand) []Operand {
		if operand == "" {
			return nil
		}
		return []Operand{operand}
	}
	for _, field := range []struct {
		name     string
		operands []Operand
		forms    operandForms
	}{
		{"acquires", optional(f.Acquires), resultForm | indirectForm},
		{"allocates-without", optional(f.AllocatesWithout), argumentForm},
		{"reuses", optional(f.Reuses), indirectForm},
		{"initializes", optional(f.Initializes), argumentForm},
		{"parents", f.Parents, argumentForm},
		{"attaches", optional(f.Attaches), argumentForm},
		{"detaches", optional(f.Detaches), argumentForm},
		{"borrows", optional(f.Borrows), argumentForm},
		{"borrower", optional(f.Borrower), indirectForm},
		{"releases", optional(f.Releases), argumentForm | indirectForm},
		{"destroys", optional(f.Destroys), argumentForm},
		{"retains", optional(f.Retains), argumentForm},
		{"keeps", f.Keeps, argumentForm},
		{"writes", f.Writes, argumentForm},
		{"ignores", f.Ignores, argumentForm},
		{"buffers", f.Buffers, resultForm | argumentForm | indirectForm},
		{"size", f.Size, argumentForm},
		{"format", optional(f.Format), argumentForm},
		{"at-exit", optional(f.AtExit), argumentForm},
	} {
		for _, operand := range field.operands {
			if formOf(operand)&field.forms == 0 {
				return fmt.Errorf("`%s` is %q, but takes %s, with N counted from 1", field.name, operand, field.forms)
			}
		}
	}
	return nil
}

func (f CFunction) checkCombinations() error {
	ends := f.Releases != "" || f.Destroys != ""
	begins := f.Acquires != "" || f.Initializes != "" || f.Attaches != ""
	for _, rule := range []struct {
		broken  bool
		problem string
	}{
		{f.On != "" && !f.Fails.IsPossible(), "`on` needs `fails`, to tell success from failure"},
		{f.On != "" && !ends && len(f.Keeps) == 0 && !f.NoReturn, "`on` needs `releases`, `destroys` or `keeps`"},
		{f.Contents != "" && f.Acquires == "", "`contents` needs `acquires`"},
		{len(f.Parents) > 0 && !begins, "`parents` needs `acquires`, `initializes` or `attaches`"},
		{f.Attaches != "" && len(f.Parents) == 0, "`attaches` needs `parents`"},
		{f.Attaches != "" && slices.Contains(f.Parents, f.Attaches), "a resource cannot be its own parent"},
		{f.AcceptsNull && !ends && f.Kind != Stream, "`accepts-null` needs `releases` or `destroys`, or `kind: stream`"},
		{f.Fails == FailsNever && f.Acquires == Result, "`fails: never` is for a result of 0, and not for a new resource"},
		{f.Measures && (f.Fails != "" || f.Acquires == Result), "a result that `measures` tells no failure, and is no resource"},
		{f.Prints && f.Format == "", "`prints` needs `format`"},
		{f.Borrower != "" && f.Borrows == "", "`borrower` needs `borrows`"},
		{f.Once && f.Destroys == "", "`once` needs `destroys`"},
		{f.Lingers && f.Destroys == "", "`lingers` needs `destroys`"},
		{f.LeavesUnset && (formOf(f.Acquires) != indirectForm || !f.Fails.IsPossible()), "`leaves-unset` needs `fails`, and an out-parameter in `acquires`"},
		{f.Counted && !ends, "`counted` needs `releases` or `destroys`"},
		{len(f.Members) > 0 && !ends, "`members` needs `releases` or `destroys`"},
		{f.Releases != "" && f.Releases == f.Destroys, "one argument cannot be both released and destroyed"},
		{f.Acquires == Result && f.Borrows != "", "the result cannot be both acquired and borrowed"},
		{len(f.Buffers) > 0 && len(f.Size) == 0, "`buffers` needs `size`"},
		{len(f.Size) > 0 && len(f.Buffers) == 0, "`size` needs `buffers`, such as [result] for an allocator"},
		{f.NoReturn && (f.Fails != "" && f.On != OnSuccess || begins), "a `no-return` function has no result and acquires nothing"},
	} {
		if rule.broken {
			return errors.New(rule.problem)
		}
	}
	return nil
}
