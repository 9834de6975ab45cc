package library

import (
	"strings"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/flow"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/model"
)

// intrinsic runs the standard functions that a table row cannot describe, and reports whether key is one.
func intrinsic(w *flow.Walker, c *flow.Call, key string, next flow.Then) bool {
	if operation, ok := strings.CutPrefix(key, "sync/atomic."); ok {
		return atomic(w, c, operation, next)
	}
	if c.Site == nil {
		return false
	}
	var results []*state.Term
	switch key {
	case "errors.New", "fmt.Errorf":
		results = []*state.Term{w.State.NonNil(state.Opaque, shape.ErrorType)}
		results[0].PlainError = true
	case "runtime.KeepAlive":
	case "runtime.SetFinalizer":
		w.Hook(&state.Hooking{Object: c.Args[0], Function: c.Args[1], Certain: true, Site: c.Site})
	case "runtime.AddCleanup":
		argument := c.Args[2]
		if argument == c.Args[0] && !shape.IsReference(c.TypeOf(2)) {
			argument = w.State.Unknown() // an address that was made a number holds nothing
		}
		w.Hook(&state.Hooking{Object: c.Args[0], Function: c.Args[1], Argument: argument, Cleanup: true, Certain: true, Site: c.Site})
		results = w.Results(c, false)
	case "runtime.Cleanup.Stop":
		w.Effects.Stops, w.Now.Stopped = true, true
	case "runtime.Pinner.Pin":
		w.State.GiveAway(c.Args[1])
	case "runtime/cgo.NewHandle":
		w.State.Escape(c.Args[0])
		w.Pin(c.Args[0])
		results = w.Results(c, false)
	case "os.File.Fd":
		w.Use(c.Args[0], state.Using{Method: "Fd"})
		results = w.Results(c, false)
		w.MarkDescriptor(results[0], c.Args[0].Unbox())
	case "os.NewFile":
		results = w.Results(c, false)
		results[0].NonZero = c.Args[0].Kind == state.Opaque && c.Args[0].Pos.IsValid() && !c.Args[0].IsEntry() // nil is for a negative number
		w.NewFile(results[0], c.Args[0])
	case "net/http.Client.Do", "net/http.Transport.RoundTrip", "net/http.Client.Post", "net/http.Post":
		sendRequest(w, c)
		results = w.Results(c, true)
		if c.Name != "Post" {
			body := w.State.Load(w.State.Member(results[0], "Body"))
			state.TypeOfTerm(body)
			w.Lending.Lend(body, c.Args[len(c.Args)-1], false)
		}
	case "context.WithCancel", "context.WithCancelCause", "context.WithTimeout", "context.WithTimeoutCause",
		"context.WithDeadline", "context.WithDeadlineCause", "os/signal.NotifyContext":
		results = w.Results(c, false)
		w.Lending.Lend(results[0], results[1], false)
		w.Lending.Lend(results[0], c.Args[0], false)
	case "net/http.NewRequestWithContext":
		if !isHead(c) {
			return false
		}
		results = w.Results(c, true) // no body will come, so nothing of the response dies with the context
	case "bytes.Buffer.Reset":
		if buffer := c.Args[0].Unbox(); buffer.Life.Lends {
			w.State.ChangeLife(buffer).Rewound = true
		}
		return false
	case "sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock":
		w.Lock(c.Args[0], true)
	case "sync.Mutex.Unlock", "sync.RWMutex.Unlock", "sync.RWMutex.RUnlock":
		w.Lock(c.Args[0], false)
	case "sync.WaitGroup.Wait":
		w.Wait(c.Args[0])
		w.Block()
	case "sync.WaitGroup.Done":
		w.Done(c.Args[0])
	case "sync.Once.Do":
		return once(w, c, next)
	case "sync.WaitGroup.Go", "golang.org/x/sync/errgroup.Group.Go":
		w.Spawn(&flow.Call{Site: c.Site, Pos: c.Pos, Target: c.Args[1]}, c.Args[0])
	default:
		return connect(w, c, key, next)
	}
	next(results)
	return true
}

// sendRequest reads the body of an HTTP request, and closes it as the transport does.
func sendRequest(w *flow.Walker, c *flow.Call) {
	body := c.Args[len(c.Args)-1]
	if c.Name != "Post" {
		request := body.Unbox()
		for body = nil; request != nil && body == nil && shape.TypeKey(request.Type) == "net/http.Request"; request = request.Life.Wraps {
			if cell := w.State.Member(request, "Body"); cell.Written {
				body = cell.Content
			} else if inner := request.Life.Wraps; inner != nil && shape.TypeKey(inner.Type) != "net/http.Request" {
				body = inner
			}
		}
	}
	w.Block()
	if body == nil || body.Kind == state.Constant {
		return
	}
	w.ReadBuffer(body, false)
	w.Use(body, state.Using{Method: "Read", Dynamic: true})
	if state.IsFile(body.Unbox()) {
		w.Release(body, state.Releasing{By: "Close", Repeat: model.RepeatFails, MaySkip: true})
	}
}

// once runs the function given to sync.Once.Do as if for the first time. What it closes cannot be closed twice.
func once(w *flow.Walker, c *flow.Call, next flow.Then) bool {
	target := c.Args[1]
	if target.Function == nil || !w.CanInline(target.Function) {
		return false
	}
	was := w.Now.InOnce
	w.Now.InOnce = true
	w.Inline(&flow.Call{Site: c.Site, Pos: c.Pos, Target: target}, func([]*state.Term) {
		w.Now.InOnce = was
		next(nil)
	})
	return true
}

// atomic treats atomic flags as plain ones, since they guard a Close in the same way.
func atomic(w *flow.Walker, c *flow.Call, operation string, next flow.Then) bool {
	if strings.HasPrefix(operation, "Value.") || len(c.Args) == 0 || c.Site == nil {
		return false
	}
	cell := c.Args[0]
	if typ, method, ok := strings.Cut(operation, "."); ok && typ != "" {
		cell, operation = w.State.Member(cell, "v"), method
	}
	set := func(value *state.Term) {
		w.State.Store(cell, value)
		w.NotePoison(cell, value)
	}
	old := w.State.Load(cell)
	if old.Kind == state.Constant && cell.Life.Poisoned == nil { // another goroutine may have changed it
		old = w.State.FromState()
	}
	switch {
	case strings.HasPrefix(operation, "Load"):
		next([]*state.Term{old})
	case strings.HasPrefix(operation, "Store"):
		set(c.Args[1])
		next(nil)
	case strings.HasPrefix(operation, "Swap"):
		set(c.Args[1])
		next([]*state.Term{old})
	case strings.HasPrefix(operation, "CompareAndSwap"):
		// A flag that was not at the old value is taken to be at the new one already.
		swapped := w.State.Compare(old, c.Args[1])
		set(c.Args[2])
		next([]*state.Term{swapped})
	default:
		w.Effects.Retains, w.Now.Retained = true, true
		w.State.Store(cell, w.State.FromState())
		next([]*state.Term{w.State.FromState()})
	}
	return true
}

// connect runs the standard functions that reach a handle by some way other than an argument.
// It reports whether it has made the call; if not, the table does.
func connect(w *flow.Walker, c *flow.Call, key string, next flow.Then) bool {
	var results []*state.Term
	switch key {
	case "os.Create", "os.OpenFile", "os.CreateTemp":
		results = w.Results(c, true)
		w.State.ChangeLife(results[0]).Named = c.Args[0]
		if key == "os.CreateTemp" {
			w.State.ChangeLife(results[0]).Named = w.State.Unknown()
		}
	case "os.File.Name":
		name := c.Args[0].Unbox().Life.Named
		if name == nil || !w.Dereference(c.Args[0].Unbox(), feedsRemoval(c)) {
			return name != nil
		}
		results = []*state.Term{name}
	case "os.Open", "os.ReadFile", "io/ioutil.ReadFile":
		readByName(w, c.Args[0])
		return false
	case "io.MultiReader", "io.MultiWriter":
		results = w.Results(c, false)
		w.State.Keep(results[0], c.Args[0])
	case "path/filepath.Walk", "path/filepath.WalkDir", "io/fs.WalkDir":
		// One visit stands for all.
		visit := c.Args[len(c.Args)-1]
		if len(w.Now.Writers) == 0 || visit.Function == nil || !w.CanInline(visit.Function) {
			return false
		}
		w.Inline(&flow.Call{Site: c.Site, Pos: c.Pos, Target: visit, Args: []*state.Term{w.State.Unknown(), w.State.Unknown(), w.State.Unknown()}}, func([]*state.Term) {
			w.Now.Pos = c.Pos
			next(w.Results(c, true))
		})
		return true
	case "io.Copy", "io.CopyN", "io.ReadAll", "io/ioutil.ReadAll":
		source := c.Args[min(1, len(c.Args)-1)].Unbox()
		w.State.Change(source).Drained = true
		if sink := c.Args[0].Unbox(); (source.Life.Closed != nil || source.Path != "") && sink.Kind == state.Loaded && sink.Base.Kind == state.Global && sink.Base.Name == "Discard" && w.Doubts.On(doubt.GoDiscard) {
			w.Block()
			results = w.Results(c, false) // draining is a best effort
			break
		}
		return false
	case "net/http.ServeMux.Handle", "net/http.ServeMux.HandleFunc":
		w.State.Escape(c.Args[2])
		w.State.Keep(c.Args[0], c.Args[2])
	case "sync.NewCond":
		results = []*state.Term{w.State.NonNil(state.Opaque, shape.FirstResult(c.Signature))}
		w.State.Keep(results[0], c.Args[0])
	case "archive/zip.File.Open":
		archive := c.Args[0].Root()
		if shape.TypeKey(archive.Type) != "archive/zip.ReadCloser" && archive.Life.Wraps == nil {
			return false
		}
		w.Use(archive, state.Using{Method: c.Name})
		results = w.Results(c, true)
		w.Wrap(results[0], archive, "")
	case "log.SetOutput", "log/slog.SetDefault":
		if w.State.LogOutput == nil {
			w.State.LogOutput = w.State.NonNil(state.Global, nil)
			w.State.Globals = append(w.State.Globals, w.State.LogOutput)
		}
		w.State.Escape(c.Args[0])
		w.State.Store(w.State.LogOutput, c.Args[0])
	default:
		operation, ok := strings.CutPrefix(key, "os/exec.Cmd.")
		return ok && command(w, c, operation, next)
	}
	next(results)
	return true
}

// readByName opens again a file that this function is writing.
func readByName(w *flow.Walker, name *state.Term) {
	for _, writer := range w.Now.Writers {
		if file := writer.Life.Wraps.Unbox(); file.Life.Named == name && name.Kind != state.Constant {
			w.ReadBuffer(file, false)
		}
	}
}

// command follows the streams of a child process.
func command(w *flow.Walker, c *flow.Call, operation string, next flow.Then) bool {
	cmd := c.Args[0].Unbox()
	switch operation {
	case "StdoutPipe", "StderrPipe":
		results := w.Results(c, true)
		life := w.State.ChangeLife(cmd)
		life.Pipes = state.Appended(life.Pipes, results[0])
		for _, lease := range cmd.Life.Leases {
			w.State.Lend(results[0], lease)
		}
		next(results)
		return true
	case "Start", "Run", "Output", "CombinedOutput":
		for _, stream := range [...]string{"Stdin", "Stdout", "Stderr"} {
			if handle := state.Peek(w.State.Member(cmd, stream)); handle != nil && state.IsFile(handle.Unbox()) {
				w.Use(handle, state.Using{})
				w.State.Store(w.State.Member(cmd, stream), w.State.NonNil(state.Opaque, nil)) // the child has a descriptor of its own
			}
		}
	}
	if cmd.Life.Leases != nil && (operation == "Wait" || operation == "Run" || strings.HasSuffix(operation, "Output")) {
		w.State.ChangeLife(cmd).Leases = nil // the process has ended, and there is nothing left to cancel
	}
	if operation == "Wait" || operation == "Run" {
		for _, pipe := range cmd.Life.Pipes {
			w.Release(pipe, state.Releasing{By: operation, MaySkip: true})
		}
	}
	return false
}
