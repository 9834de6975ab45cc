package flow

import (
	"go/types"
	"slices"
	"strings"
)

// connect runs the standard functions that reach a handle by some way other than an argument.
// It reports whether it has made the call; if not, the table does.
func (r *run) connect(c *call, key string, next then) bool {
	var results []*term
	switch key {
	case "os.Create", "os.OpenFile", "os.CreateTemp":
		results = r.results(c, true)
		r.changeLife(results[0]).named = c.args[0]
		if key == "os.CreateTemp" {
			r.changeLife(results[0]).named = r.unknown()
		}
	case "os.File.Name":
		name := c.args[0].unbox().life.named
		if name == nil || !r.dereference(c.args[0].unbox(), feedsRemoval(c)) {
			return name != nil
		}
		results = []*term{name}
	case "os.Open", "os.ReadFile", "io/ioutil.ReadFile":
		r.readByName(c.args[0])
		return false
	case "io.MultiReader", "io.MultiWriter":
		results = r.results(c, false)
		r.keep(results[0], c.args[0])
	case "path/filepath.Walk", "path/filepath.WalkDir", "io/fs.WalkDir":
		// One visit stands for all.
		visit := c.args[len(c.args)-1]
		if len(r.path.writers) == 0 || visit.function == nil || !r.canInline(visit.function) {
			return false
		}
		r.inline(&call{site: c.site, pos: c.pos, target: visit, args: []*term{r.unknown(), r.unknown(), r.unknown()}}, func([]*term) {
			r.path.pos = c.pos
			next(r.results(c, true))
		})
		return true
	case "io.Copy", "io.CopyN", "io.ReadAll", "io/ioutil.ReadAll":
		source := c.args[min(1, len(c.args)-1)].unbox()
		r.change(source).drained = true
		if sink := c.args[0].unbox(); source.life.closed != nil && sink.kind == loaded && sink.base.kind == global && sink.base.name == "Discard" {
			results = r.results(c, false) // draining is a best effort
			break
		}
		return false
	case "sync.NewCond":
		results = []*term{r.nonNil(opaque, firstResult(c.signature))}
		r.keep(results[0], c.args[0])
	case "archive/zip.File.Open":
		archive := c.args[0].root()
		if typeKey(archive.typ) != "archive/zip.ReadCloser" && archive.life.wraps == nil {
			return false
		}
		r.use(archive, using{method: c.name})
		results = r.results(c, true)
		r.wrap(results[0], archive, "")
	case "log.SetOutput", "log/slog.SetDefault":
		if r.logOutput == nil {
			r.logOutput = r.nonNil(global, nil)
			r.touched = append(r.touched, r.logOutput)
		}
		r.escape(c.args[0])
		r.store(r.logOutput, c.args[0])
	default:
		operation, ok := strings.CutPrefix(key, "os/exec.Cmd.")
		return ok && r.command(c, operation, next)
	}
	next(results)
	return true
}

// noteActivity records that the function is still at work. Any call but a setter may write to the log.
func (r *run) noteActivity(c *call) {
	if !r.path.deferring && !isLogName(c.name) {
		r.path.calledAt = r.clock
	}
	if r.path.failing && c.signature.Results().Len() == 0 && hasWord(c.name, "exit", "fatal", "fatalf", "die") {
		r.path.doomed = true
	}
	if r.logOutput != nil && !r.path.deferring && !strings.HasPrefix(c.name, "Set") {
		r.change(r.logOutput).activeAt = r.clock
	}
}

// readByName opens again a file that this function is writing.
func (r *run) readByName(name *term) {
	for _, writer := range r.path.writers {
		if file := writer.life.wraps.unbox(); file.life.named == name && name.kind != constant {
			r.readBuffer(file)
		}
	}
}

// command follows the streams of a child process.
func (r *run) command(c *call, operation string, next then) bool {
	cmd := c.args[0].unbox()
	switch operation {
	case "StdoutPipe", "StderrPipe":
		results := r.results(c, true)
		r.changeLife(cmd).adopts = results[0]
		next(results)
		return true
	case "Start", "Run", "Output", "CombinedOutput":
		for _, stream := range [...]string{"Stdin", "Stdout", "Stderr"} {
			if handle := peek(r.member(cmd, stream)); handle != nil && isFile(handle.unbox()) {
				r.use(handle, using{})
			}
		}
	}
	if pipe := cmd.life.adopts; pipe != nil && slices.Contains([]string{"Wait", "Run"}, operation) && is[*types.Interface](pipe.typ) {
		r.block()
		r.release(pipe, releasing{by: operation, maySkip: true})
	}
	return false
}
