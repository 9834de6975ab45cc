package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

var noModel = new(model.GoFunction)

// callModel calls a function of the standard library, or one that the user has modelled.
func (r *run) callModel(c *call, callee *types.Func, known *model.GoFunction, next then) {
	if known == nil {
		known = noModel
	}
	if known.NoReturn {
		return
	}
	isMethod := callee.Signature().Recv() != nil
	index := func(operand model.Operand) int {
		if i, _, ok := operand.Argument(); ok && i+int(bit(isMethod)) < len(c.args) {
			return i + int(bit(isMethod))
		}
		if operand == model.Receiver && isMethod {
			return 0
		}
		return -1
	}
	if isMethod && pointee(callee.Signature().Recv().Type()) != nil && !known.AcceptsNil && (known != noModel || c.args[0].failsWith == nil) &&
		!r.dereference(c.args[0].unbox(), IsCloseName(c.name) || feedsRemoval(c)) {
		return
	}
	if i := index(known.Reads); i >= 0 && !hasMethod(c.args[i].typ, "LocalAddr") {
		r.readBuffer(c.args[i])
	}
	for i := range c.args {
		receives := isMethod && i == 0
		special := i == index(known.Releases) || i == index(known.Revives) || !receives && i == index(known.Wraps)
		if !special && !slices.ContainsFunc(known.Ignores, func(o model.Operand) bool { return index(o) == i }) {
			r.passToModel(c, callee, i, i == index(known.Flushes), known != noModel)
		}
	}
	if mayBlock(callee) && known.Releases == "" {
		r.block()
	}
	results := r.results(c, callee.Pkg() == nil || callee.Pkg().Path() != "io" && callee.Pkg().Path() != "reflect")
	var wrapper *term
	if len(results) > 0 {
		wrapper = results[0]
	}
	if i := index(known.Revives); i >= 0 {
		wrapper = c.args[i].unbox()
		r.revive(wrapper)
	}
	if i := max(index(known.Wraps), index(known.Borrows)); i >= 0 && wrapper != nil {
		r.wrap(wrapper, c.args[i], known.Buffers)
	}
	if i := index(known.Adopts); i > 0 {
		r.adopt(c.args[0], c.args[i])
	}
	if i := index(known.Releases); i >= 0 {
		how := releasing{kind: known.Kind, repeat: known.Repeat, by: c.name, fate: c.fate, inner: c.inner, guards: c.guards}
		if how.kind == model.Handle {
			how.kind = ""
		}
		if how.repeat == "" && how.kind != "" {
			how.repeat = harmful
		}
		r.sinkRaw(c.args[i], c, true)
		r.release(c.args[i], how)
	}
	next(results)
}

// passToModel gives argument i to a function whose body is not looked at.
func (r *run) passToModel(c *call, callee *types.Func, i int, flushes, modelled bool) {
	arg, signature := c.args[i], callee.Signature()
	parameter := signature.Recv()
	receives := parameter != nil && i == 0
	if !receives {
		parameter = signature.Params().At(i - int(bit(parameter != nil)))
	}
	typ, pkg := parameter.Type(), ""
	if callee.Pkg() != nil {
		pkg = callee.Pkg().Path()
	}
	isSystemCall := pkg == "syscall" || summary.IsSys(pkg)
	switch {
	case arg.kind == constant:
	case receives && (r.program.handles[typeKey(typ)] || modelled || arg.unbox().life != noLifecycle):
		r.use(arg, using{method: c.name, flushes: flushes, inner: c.inner, guards: c.guards})
	case flushes || r.program.handles[typeKey(typ)] && !isInterface(typ):
		r.use(arg, using{flushes: flushes})
		if !modelled {
			r.disown(arg.unbox())
		}
	case streamMethod(typ) != "":
		r.useAsStream(arg, typ)
		if hasMethod(typ, "Close") {
			r.disown(arg.unbox())
		}
	case isSystemCall && isBasic(typ, types.IsInteger):
		if isDescriptorName(parameter.Name()) || arg.life.closed != nil {
			r.use(arg, using{})
		}
		if isDescriptorName(parameter.Name()) || strings.Contains(c.name, "Syscall") {
			r.sinkRaw(arg, c, false)
		}
	case isBytes(typ):
		r.access(arg)
		r.forgetElements(arg)
	case !isReference(typ) || onlyReads(pkg, c.name) || isError(typ):
	case receives && pkg == "sync" && c.name != "Put" && c.name != "Store" && c.name != "LoadOrStore" && c.name != "Go":
	default:
		r.escape(arg)
		if pkg == "sync" || pkg == "sync/atomic" || strings.HasPrefix(pkg, "container/") {
			r.giveAway(arg)
		}
	}
}

func isDescriptorName(name string) bool {
	return strings.HasSuffix(name, "fd") || name == "s" || name == "handle"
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
		return isLogName(name)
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
		return hasWord(name, "scan", "scanln", "read", "copy", "wait", "decode", "accept")
	case "sync", "time", "runtime":
		return name == "Wait" || name == "Sleep" || name == "Gosched"
	case "net", "net/http", "net/rpc", "os/exec", "testing", "crypto/tls":
		return hasWord(name, "accept", "read", "serve", "do", "get", "post", "call", "run", "wait", "output", "shutdown", "dial", "handshake")
	}
	return false
}

// intrinsic runs the standard functions that a table row cannot describe, and reports whether key is one.
func (r *run) intrinsic(c *call, key string, next then) bool {
	if operation, ok := strings.CutPrefix(key, "sync/atomic."); ok {
		return r.atomic(c, operation, next)
	}
	if c.site == nil {
		return false
	}
	var results []*term
	switch key {
	case "errors.New", "fmt.Errorf":
		results = []*term{r.nonNil(opaque, errorType)}
		results[0].plainError = true
	case "runtime.KeepAlive":
	case "runtime.SetFinalizer":
		r.hook(&hooking{object: c.args[0], function: c.args[1], certain: true, call: c})
	case "runtime.AddCleanup":
		r.hook(&hooking{object: c.args[0], function: c.args[1], argument: c.args[2], cleanup: true, certain: true, call: c})
		results = r.results(c, false)
	case "runtime.Cleanup.Stop":
		r.effects.Stops, r.path.stopped = true, true
	case "runtime.Pinner.Pin":
		r.giveAway(c.args[1])
	case "runtime/cgo.NewHandle":
		r.escape(c.args[0])
		r.pin(c.args[0])
		results = r.results(c, false)
	case "os.File.Fd":
		r.use(c.args[0], using{method: "Fd"})
		results = r.results(c, false)
		r.markDescriptor(results[0], c.args[0].unbox())
	case "os.NewFile":
		results = r.results(c, false)
		r.newFile(results[0], c.args[0])
	case "net/http.Client.Do", "net/http.Transport.RoundTrip", "net/http.Client.Post", "net/http.Post":
		r.sendRequest(c)
		results = r.results(c, true)
	case "sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock":
		r.lock(c.args[0], true)
	case "sync.Mutex.Unlock", "sync.RWMutex.Unlock", "sync.RWMutex.RUnlock":
		r.lock(c.args[0], false)
	case "sync.WaitGroup.Wait":
		r.wait(c.args[0])
		r.block()
	case "sync.WaitGroup.Done":
		r.done(c.args[0])
	case "sync.Once.Do":
		return r.once(c, next)
	case "sync.WaitGroup.Go", "golang.org/x/sync/errgroup.Group.Go":
		r.spawn(&call{site: c.site, pos: c.pos, target: c.args[1]}, c.args[0])
	default:
		return r.connect(c, key, next)
	}
	next(results)
	return true
}

// sendRequest reads the body of an HTTP request, and closes it as the transport does.
func (r *run) sendRequest(c *call) {
	body := c.args[len(c.args)-1]
	if c.name != "Post" {
		request := body.unbox()
		for body = nil; request != nil && body == nil && typeKey(request.typ) == "net/http.Request"; request = request.life.wraps {
			if cell := r.member(request, "Body"); cell.written {
				body = cell.content
			} else if inner := request.life.wraps; inner != nil && typeKey(inner.typ) != "net/http.Request" {
				body = inner
			}
		}
	}
	r.block()
	if body == nil || body.kind == constant {
		return
	}
	r.readBuffer(body)
	r.use(body, using{method: "Read", dynamic: true})
	if isFile(body.unbox()) {
		r.release(body, releasing{by: "Close", repeat: model.RepeatFails, maySkip: true})
	}
}

// once runs the function given to sync.Once.Do as if for the first time. What it closes cannot be closed twice.
func (r *run) once(c *call, next then) bool {
	target := c.args[1]
	if target.function == nil || !r.canInline(target.function) {
		return false
	}
	was := r.path.inOnce
	r.path.inOnce = true
	r.inline(&call{site: c.site, pos: c.pos, target: target}, func([]*term) {
		r.path.inOnce = was
		next(nil)
	})
	return true
}

// atomic treats atomic flags as plain ones, since they guard a Close in the same way.
func (r *run) atomic(c *call, operation string, next then) bool {
	if strings.HasPrefix(operation, "Value.") || len(c.args) == 0 || c.site == nil {
		return false
	}
	cell := c.args[0]
	if typ, method, ok := strings.Cut(operation, "."); ok && typ != "" {
		cell, operation = r.member(cell, "v"), method
	}
	set := func(value *term) {
		r.store(cell, value)
		r.notePoison(cell, value)
	}
	old := r.load(cell)
	if old.kind == constant && cell.life.poisoned == nil { // another goroutine may have changed it
		old = r.fromState()
	}
	switch {
	case strings.HasPrefix(operation, "Load"):
		next([]*term{old})
	case strings.HasPrefix(operation, "Store"):
		set(c.args[1])
		next(nil)
	case strings.HasPrefix(operation, "Swap"):
		set(c.args[1])
		next([]*term{old})
	case strings.HasPrefix(operation, "CompareAndSwap"):
		// A flag that was not at the old value is taken to be at the new one already.
		swapped := r.compare(old, c.args[1])
		set(c.args[2])
		next([]*term{swapped})
	default:
		r.effects.Retains, r.path.retained = true, true
		r.store(cell, r.fromState())
		next([]*term{r.fromState()})
	}
	return true
}
