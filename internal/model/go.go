package model

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Receiver is the operand for the receiver of a Go method.
const Receiver Operand = "receiver"

// Repeat says what a second release of the same Go handle does.
type Repeat string

// RepeatHarmless is the default for a Handle, and RepeatHarmful for the other kinds.
const (
	RepeatHarmless Repeat = "harmless"
	RepeatFails    Repeat = "fails" // returns an error and does nothing else
	RepeatHarmful  Repeat = "harmful"
)

// Buffering says which call makes a writer pass on all that it was given.
type Buffering string

// A writer that waits for Close writes a trailer or a last block there.
const (
	UntilFlush Buffering = "flush"
	UntilClose Buffering = "close"
)

// Pooled is the kind of a value that is released by giving it to a pool, where its next user will find it.
const Pooled Kind = "pooled"

// Until says how long a borrowed value lasts.
type Until string

// UntilReleased is the default.
const (
	UntilReleased Until = "released"
	UntilNext     Until = "next" // or until its lender advances, if that comes first
)

// GoFunction models Go functions that behave alike, in place of what their bodies say.
// A method is taken to use its receiver, and any function to use the readers, writers
// and handles that it is given, unless a field says otherwise.
type GoFunction struct {
	// Names are written "os.Open", "os.File.Close" or "(*os.File).Close", with the full import path.
	Names []string `yaml:"names" json:"names"`

	// Acquires is "result" if the caller has to release the first result. Only the rule leak reads it.
	Acquires Operand `yaml:"acquires,omitempty" json:"acquires,omitempty"`
	// Releases is the handle that is closed afterwards.
	Releases Operand `yaml:"releases,omitempty" json:"releases,omitempty"`
	Kind     Kind    `yaml:"kind,omitempty" json:"kind,omitempty"`
	Repeat   Repeat  `yaml:"repeat,omitempty" json:"repeat,omitempty"`
	// Revives is a closed handle that can be used again afterwards.
	Revives Operand `yaml:"revives,omitempty" json:"revives,omitempty"`
	// Ignores may be closed already.
	Ignores []Operand `yaml:"ignores,omitempty" json:"ignores,omitempty"`
	// AcceptsNil says that the method does not panic on a nil receiver.
	AcceptsNil bool `yaml:"accepts-nil,omitempty" json:"accepts-nil,omitempty"`

	// Wraps is what the first result, or else the revived handle, reads or writes through.
	Wraps Operand `yaml:"wraps,omitempty" json:"wraps,omitempty"`
	// Buffers says how long that wrapper holds back what is written to it.
	Buffers Buffering `yaml:"buffers,omitempty" json:"buffers,omitempty"`
	// Shields says that closing that wrapper does nothing.
	Shields bool `yaml:"shields,omitempty" json:"shields,omitempty"`
	// Flushes is a writer that passes on what it holds.
	Flushes Operand `yaml:"flushes,omitempty" json:"flushes,omitempty"`
	// Reads is a buffer whose contents are taken.
	Reads Operand `yaml:"reads,omitempty" json:"reads,omitempty"`
	// Borrows is what the first result, and any other that is a slice of bytes, dies with. It may be a context.
	Borrows Operand `yaml:"borrows,omitempty" json:"borrows,omitempty"`
	Until   Until   `yaml:"until,omitempty" json:"until,omitempty"`
	// Advances is an iterator that moves on, which ends what it has lent until then.
	Advances Operand `yaml:"advances,omitempty" json:"advances,omitempty"`
	// LendsTo is a callback whose parameters die when it returns, or with Borrows if that is set.
	LendsTo Operand `yaml:"lends-to,omitempty" json:"lends-to,omitempty"`
	// Adopts is a handle that is closed when the receiver is.
	Adopts Operand `yaml:"adopts,omitempty" json:"adopts,omitempty"`

	NoReturn bool `yaml:"no-return,omitempty" json:"no-return,omitempty"`

	// Library is the module, without its major version, whose built-in table has this row.
	Library string `yaml:"-" json:"-"`
}

var goNamePattern = regexp.MustCompile(`^[^\s()*][^\s()]*\.[\pL_*][\pL\pN_*]*$`)

// GoName returns name in the form "path.Type.Method" or "path.Function".
func GoName(name string) string {
	if inner, ok := strings.CutPrefix(name, "("); ok {
		return strings.Replace(strings.TrimPrefix(inner, "*"), ").", ".", 1)
	}
	return name
}

// Validate reports the first thing that is wrong with the model.
func (f GoFunction) Validate() error {
	if len(f.Names) == 0 {
		return errors.New("names is empty")
	}
	for _, name := range f.Names {
		if !goNamePattern.MatchString(GoName(name)) {
			return fmt.Errorf("%q is not a name like example.com/pkg.Function or example.com/pkg.Type.Method", name)
		}
	}
	if err := f.validateFields(); err != nil {
		return fmt.Errorf("%s: %w", f.Names[0], err)
	}
	return nil
}

func (f GoFunction) validateFields() error {
	operands := []Operand{f.Releases, f.Revives, f.Wraps, f.Flushes, f.Reads, f.Borrows, f.Adopts, f.Advances, f.LendsTo}
	for _, operand := range append(operands, f.Ignores...) {
		if _, indirect, ok := operand.Argument(); operand != "" && operand != Receiver && (!ok || indirect) {
			return fmt.Errorf("%q is not an operand: use receiver, arg1, arg2 and so on", operand)
		}
	}
	if f.Acquires != "" && f.Acquires != Result {
		return fmt.Errorf("acquires is %q: use result", f.Acquires)
	}
	switch f.Kind {
	case "", Handle, Descriptor, Memory, Mapping, Pooled:
	default:
		return fmt.Errorf("kind is %q: use handle, descriptor, memory, mapping or pooled", f.Kind)
	}
	switch f.Repeat {
	case "", RepeatHarmless, RepeatFails, RepeatHarmful:
	default:
		return fmt.Errorf("repeat is %q: use harmless, fails or harmful", f.Repeat)
	}
	switch f.Buffers {
	case "", UntilFlush, UntilClose:
	default:
		return fmt.Errorf("buffers is %q: use flush or close", f.Buffers)
	}
	if f.Releases == "" && (f.Kind != "" || f.Repeat != "") {
		return errors.New("kind and repeat need releases")
	}
	switch {
	case f.Until != "" && f.Until != UntilReleased && f.Until != UntilNext:
		return fmt.Errorf("until is %q: use released or next", f.Until)
	case f.Until != "" && f.Borrows == "":
		return errors.New("until needs borrows")
	case f.LendsTo == Receiver:
		return errors.New("lends-to names a callback: use arg1, arg2 and so on")
	}
	if f.Buffers != "" && f.Wraps == "" {
		return errors.New("buffers needs wraps")
	}
	if f.Shields && f.Wraps == "" {
		return errors.New("shields needs wraps")
	}
	return nil
}
