package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Call is a call whose operands have been evaluated.
type Call struct {
	Site      ssa.CallInstruction // nil for a call that a callee or the standard library makes
	Pos       token.Pos
	Name      string
	Signature *types.Signature
	Target    *state.Term   // the function value, unless method is set
	Method    *types.Func   // called through the interface args[0]
	Args      []*state.Term // the receiver first
	Fate      summary.Fate
	Inner     summary.Site // where in a callee it is made
	Guards    []summary.Guard
}

// Then continues a path with the results of a call. It is called once for each way that the call can return.
type Then func(results []*state.Term)

func (w *Walker) prepare(f *state.Frame, site ssa.CallInstruction) *Call {
	common := site.Common()
	args := w.State.Values(f, common.Args)
	var target *state.Term
	if common.IsInvoke() {
		args = slices.Insert(args, 0, w.State.Value(f, common.Value))
	} else if _, builtin := common.Value.(*ssa.Builtin); !builtin {
		target = w.State.Value(f, common.Value)
	}
	c := newCall(site, w.Now.Pos, target, args)
	if !w.toleratesClosed() {
		c.Fate = fateOf(f, site)
	}
	return c
}

// newCall names a call. That of an unknown function value has no name.
func newCall(site ssa.CallInstruction, pos token.Pos, target *state.Term, args []*state.Term) *Call {
	common := site.Common()
	c := &Call{Site: site, Pos: pos, Signature: common.Signature(), Target: target, Method: common.Method, Args: args}
	if target == nil {
		c.Name = shape.CalleeName(common)
	} else if target.Function != nil {
		c.Name = shape.Origin(target.Function).Name()
	}
	return c
}

func (c *Call) actor() state.Actor {
	if name, isC := shape.CName(c.Name); isC {
		return state.Actor{Kind: state.CFunction, Name: name}
	}
	if c.Name == "" {
		return state.Actor{Kind: state.FunctionValue}
	}
	return state.Actor{Kind: state.GoFunction, Name: c.Name}
}

// toleratesClosed reports whether the current function expects the errors of closed handles.
func (w *Walker) toleratesClosed() bool {
	return w.Now.Frame.Info.Excuses && w.Doubts.On(doubt.GoToleratesClosed)
}

// fateOf says what becomes of the error of a call.
func fateOf(f *state.Frame, site ssa.CallInstruction) summary.Fate {
	result := site.Value()
	if result == nil || !shape.IsError(result.Type()) {
		return summary.Dropped
	}
	fate := summary.Dropped
	for _, user := range *result.Referrers() {
		if shape.OnlyReturns(user) || shape.TestsToReturn(user) {
			fate = max(fate, f.Fate)
		} else {
			fate = summary.Reported
		}
	}
	return fate
}

// TypeOf returns the declared type of argument i, or nil.
func (c *Call) TypeOf(i int) types.Type {
	if c.Site == nil {
		return nil
	}
	common := c.Site.Common()
	if common.IsInvoke() {
		if i--; i < 0 {
			return common.Value.Type()
		}
	}
	return common.Args[i].Type()
}

func (w *Walker) call(c *Call, next Then) {
	w.Now.Pos = c.Pos
	if w.custodian != nil {
		next = w.custodian.Call(c, next)
	}
	if c.Target == nil && c.Method == nil {
		w.builtin(c, next)
		return
	}
	w.Now.Actor, c.Inner = c.actor(), innerSite(w, c)
	w.Now.IgnoresError = shape.ReturnsError(c.Signature) && (c.Site.Value() == nil || len(*c.Site.Value().Referrers()) == 0)
	w.State.Clock++
	for _, arg := range c.Args {
		if object := arg.Object(); object.Kind != state.Constant && shape.IsReference(object.Type) && !w.Now.Deferring && !names.IsGoPreparation(c.Name) && c.Name != "KeepAlive" {
			w.State.Change(object).ActiveAt = w.State.Clock
		}
	}
	w.noteActivity(c)
	w.borrowFor(c)
	w.noteForeign(c)
	w.Lending.noteBorrowing(c)
	w.noteStop(c)
	w.revealOwner(c)
	switch {
	case c.Method != nil:
		if w.Dereference(c.Args[0], names.IsGoClose(c.Name)) {
			w.invoke(c, next)
		}
	case c.Target.Function == nil:
		w.Effects.Signals = w.Effects.Signals || strings.HasPrefix(shape.TypeKey(c.Target.Type), "context.Cancel")
		callValue(w, c, next)
	case w.CanInline(c.Target.Function) || follows(w, c, c.Target.Function):
		w.Inline(c, next)
	default:
		function := shape.Origin(c.Target.Function)
		object, _ := function.Object().(*types.Func)
		if object == nil || function.Synthetic != "" && len(function.FreeVars) > 0 {
			w.State.Escape(c.Target)
			w.CallUnknown(c, next)
			return
		}
		w.callNamed(c, object.Origin(), next)
	}
}

// callValue calls a function value whose target is unknown.
func callValue(w *Walker, c *Call, next Then) {
	if _, field, ok := state.FieldOf(c.Target); ok && c.Signature.Params().Len() == 0 {
		if owner := w.Catalog.Owner(field.Type); owner != nil && owner.Cleanup && owner.Stopper == "" {
			w.Effects.Stops, w.Now.Stopped = true, true // it may be the Stop of the cleanup
		}
	}
	w.State.Escape(c.Target)
	unjoined := unjoinedBy(w, c)
	w.CallUnknown(c, func(results []*state.Term) {
		if len(unjoined) > 0 {
			w.Now.Loans = unjoined
		}
		next(results)
	})
}

// noteActivity records that the function is still at work. Any call but a setter may write to the log.
func (w *Walker) noteActivity(c *Call) {
	if !w.Now.Deferring && !names.IsGoLog(c.Name) {
		w.Now.CalledAt = w.State.Clock
	}
	if w.Now.Failing && c.Signature.Results().Len() == 0 && names.GoDying.In(c.Name) {
		w.Now.Doomed = true
	}
	if w.State.LogOutput != nil && !w.Now.Deferring && !names.IsGoSetter(c.Name) {
		w.State.Change(w.State.LogOutput).ActiveAt = w.State.Clock
	}
}

// CanInline reports whether the paths of a function can be followed as part of this one.
func (w *Walker) CanInline(function *ssa.Function) bool {
	isWrapper := strings.HasSuffix(function.Name(), "$bound") || strings.HasSuffix(function.Name(), "$thunk")
	if function.Parent() == nil && !isWrapper || function.Blocks == nil || w.Now.Frame.Depth >= w.State.Bounds.Inlining {
		return false
	}
	return !w.Now.Frame.Runs(function)
}

// Inline makes a call by following the paths of its target.
func (w *Walker) Inline(c *Call, next Then) {
	f, block, function := w.Now.Frame, w.Now.Block, c.Target.Function
	if shape.Outermost(function) == shape.Outermost(w.State.Function) {
		w.Program.inlined[function] = true
	}
	args := slices.Concat(c.Args, c.Target.Items)
	w.start(function, args, c.Site, c.Fate, func(results []*state.Term) {
		w.Now.Frame, w.Now.Block = f, block
		if len(function.Blocks) == 1 || w.State.IsNewAfter(f, block, c.Site, results) {
			next(results)
		}
	})
}

// callNamed calls a declared function by its model, else by its summary.
func (w *Walker) callNamed(c *Call, callee *types.Func, next Then) {
	if failsTest(c, callee) || w.library.Call(w, c, callee, next) {
		return
	}
	next = w.library.Infer(w, c, callee, next)
	if effects := w.Program.SummaryOf(callee); effects != nil {
		w.Lending.applyLending(c, effects, next)
		return
	}
	w.CallUnknown(c, next)
}

// CallUnknown assumes the least of a call: it uses the streams that it is given, and may change all that it can reach.
func (w *Walker) CallUnknown(c *Call, next Then) {
	if endsByName(w, c) {
		return
	}
	for i, arg := range c.Args {
		// A callback that could close a stream may be one that is told of its end, unless it joins that to another.
		if typ := c.TypeOf(i); typ != nil && (c.Method != nil && i > 0 && !c.tellsOfClose(typ) || c.Method == nil && (!shape.HasMethod(typ, "Close") || c.joinsStreams())) {
			w.UseAsStream(arg, typ)
		}
		// A function variable that takes a raw pointer or an address is how C is called without cgo.
		if typ := c.TypeOf(i); c.Method == nil && typ != nil && (shape.IsNative(typ) || typ.Underlying() == types.Typ[types.Uintptr]) {
			w.SinkRaw(arg, c, false)
		}
	}
	for i, arg := range c.Args {
		if shape.IsReference(c.TypeOf(i)) {
			w.State.Escape(arg)
		}
	}
	w.NoteHandleAddresses(c)
	w.State.ForgetGlobals()
	if wrapsError := shape.IsError(shape.FirstResult(c.Signature)) && c.hasErrorArgument(); !wrapsError && !names.IsGoLog(c.Name) {
		w.Block()
	}
	w.Now.Unsure = w.Now.Unsure || c.Signature.Results().Len() == 0 && !names.IsGoLog(c.Name)
	next(w.Results(c, true))
}

// tellsOfClose reports whether a call is named like the news that a value of a type has been closed.
func (c *Call) tellsOfClose(typ types.Type) bool {
	return shape.StreamMethod(typ) != "" && shape.HasMethod(typ, "Close") && names.IsGoCloseNotice(c.Name)
}

// joinsStreams reports whether a call is given two streams and can fail, as one that copies is.
func (c *Call) joinsStreams() bool {
	streams := 0
	for i := range c.Args {
		if typ := c.TypeOf(i); typ != nil && shape.StreamMethod(typ) != "" {
			streams++
		}
	}
	return streams > 1 && shape.ReturnsError(c.Signature)
}

func (c *Call) hasErrorArgument() bool {
	for i := range c.Args {
		if shape.IsError(c.TypeOf(i)) {
			return true
		}
	}
	return false
}

// Block notes that another goroutine may have done its work by now.
func (w *Walker) Block() {
	w.Effects.Blocks, w.Effects.Awaits = true, w.Effects.Awaits || w.Now.Shared
	w.Now.Loans, w.Now.Handed = nil, nil
	if !w.Now.Deferring {
		w.State.Clock++
		w.Now.BlockedAt = w.State.Clock
	}
}

// Results returns fresh results. By convention, a failed call returns nil along with its error.
func (w *Walker) Results(c *Call, conventional bool) []*state.Term {
	declared := c.Signature.Results()
	results := make([]*state.Term, declared.Len())
	for i := range results {
		results[i] = w.State.NewTerm(state.Opaque, declared.At(i).Type())
		results[i].Pos, results[i].Index, results[i].BornAt = c.Pos, int32(i), w.State.Clock
	}
	// A getter's object may go on holding the file. A connection's gives a copy.
	if len(results) > 0 && len(c.Args) == 1 && state.IsFile(results[0]) && !shape.HasMethod(c.Args[0].Type, "SyscallConn") && (c.Method != nil || c.Signature.Recv() != nil) {
		results[0].Giver = c.Args[0]
	}
	// In (value []byte, closer io.Closer, err error), the closer gives the bytes back.
	if len(results) == 3 && shape.IsBytes(results[0].Type) && shape.TypeKey(results[1].Type) == "io.Closer" {
		w.Lending.Lend(results[0], results[1], false)
	}
	if len(results) == 1 && c.Site != nil {
		c.correlate(results[0])
		if err := c.passedError(); err != nil && conventional {
			return []*state.Term{err}
		}
		results[0].Stale = mayTellClosed(w, c, results[0])
	}
	if conventional && shape.ReturnsError(c.Signature) {
		for _, result := range results[:len(results)-1] {
			if shape.Pointee(result.Type) != nil || shape.IsInterface(result.Type) {
				result.FailsWith = results[len(results)-1]
			}
		}
		results[0].Partial = results[0].FailsWith != nil && w.Program.givesResultWithError(c.Method)
	}
	return results
}

// passedError returns the error that a call is given, if it returns only an error and nothing is known of the first yet.
// A function that wraps, logs or filters an error gives none for none.
func (c *Call) passedError() (err *state.Term) {
	for i, arg := range c.Args {
		if shape.IsError(c.TypeOf(i)) {
			if err != nil || arg.Kind != state.Opaque || arg.NonZero || arg.IsZero() {
				return nil
			}
			err = arg
		}
	}
	if !shape.IsError(shape.FirstResult(c.Signature)) || c.Signature.Recv() != nil || c.Method != nil {
		return nil
	}
	return err
}

// correlate ties the only result of a call to its arguments.
func (c *Call) correlate(result *state.Term) {
	isTest := shape.IsBasic(result.Type, types.IsBoolean)
	for i, arg := range c.Args {
		switch {
		case shape.IsError(c.TypeOf(i)) && shape.IsError(result.Type):
			result.NonZero = result.NonZero || arg.NonZero // taken for a wrapper
		case shape.IsError(c.TypeOf(i)) && isTest && result.Implies == nil:
			result.Implies = arg
		case !shape.IsError(result.Type) && shape.IsReference(c.TypeOf(i)) && arg.Unbox().Anchor() != nil:
			result.OfState = true
		}
	}
}

func (w *Walker) builtin(c *Call, next Then) {
	result := w.State.Unknown()
	switch c.Name {
	case "close":
		if !closeChannel(w, c) {
			return
		}
	case "len":
		if result = w.State.Derive(state.Length, c.Args[0], nil); !shape.Is[*types.Slice](c.TypeOf(0)) && !shape.IsBasic(c.TypeOf(0), types.IsString) {
			result = w.State.FromState()
		} else if count := state.KnownLength(c.Args[0]); count >= 0 {
			result = w.State.Constant(int64(count))
		} else if c.Args[0].IsZero() {
			result = w.State.Constant(0)
		}
	case "append":
		w.Lending.noteAppend(c, result)
		w.Access(c.Args[len(c.Args)-1])
		if !shape.IsBytes(c.TypeOf(0)) {
			if array := c.Args[0].Life.Wraps; array == nil || array.Kind != state.Member {
				w.State.Keep(result, c.Args[0])
			}
			w.State.Keep(result, c.Args[len(c.Args)-1])
			extend(w, result, c)
		}
	case "copy":
		w.Access(c.Args[0])
		w.Access(c.Args[1])
		w.State.ForgetElements(c.Args[0])
		if c.Args[0].Kind != state.Constant && !shape.IsBytes(c.TypeOf(0)) {
			w.State.Wipe(c.Args[0], true)
		}
	case "Slice", "String", "SliceData", "StringData", "Add":
		if c.Args[0].Kind != state.Constant {
			life := w.State.ChangeLife(result)
			life.Wraps, life.RawOf = c.Args[0].Object(), w.Catalog.OwnerOf(c.Args[0])
			result.Pos = c.Pos
		}
	case "recover":
		if w.Now.Deferring || w.Now.Frame.Caller != nil {
			result = w.State.Constant(0) // a path that panics is not followed
		}
	case "ssa:wrapnilchk":
		result = c.Args[0]
	}
	next([]*state.Term{result})
}

// postpone registers a deferred call, and reports whether the path goes on.
func (w *Walker) postpone(f *state.Frame, instruction *ssa.Defer) bool {
	c := w.prepare(f, instruction)
	if c.Method != nil && !w.Dereference(c.Args[0], names.IsGoClose(c.Name)) {
		return false
	}
	if instruction.DeferStack != nil && f.Function.Synthetic != "" {
		return true // belongs to the function around a range-over-func loop
	}
	for _, arg := range c.Args {
		arg.Unbox().LastUse = shape.Forever
	}
	w.Now.Defers = state.Appended(w.Now.Defers, state.Deferred{
		Instruction: instruction, Frame: f, Pos: c.Pos, Target: c.Target, Args: c.Args, Matters: !names.GoRoutineDefer.In(c.Name),
	})
	return true
}

func (w *Walker) runDefers(f *state.Frame, block *ssa.BasicBlock, done func()) {
	wasDeferring := w.Now.Deferring
	returnsAt := w.Now.Pos
	if last := block.Instrs[len(block.Instrs)-1].Pos(); last.IsValid() && !f.StandsAt.IsValid() {
		returnsAt = last
	}
	if f.Caller == nil {
		w.Now.ReturnsAt = returnsAt
	}
	var step func([]*state.Term)
	step = func([]*state.Term) {
		count := len(w.Now.Defers)
		if count == 0 || w.Now.Defers[count-1].Frame != f {
			w.Now.Deferring, w.Now.Pos = wasDeferring, returnsAt
			done()
			return
		}
		top := w.Now.Defers[count-1]
		// The guards of a deferred call are those of its defer statement.
		w.Now.Defers, w.Now.Deferring, w.Now.Block = w.Now.Defers[:count-1], wasDeferring || !f.StandsAt.IsValid(), top.Instruction.Block()
		w.State.Touch(top.Target)
		for _, arg := range top.Args {
			w.State.Touch(arg)
		}
		w.call(newCall(top.Instruction, top.Pos, top.Target, top.Args), step)
	}
	step(nil)
}
