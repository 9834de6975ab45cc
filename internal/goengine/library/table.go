package library

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

var noModel = new(model.GoFunction)

// callModel calls a function of the standard library, or one that the user has modelled.
func (l *Library) callModel(w *flow.Walker, c *flow.Call, callee *types.Func, known *model.GoFunction, next flow.Then) {
	if known == nil {
		known = noModel
	}
	if known.NoReturn || l.callLending(w, c, callee, known, next) {
		return
	}
	isMethod := callee.Signature().Recv() != nil
	index := func(operand model.Operand) int { return indexOf(c, callee, operand) }
	if isMethod && shape.Pointee(callee.Signature().Recv().Type()) != nil && !known.AcceptsNil && (known != noModel || c.Args[0].FailsWith == nil) &&
		!w.Dereference(c.Args[0].Unbox(), names.IsGoClose(c.Name) || feedsRemoval(c)) {
		return
	}
	if isMethod && known == noModel && c.Args[0].FailsWith != nil {
		l.receiverPanicsFirst(w, c, callee)
	}
	if i := index(known.Reads); i >= 0 && !shape.HasMethod(c.Args[i].Type, "LocalAddr") {
		w.ReadBuffer(c.Args[i], known.Wraps == known.Reads)
	}
	for i := range c.Args {
		receives := isMethod && i == 0
		special := i == index(known.Releases) || i == index(known.Revives) || !receives && i == index(known.Wraps)
		if !special && !slices.ContainsFunc(known.Ignores, func(o model.Operand) bool { return index(o) == i }) {
			l.passToModel(w, c, callee, i, i == index(known.Flushes), known != noModel)
		}
	}
	if i := index(known.Advances); i >= 0 {
		w.Lending.End(c.Args[i], state.Releasing{Kind: state.Step, By: c.Name})
	}
	if mayBlock(callee) && known.Releases == "" {
		w.Block()
	}
	results := w.Results(c, callee.Pkg() == nil || callee.Pkg().Path() != "io" && callee.Pkg().Path() != "reflect")
	var wrapper *state.Term
	if len(results) > 0 {
		wrapper = results[0]
	}
	if i := index(known.Revives); i >= 0 {
		wrapper = c.Args[i].Unbox()
		if shape.IsBasic(c.TypeOf(i), types.IsInteger) {
			w.SinkRaw(c.Args[i], c, false) // a descriptor's file has to outlive the call
		}
		w.Revive(wrapper)
	}
	if i := index(known.Wraps); i >= 0 && wrapper != nil {
		w.Wrap(wrapper, c.Args[i], known.Buffers)
		if known.Shields {
			w.State.ChangeLife(wrapper).Inert = true
		}
	}
	if i := index(known.Borrows); i >= 0 {
		borrow(w, results, c.Args[i], known.Until == model.UntilNext)
	}
	noteViews(w, c, callee, results)
	if i := index(known.Adopts); i > 0 {
		w.Adopt(c.Args[0], c.Args[i])
	}
	if i := index(known.Releases); i >= 0 && known.Kind == model.Pooled {
		w.Lending.Recycle(c.Args[i], c.Name)
		w.State.Escape(c.Args[i])
		w.State.GiveAway(c.Args[i])
	} else if i >= 0 {
		how := state.Releasing{Kind: known.Kind, Repeat: known.Repeat, By: c.Name, Fate: c.Fate, Inner: c.Inner, Guards: c.Guards}
		if how.Kind == model.Handle {
			how.Kind = ""
		}
		if how.Repeat == "" && how.Kind != "" {
			how.Repeat = model.RepeatHarmful
		}
		w.SinkRaw(c.Args[i], c, true)
		w.Release(c.Args[i], how)
	}
	next(results)
}

// indexOf returns the place of an operand among the arguments of a call, or -1.
func indexOf(c *flow.Call, callee *types.Func, operand model.Operand) int {
	if i, _, ok := operand.Argument(); ok && i+receivers(callee) < len(c.Args) {
		return i + receivers(callee)
	}
	if operand == model.Receiver && receivers(callee) > 0 {
		return 0
	}
	return -1
}

// passToModel gives argument i to a function whose body is not looked at.
func (l *Library) passToModel(w *flow.Walker, c *flow.Call, callee *types.Func, i int, flushes, modelled bool) {
	arg, signature := c.Args[i], callee.Signature()
	parameter := signature.Recv()
	receives := parameter != nil && i == 0
	if !receives {
		parameter = signature.Params().At(i - receivers(callee))
	}
	typ, pkg := parameter.Type(), ""
	if callee.Pkg() != nil {
		pkg = callee.Pkg().Path()
	}
	isSystemCall := pkg == "syscall" || summary.IsSys(pkg)
	switch {
	case arg.Kind == state.Constant:
	case receives && (l.IsHandle(typ) || modelled || arg.Unbox().Life != state.NoLifecycle):
		w.Use(arg, state.Using{Method: c.Name, Flushes: flushes, Inner: c.Inner, Guards: c.Guards})
	case flushes || l.IsHandle(typ) && !shape.IsInterface(typ):
		w.Use(arg, state.Using{Flushes: flushes})
		if !modelled {
			w.State.Disown(arg.Unbox())
		}
	case shape.StreamMethod(typ) != "":
		if w.UseAsStream(arg, typ); slices.Contains(names.GoFlushingEncoders, pkg) {
			w.FlushIfBuffered(arg)
		}
		if pkg == "io" || pkg == "io/ioutil" {
			panicsFirst(w, arg, c)
		}
		if shape.HasMethod(typ, "Close") {
			w.State.Disown(arg.Unbox())
		}
	case isSystemCall && shape.IsBasic(typ, types.IsInteger):
		if names.IsGoDescriptor(parameter.Name()) || arg.Life.Closed != nil {
			w.Use(arg, state.Using{})
		}
		if names.IsGoDescriptor(parameter.Name()) || strings.Contains(c.Name, "Syscall") {
			w.SinkRaw(arg, c, false)
		}
	case isSystemCall && types.Identical(typ, types.NewSlice(types.Typ[types.Int])) && strings.HasPrefix(c.Name, "Pipe"):
		w.State.Escape(arg) // it is filled with new descriptors
	case shape.IsBytes(typ):
		w.Access(arg)
		w.State.ForgetElements(arg)
	case !shape.IsReference(typ) || onlyReads(pkg, c.Name) || shape.IsError(typ):
	case receives && pkg == "sync" && c.Name != "Put" && c.Name != "Store" && c.Name != "LoadOrStore" && c.Name != "Go":
	default:
		w.State.Escape(arg)
		if pkg == "sync" || pkg == "sync/atomic" || strings.HasPrefix(pkg, "container/") {
			w.State.GiveAway(arg)
		}
	}
}

// panicsFirst keeps a later Close from being blamed for a nil interface that is drained, and so panics, here.
func panicsFirst(w *flow.Walker, stream *state.Term, c *flow.Call) {
	if stream.FailsWith != nil && shape.IsInterface(stream.Type) && shape.ReturnsError(c.Signature) {
		w.State.Change(stream).Derefed = true
	}
}

// receiverPanicsFirst does the same for a nil handle whose method is called, unless its Close is deferred already.
// The methods of package os accept nil.
func (l *Library) receiverPanicsFirst(w *flow.Walker, c *flow.Call, callee *types.Func) {
	handle := c.Args[0]
	if handle.Failed() && l.IsHandle(callee.Signature().Recv().Type()) && callee.Pkg().Path() != "os" &&
		!slices.ContainsFunc(w.Now.Defers, func(later state.Deferred) bool { return later.Matters && later.Pos > handle.Pos }) {
		w.State.Change(handle).Derefed = true
	}
}

// onlyReads reports whether a standard function leaves what it is given as it was.
func onlyReads(pkg, name string) bool {
	switch pkg {
	case "fmt":
		return !strings.Contains(strings.ToLower(name), "scan")
	case "log", "log/slog", "strings", "path/filepath":
		return true
	case "errors":
		return name != "As"
	case "testing":
		return names.IsGoLog(name)
	case "runtime":
		return name == "KeepAlive"
	}
	return false
}

// mayBlock reports whether a standard function can wait long enough for another goroutine to finish.
func mayBlock(callee *types.Func) bool {
	if callee.Pkg() == nil {
		return false
	}
	name := callee.Name()
	switch callee.Pkg().Path() {
	case "fmt", "bufio", "io", "os", "syscall", "encoding/json", "encoding/gob", "encoding/binary":
		return names.GoBlockingIO.In(name)
	case "sync", "time", "runtime":
		return name == "Wait" || name == "Sleep" || name == "Gosched"
	case "net", "net/http", "net/rpc", "os/exec", "testing", "crypto/tls":
		return names.GoBlockingNetwork.In(name)
	}
	return false
}

// feedsRemoval reports whether a call gives the name of a file to a deferred os.Remove.
func feedsRemoval(c *flow.Call) bool {
	return c.Name == "Name" && c.Site != nil && c.Site.Value() != nil && slices.ContainsFunc(*c.Site.Value().Referrers(), func(user ssa.Instruction) bool {
		later, ok := user.(*ssa.Defer)
		return ok && names.GoRemove.In(shape.CalleeName(later.Common()))
	})
}

// receivers returns how many arguments come before the first parameter.
func receivers(function *types.Func) int {
	if function.Signature().Recv() != nil {
		return 1
	}
	return 0
}
