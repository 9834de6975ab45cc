package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// call is a call whose operands have been evaluated.
type call struct {
	site      ssa.CallInstruction // nil for a call that a callee or the standard library makes
	pos       token.Pos
	name      string
	signature *types.Signature
	target    *term       // the function value, unless method is set
	method    *types.Func // called through the interface args[0]
	args      []*term     // the receiver first
	fate      summary.Fate
	inner     summary.Site // where in a callee it is made
	guards    []summary.Guard
}

// then continues a path with the results of a call. It is called once for each way that the call can return.
type then func(results []*term)

func (r *run) prepare(f *frame, site ssa.CallInstruction) *call {
	common := site.Common()
	c := &call{site: site, pos: r.path.pos, signature: common.Signature(), args: r.values(f, common.Args), fate: r.fateOf(f, site)}
	if common.IsInvoke() {
		c.method, c.name = common.Method, common.Method.Name()
		c.args = slices.Insert(c.args, 0, r.value(f, common.Value))
		return c
	}
	c.name = common.Value.Name()
	if _, builtin := common.Value.(*ssa.Builtin); !builtin {
		c.target = r.value(f, common.Value)
		if c.name = "this call"; c.target.function != nil {
			c.name = origin(c.target.function).Name()
		}
	}
	return c
}

func origin(function *ssa.Function) *ssa.Function {
	if generic := function.Origin(); generic != nil && function.Parent() == nil {
		return generic
	}
	return function
}

// fateOf says what becomes of the error of a call.
func (r *run) fateOf(f *frame, site ssa.CallInstruction) summary.Fate {
	result := site.Value()
	if result == nil || f.info.excuses || !isError(result.Type()) {
		return summary.Dropped
	}
	fate := summary.Dropped
	for _, user := range *result.Referrers() {
		if _, returns := user.(*ssa.Return); returns {
			fate = max(fate, f.fate)
		} else {
			fate = summary.Reported
		}
	}
	return fate
}

// typeOf returns the declared type of argument i, or nil.
func (c *call) typeOf(i int) types.Type {
	if c.site == nil {
		return nil
	}
	common := c.site.Common()
	if common.IsInvoke() {
		if i--; i < 0 {
			return common.Value.Type()
		}
	}
	return common.Args[i].Type()
}

func (r *run) call(c *call, next then) {
	r.path.pos = c.pos
	if c.target == nil && c.method == nil {
		r.builtin(c, next)
		return
	}
	if r.path.callee = c.name; c.target == nil || c.target.function != nil {
		r.path.callee = "`" + c.name + "`"
	}
	if name, isC := cName(c.name); isC {
		r.path.callee = "`C." + name + "`"
	}
	r.path.ignoresError = returnsError(c.signature) && (c.site.Value() == nil || len(*c.site.Value().Referrers()) == 0)
	r.clock++
	for _, arg := range c.args {
		if object := arg.object(); object.kind != constant && isReference(object.typ) && !r.path.deferring && !onlyPrepares(c.name) {
			r.change(object).activeAt = r.clock
		}
	}
	r.noteActivity(c)
	r.borrowFor(c)
	switch {
	case c.method != nil:
		if r.dereference(c.args[0], IsCloseName(c.name)) {
			r.invoke(c, next)
		}
	case c.target.function == nil:
		r.effects.Signals = r.effects.Signals || strings.HasPrefix(typeKey(c.target.typ), "context.Cancel")
		r.escape(c.target)
		r.callUnknown(c, next)
	case r.canInline(c.target.function):
		r.inline(c, next)
	default:
		function := origin(c.target.function)
		object, _ := function.Object().(*types.Func)
		if object == nil || function.Synthetic != "" && len(function.FreeVars) > 0 {
			r.escape(c.target)
			r.callUnknown(c, next)
			return
		}
		r.callNamed(c, object.Origin(), next)
	}
}

func (r *run) canInline(function *ssa.Function) bool {
	isWrapper := strings.HasSuffix(function.Name(), "$bound") || strings.HasSuffix(function.Name(), "$thunk")
	if function.Parent() == nil && !isWrapper || function.Blocks == nil || r.path.frame.depth >= maxInlining {
		return false
	}
	for f := r.path.frame; f != nil; f = f.caller {
		if f.function == function {
			return false
		}
	}
	return true
}

func (r *run) inline(c *call, next then) {
	f, block, function := r.path.frame, r.path.block, c.target.function
	r.program.inlined[function] = true
	args := slices.Concat(c.args, c.target.items)
	r.start(function, args, c.site, c.fate, func(results []*term) {
		r.path.frame, r.path.block = f, block
		if len(function.Blocks) > 1 {
			hash := r.hashFrame(f, block)
			for _, result := range results {
				hash = mix(hash, hashTerm(result))
			}
			if !r.isNew(f, block, c.site, mix(hash, 1)) {
				return
			}
		}
		next(results)
	})
}

// callNamed calls a declared function by its model, else by its summary.
func (r *run) callNamed(c *call, callee *types.Func, next then) {
	if strings.HasPrefix(callee.Name(), "_") && r.callC(c, callee.Name(), next) {
		return
	}
	key := r.program.key(callee)
	if r.intrinsic(c, key, next) {
		return
	}
	if known := r.program.models[key]; known != nil || r.program.isTabled(callee.Pkg()) {
		r.callModel(c, callee, known, next)
		return
	}
	next = r.inferWriter(c, callee, next)
	if effects := r.program.summaryOf(callee); effects != nil {
		r.apply(c, effects, next)
		return
	}
	r.callUnknown(c, next)
}

// callUnknown assumes the least of a call: it uses the streams that it is given, and may change all that it can reach.
func (r *run) callUnknown(c *call, next then) {
	if isFatalName(c.name) {
		return
	}
	for i, arg := range c.args {
		// A callback that could close a stream may be one that is told of its end.
		if typ := c.typeOf(i); typ != nil && (c.method != nil && i > 0 || c.method == nil && !hasMethod(typ, "Close")) {
			r.useAsStream(arg, typ)
		}
		// A function variable that takes a raw pointer or an address is how C is called without cgo.
		if typ := c.typeOf(i); c.method == nil && typ != nil && (isNative(typ) || typ.Underlying() == types.Typ[types.Uintptr]) {
			r.sinkRaw(arg, c, false)
		}
	}
	for i, arg := range c.args {
		if isReference(c.typeOf(i)) {
			r.escape(arg)
		}
	}
	r.forgetGlobals()
	if wrapsError := isError(firstResult(c.signature)) && r.hasErrorArgument(c); !wrapsError && !isLogName(c.name) {
		r.block()
	}
	r.path.unsure = r.path.unsure || c.signature.Results().Len() == 0 && !isLogName(c.name)
	next(r.results(c, true))
}

func (r *run) hasErrorArgument(c *call) bool {
	for i := range c.args {
		if isError(c.typeOf(i)) {
			return true
		}
	}
	return false
}

func firstResult(signature *types.Signature) types.Type {
	if signature.Results().Len() == 0 {
		return nil
	}
	return signature.Results().At(0).Type()
}

// isFatalName covers loggers and test frameworks, which end the program behind an interface or a hook.
func isFatalName(name string) bool {
	return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic") || name == "FailNow" || name == "Exit" || name == "Exitf"
}

func isLogName(name string) bool {
	return slices.ContainsFunc([]string{"Log", "Print", "Debug", "Info", "Warn", "Error", "Trace"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func (r *run) forgetGlobals() {
	for _, variable := range r.touched {
		if !isError(pointee(variable.typ)) {
			r.wipe(variable, true)
		}
	}
}

// block notes that another goroutine may have done its work by now.
func (r *run) block() {
	r.effects.Blocks = true
	r.path.loans = nil
	if !r.path.deferring {
		r.clock++
		r.path.blockedAt = r.clock
	}
}

// results returns fresh results. By convention, a failed call returns nil along with its error.
func (r *run) results(c *call, conventional bool) []*term {
	declared := c.signature.Results()
	results := make([]*term, declared.Len())
	for i := range results {
		results[i] = r.newTerm(opaque, declared.At(i).Type())
		results[i].pos, results[i].index, results[i].bornAt = c.pos, int32(i), r.clock
	}
	// In (value []byte, closer io.Closer, err error), the closer gives the bytes back.
	if len(results) == 3 && isBytes(results[0].typ) && typeKey(results[1].typ) == "io.Closer" {
		r.wrap(results[0], results[1], "")
	}
	if len(results) == 1 && c.site != nil {
		r.correlate(c, results[0])
	}
	if conventional && returnsError(c.signature) {
		for _, result := range results[:len(results)-1] {
			if pointee(result.typ) != nil || isInterface(result.typ) {
				result.failsWith = results[len(results)-1]
			}
		}
	}
	return results
}

// correlate ties the only result of a call to its arguments.
func (r *run) correlate(c *call, result *term) {
	isTest := isBasic(result.typ, booleans)
	for i, arg := range c.args {
		switch {
		case isError(c.typeOf(i)) && isError(result.typ):
			result.nonZero = result.nonZero || arg.nonZero // taken for a wrapper
		case isError(c.typeOf(i)) && isTest && result.implies == nil:
			result.implies = arg
		case !isError(result.typ) && isReference(c.typeOf(i)) && arg.unbox().anchor() != nil:
			result.ofState = true
		}
	}
}

func (r *run) builtin(c *call, next then) {
	result := r.unknown()
	switch c.name {
	case "close":
		r.effects.Signals = true
		r.path.callee = "`close`"
		r.release(c.args[0], releasing{kind: channel, repeat: harmful, by: "close"})
	case "len":
		if result = r.derive(length, c.args[0], nil); !is[*types.Slice](c.typeOf(0)) && !isBasic(c.typeOf(0), types.IsString) {
			result = r.fromState()
		} else if array, ok := types.Unalias(pointee(c.args[0].typ)).(*types.Array); ok {
			result = r.constant(array.Len())
		} else if c.args[0].isZero() {
			result = r.constant(0)
		}
	case "append":
		r.access(c.args[len(c.args)-1])
		if !isBytes(c.typeOf(0)) {
			if array := c.args[0].life.wraps; array == nil || array.kind != member {
				r.keep(result, c.args[0])
			}
			r.keep(result, c.args[len(c.args)-1])
		}
	case "copy":
		r.access(c.args[0])
		r.access(c.args[1])
		r.forgetElements(c.args[0])
	case "Slice", "String", "SliceData", "StringData", "Add":
		if c.args[0].kind != constant {
			life := r.changeLife(result)
			life.wraps, life.rawOf = c.args[0].object(), r.ownerOf(c.args[0])
			result.pos = c.pos
		}
	case "ssa:wrapnilchk":
		result = c.args[0]
	}
	next([]*term{result})
}

// deferred is a call that waits for its frame to return.
type deferred struct {
	*call
	instruction *ssa.Defer
	frame       *frame
	matters     bool
}

// postpone registers a deferred call, and reports whether the path goes on.
func (r *run) postpone(f *frame, instruction *ssa.Defer) bool {
	c := r.prepare(f, instruction)
	if c.method != nil && !r.dereference(c.args[0], IsCloseName(c.name)) {
		return false
	}
	if instruction.DeferStack != nil && f.function.Synthetic != "" {
		return true // belongs to the function around a range-over-func loop
	}
	for _, arg := range c.args {
		arg.unbox().lastUse = forever
	}
	r.path.defers = appended(r.path.defers, deferred{c, instruction, f, !hasWord(c.name, "unlock", "done")})
	return true
}

func (r *run) runDefers(f *frame, block *ssa.BasicBlock, done func()) {
	wasDeferring := r.path.deferring
	returnsAt := r.path.pos
	if last := block.Instrs[len(block.Instrs)-1].Pos(); last.IsValid() {
		returnsAt = last
	}
	if f.caller == nil {
		r.path.returnsAt = returnsAt
	}
	var step func([]*term)
	step = func([]*term) {
		count := len(r.path.defers)
		if count == 0 || r.path.defers[count-1].frame != f {
			r.path.deferring, r.path.pos = wasDeferring, returnsAt
			done()
			return
		}
		top := r.path.defers[count-1]
		// The guards of a deferred call are those of its defer statement.
		r.path.defers, r.path.deferring, r.path.block = r.path.defers[:count-1], true, top.instruction.Block()
		r.touch(top.target)
		for _, arg := range top.args {
			r.touch(arg)
		}
		r.call(top.call, step)
	}
	step(nil)
}
