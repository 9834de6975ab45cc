// Package census lists what each function of a package does with the fields of structs, and under which tests.
// A type's users are out of sight, so its life cycle is judged by setting its methods side by side. That rests on
// what no function does, so the census reads the syntax of all of them, where SSA is built only for some.
// It tells fields apart by their declarations, and follows no values.
package census

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
)

// Op is what a step does.
type Op uint8

// The operations.
const (
	Read   Op = iota
	Deref     // goes through the field, or writes to the map in it
	Touch     // may change what the field is or leads to
	Init      // sets it in a composite literal
	Assign    // something other than nil
	Clear     // assigns nil
	Remove    // deletes or replaces elements
	Close     // of a channel
	Free      // gives the field to a function that must not get it twice
	Send
	Wait   // for another goroutine, in any way
	Trust  // receives a value and goes through it, without asking whether the channel is closed
	Choose // offers, in a select, to receive from a variable
	Enlist // adds to a WaitGroup
	Finish // tells a WaitGroup or the like that it is done
	Lock
	Unlock
	Once
	Pass   // gives the field to a function that can fail
	Invoke // calls the function in the field
	Call   // of a function of this package
	Start  // of a goroutine or a timer
	Notify // has a channel told of signals
	Unnotify
	Unsubscribe // takes a callback back
	Lend        // gives a literal to a call, which is taken to run it
	Return
)

// Flag is a truth value that a step stores, or the way in which it moves a count.
type Flag uint8

// The values.
const (
	NoFlag Flag = iota
	Raised
	Lowered
	Up   // a count
	Down // a count
)

// Place is a field, an element of the map or slice in a field, or a field of such an element.
type Place struct {
	Field     *types.Var
	Container *types.Var
}

// Step is one thing that a body does.
type Step struct {
	Op Op
	Place
	Pos      token.Pos
	In       *Body
	Self     bool         // the place is reached from the receiver, or from what a goroutine captures
	Direct   bool         // and is that very object, or one of its own fields
	Method   *types.Func  // that a Deref or a Touch calls
	Kind     model.Kind   // of what a Free releases
	Atomic   string       // the function of sync/atomic that a Touch calls
	Sets     Flag         // what an Assign, or the Touch of an atomic, leaves in the field
	Target   *Body        // of a Call or a Start
	Part     *types.Var   // the field whose method a Call calls, or in whose method a flattened step is
	Local    *types.Var   // the channel that it works on, if that is a variable
	Given    []Argument   // of a Call or a Start
	Tests    []*Test      // that stand before it
	Beside   *Test        // for a Send or a Wait, the cases of its select
	From     *Source      // the channel on which a Wait outside a select blocks
	Group    *types.Var   // the WaitGroup of an Enlist or a Wait
	KeyOf    *types.Var   // for a Close, the map from which its function deletes the channel or its holder
	Use      token.Pos    // where a Trust goes through the value
	Loop     ast.Node     // the innermost around it
	Ranges   bool         // a Wait that receives until its channel is closed
	Counts   bool         // or until it has had as many values as a loop has asked for
	Needs    []*types.Var // the maps and slices that must have an entry for it to be taken
	InOnce   bool
	Deferred bool
	Shared   bool // a Lock that others can hold too
	Counted  bool // a Start by a group, which can wait for it
	Fallible bool // an Assign of a result that comes with an error
	Succeeds bool // a Return of no error
	Optional bool // an Assign of what a function of this package may leave nil without failing

	arm     *arm
	base    *types.Var                // the variable from which the place is reached
	entries map[*types.Var]*types.Var // of a Call: the parameters that are given an entry, each with its map or slice

	// These are set in the steps that Flatten returns.
	Waited, Locked bool // something of the kind comes before it
	Holding        bool // and a lock is still held
}

// Test is a condition, or the choice of a select.
type Test struct {
	Pos     token.Pos
	Fields  []*types.Var
	Locals  []*types.Var // those that are channels
	Calls   []*Body
	NilOf   *types.Var // the field that it compares with nil
	Exits   bool       // it stands before the step, and not around it
	Refuses bool       // one arm says that something is closed
	Panics  bool       // its way out is a panic
	Selects bool
	Cases   []*Source // of a select; nil for the default
	Taken   *Source   // the one of them that leads to the step
	Polls   bool      // a select with a default
	Context bool      // it asks a context
	Atomic  bool      // it loads an atomic
	Swaps   bool      // it changes one too
	Lookup  bool      // it is about whether a map has an entry
	Plain   bool      // it is only about an error, or about whether a map has an entry

	nilVariable *types.Var // that it compares with nil
}

// Body is a declared function, or a literal that runs apart from the function around it.
type Body struct {
	Func      *types.Func // that is, or contains, it
	Syntax    ast.Node
	Steps     []*Step // deferred ones last
	Returns   []*Step
	Callers   []*Step
	Starts    []*Step
	Lender    *Step     // of a literal that is an argument
	HandedOut token.Pos // where a method is used as a value
	Returned  bool      // a literal that its function returns
	Handles   bool      // it has the parameters of a handler of HTTP requests
	Recovers  bool
	Tolerant  bool // it compares its receiver with nil

	flat []Step
	busy bool
}

// IsLiteral reports whether the body is a function literal.
func (b *Body) IsLiteral() bool {
	_, literal := b.Syntax.(*ast.FuncLit)
	return literal
}

// Census holds the bodies of a package, without its tests.
type Census struct {
	Bodies []*Body

	info     *types.Info
	declared map[*types.Func]*Body
	literals map[*ast.FuncLit]*Body
	byField  map[*types.Var][]*Step
	signals  []*Step // what is done to channels
	enlists  []*Step
	givers   map[*types.Var][]*types.Var // from which a variable is given a channel
	traffic  []*Traffic
}

// Take reads the files of a package.
func Take(files []*ast.File, info *types.Info) *Census {
	c := &Census{info: info, declared: map[*types.Func]*Body{}, literals: map[*ast.FuncLit]*Body{}, byField: map[*types.Var][]*Step{}}
	c.givers = map[*types.Var][]*types.Var{}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				if object, ok := info.Defs[function.Name].(*types.Func); ok {
					c.declared[object] = &Body{Func: object, Syntax: function, Handles: handlesRequests(object.Signature())}
					c.Bodies = append(c.Bodies, c.declared[object])
				}
			}
		}
	}
	for _, body := range slices.Clone(c.Bodies) {
		readFunction(c, info, body)
	}
	return c
}

// Of returns the body of a function of this package, or nil.
func (c *Census) Of(function *types.Func) *Body { return c.declared[function] }

// On returns the steps that do one of the operations to a field, anywhere in the package.
func (c *Census) On(field *types.Var, ops ...Op) []*Step {
	return slices.DeleteFunc(slices.Clone(c.byField[field]), func(step *Step) bool { return !slices.Contains(ops, step.Op) })
}

// CallsOf returns the calls of a body, with those that may come to a method through an interface in a field.
func (c *Census) CallsOf(body *Body) []*Step {
	calls, receiver := slices.Clone(body.Callers), body.Func.Signature().Recv()
	for _, caller := range c.Bodies {
		for _, s := range caller.Steps {
			if receiver != nil && s.Op == Touch && s.Method != nil && s.Method.Name() == body.Func.Name() && is[*types.Interface](s.Field.Type()) &&
				types.AssignableTo(receiver.Type(), s.Field.Type()) {
				calls = append(calls, s)
			}
		}
	}
	return calls
}

// Mentions returns how often a body, and the literals in it, name a variable.
func (c *Census) Mentions(body *Body, variable *types.Var) (count int) {
	for node := range ast.Preorder(body.Syntax) {
		if name, ok := node.(*ast.Ident); ok && c.info.Uses[name] == variable {
			count++
		}
	}
	return count
}

// parameter returns parameter i of a body, or nil.
func (c *Census) parameter(body *Body, i int) *types.Var {
	signature := body.Func.Signature()
	if literal, ok := body.Syntax.(*ast.FuncLit); ok {
		signature = c.info.TypeOf(literal).(*types.Signature)
	}
	if i >= signature.Params().Len() {
		return nil
	}
	return signature.Params().At(i)
}

// Within returns a body and the literals in it.
func (c *Census) Within(body *Body) []*Body {
	return slices.DeleteFunc(slices.Clone(c.Bodies), func(other *Body) bool { return other.Func != body.Func || !body.Contains(other.Syntax.Pos()) })
}

// Contains reports whether a position is in the text of the body.
func (b *Body) Contains(pos token.Pos) bool { return b.Syntax.Pos() <= pos && pos < b.Syntax.End() }

// maxSteps bounds what a body takes over from its callees.
const maxSteps = 600

// Flatten returns the steps of a body and of what it calls, in order. Of a callee that is too large, or that closes
// a cycle, only the call remains, and it may wait.
func (b *Body) Flatten() []Step {
	if b.flat != nil || b.busy {
		return b.flat
	}
	b.busy = true
	flat := make([]Step, 0, len(b.Steps))
	waited, locked := false, false
	var held locks
	add := func(step Step) {
		step.Waited, step.Locked, step.Holding = waited, locked, len(held) > 0
		waited, locked, held = waited || step.Op == Wait, locked || step.Op == Lock, held.after(step)
		flat = append(flat, step)
	}
	for _, step := range b.Steps {
		add(*step)
		if step.Op != Call {
			continue
		}
		inner := step.Target.Flatten()
		if step.Target.busy || len(flat)+len(inner) > maxSteps {
			waited = true
			continue
		}
		for _, taken := range inner {
			if taken.Self && taken.Container == nil && taken.Field != nil {
				taken.Container = step.Container
			}
			if list := step.entries[taken.base]; list != nil && taken.Container == nil {
				taken.Container, taken.Self = list, true
			}
			taken.Self, taken.Direct, taken.Part = taken.Self && step.Self, taken.Direct && step.Direct, cmp.Or(step.Part, taken.Part)
			if taken.Self || taken.Op == Wait || taken.Op == Finish || taken.Op == Lock || taken.Op == Unlock || taken.Container != nil {
				taken.Needs = slices.Concat(step.Needs, taken.Needs, step.entriesTestedBy(taken.Tests))
				taken.Tests, taken.InOnce = slices.Concat(step.Tests, taken.Tests), taken.InOnce || step.InOnce
				add(taken)
			}
		}
	}
	b.flat, b.busy = flat, false
	return flat
}

// IsOnSame reports whether two calls are of one object: that in a variable, or in one field of the receiver.
func (s *Step) IsOnSame(other *Step) bool {
	if s.Part != other.Part || s.Container != nil || other.Container != nil {
		return false
	}
	return s.Part != nil && s.Self && other.Self || s.Part == nil && s.base != nil && s.base == other.base
}

// Lists returns the maps and slices on whose entries a step works, or which it passes to its callee.
func (s *Step) Lists() []*types.Var {
	if s.Container != nil {
		return []*types.Var{s.Container}
	}
	return slices.Collect(maps.Values(s.entries))
}

// entriesTestedBy returns the maps and slices of which a call passes an entry that its callee tests for nil.
func (s *Step) entriesTestedBy(tests []*Test) (lists []*types.Var) {
	for _, test := range tests {
		if list := s.entries[test.nilVariable]; list != nil {
			lists = append(lists, list)
		}
	}
	return lists
}

// locks are the steps that have taken what is held.
type locks []Step

// after returns what is held after a step. An unlock in a branch that the lock is not in is taken for that of an early return.
func (held locks) after(step Step) locks {
	switch step.Op {
	case Lock:
		return append(held, step)
	case Unlock:
		return slices.DeleteFunc(held, func(lock Step) bool {
			return lock.Field == step.Field && len(step.Conditions()) <= len(lock.Conditions())
		})
	}
	return held
}

// Conditions returns the tests that stand around the step.
func (s *Step) Conditions() []*Test {
	return slices.DeleteFunc(slices.Clone(s.Tests), func(test *Test) bool { return test.Exits })
}

// Precedes reports whether whatever comes to another step of the same body has taken this one.
func (s *Step) Precedes(other *Step) bool {
	around := other.Conditions()
	return s.Pos < other.Pos && !slices.ContainsFunc(s.Conditions(), func(test *Test) bool { return !slices.Contains(around, test) })
}

// Does reports whether the body, or what it calls, has a step for which match is true.
func (b *Body) Does(match func(Step) bool) bool { return slices.ContainsFunc(b.Flatten(), match) }

// Assigns reports whether the body, or what it calls, gives a field a value.
func (b *Body) Assigns(field *types.Var) bool {
	return b.Does(func(s Step) bool { return s.Op == Assign && s.Field == field })
}

// MayChangeUnseen reports whether a field is touched other than by a call of its method, so that no store need show a change.
func (c *Census) MayChangeUnseen(field *types.Var) bool {
	return slices.ContainsFunc(c.On(field, Touch), func(s *Step) bool { return s.Method == nil })
}

// Fields returns the field of the step, as a test of it alone would list it.
func (s *Step) Fields() []*types.Var { return []*types.Var{s.Field} }

// Writes reports whether the step may change what its field is, or leads to.
func (s *Step) Writes() bool {
	switch s.Op {
	case Touch:
		return !strings.HasPrefix(s.Atomic, "Load")
	case Invoke, Assign, Clear, Remove, Close, Free, Send:
		return true
	}
	return false
}

// Changes is a set of fields.
type Changes map[*types.Var]bool

// Changes returns the fields by which other code could tell that the body has run.
func (b *Body) Changes() Changes {
	changes := Changes{}
	for _, step := range b.Flatten() {
		if step.Field != nil && step.Writes() {
			changes[step.Field] = true
		}
	}
	return changes
}

// Sees reports whether a test may come out otherwise once the fields have changed.
func (t *Test) Sees(changes Changes) bool {
	return t.Context || slices.ContainsFunc(t.Fields, func(field *types.Var) bool { return changes[field] }) ||
		slices.ContainsFunc(t.Calls, func(callee *Body) bool {
			return callee.Does(func(step Step) bool { return changes[step.Field] })
		})
}

// IsShared reports whether a test is made in a way that allows for other goroutines.
func (t *Test) IsShared() bool {
	return t.Atomic || t.Polls || t.Context || slices.ContainsFunc(t.Calls, func(callee *Body) bool {
		return callee.Does(func(step Step) bool {
			return step.Op == Lock || step.Atomic != "" || slices.ContainsFunc(step.Tests, func(inner *Test) bool { return inner.Polls })
		})
	})
}

func isAtomic(function *types.Func) bool {
	return function.Pkg() != nil && function.Pkg().Name() == "atomic"
}

// Guarded reports whether a test before the step sees the changes. A select that waits does not count,
// since it takes any case that is ready.
func (s *Step) Guarded(changes Changes) bool { return len(s.Guards(changes)) > 0 }

// Guards returns those tests.
func (s *Step) Guards(changes Changes) (guards []*Test) {
	for _, test := range s.Tests {
		if (!test.Selects || test.Polls) && test.Sees(changes) {
			guards = append(guards, test)
		}
	}
	return guards
}

// AnyCaller reports whether match is true of a call that leads to the body, up to three calls away.
func (b *Body) AnyCaller(match func(*Step) bool) bool { return b.anyCaller(match, 3) }

func (b *Body) anyCaller(match func(*Step) bool, depth int) bool {
	return depth > 0 && slices.ContainsFunc(b.Callers, func(call *Step) bool { return match(call) || call.In.anyCaller(match, depth-1) })
}
