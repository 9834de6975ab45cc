package checks

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// candidate starts a candidate at the current position.
func candidate(p event.Path, rule, message, advice string) *docket.Candidate {
	return candidateAt(p, p.Now().Pos, rule, message, advice)
}

func candidateAt(p event.Path, pos token.Pos, rule, message, advice string) *docket.Candidate {
	return &docket.Candidate{Rule: rule, Message: message, Advice: advice, Pos: pos, Function: shape.Outermost(p.Function())}
}

func hookCandidate(p event.Path, h *state.Hooking, rule, message, advice string) *docket.Candidate {
	found := candidateAt(p, h.Pos, rule, message, advice)
	found.Inner = h.Inner
	return found
}

func step(site summary.Site, message string) docket.Step {
	return docket.Step{Site: site, Message: message}
}

// addRelease gives a candidate the release that causes it.
func addRelease(p event.Path, found *docket.Candidate, closed *state.Closing, message string) {
	if closed.Deferred {
		message += ", on return"
	}
	found.Cause = closed.Pos
	found.Related = append(found.Related, step(p.Site(closed.Pos), message))
	if closed.Inner.Line > 0 {
		found.Related = append(found.Related, step(closed.Inner, "which happens here"))
	}
}

// describe names a value for a message.
func describe(p event.Path, t *state.Term) string {
	if text := state.Spell(t.Unbox(), p.Function()); text != "" {
		return "`" + text + "`"
	}
	if name := shape.NamedOf(t.Unbox().Type); name != nil {
		return "the `" + strings.Replace(name.Name(), "_Ctype_", "C.", 1) + "`"
	}
	return "the value"
}

// actor names what is at work, as the subject of a sentence.
func actor(a state.Actor) string {
	switch a.Kind {
	case state.GoFunction:
		return "`" + a.Name + "`"
	case state.CFunction:
		return "`C." + a.Name + "`"
	case state.Send:
		return "a send"
	case state.Goroutine:
		return "the goroutine"
	case state.Access:
		return "this code"
	}
	return "this call"
}

func verb(c *state.Closing) string {
	switch {
	case c.Kind == model.Memory || c.By == "Free":
		return "freed"
	case c.Kind == model.Mapping:
		return "unmapped"
	case c.By == "Commit":
		return "committed"
	case c.By == "Rollback":
		return "rolled back"
	case c.By == "Delete":
		return "deleted"
	case c.By == "Release":
		return "released"
	}
	return "closed"
}

func noun(h *state.Hooking) string {
	if h.Cleanup {
		return "cleanup"
	}
	return "finalizer"
}

// lifeCandidate makes a candidate in a body of the census.
func lifeCandidate(p event.Package, in *census.Body, pos token.Pos, rule, message, advice string, related ...docket.Step) *docket.Candidate {
	return &docket.Candidate{Rule: rule, Message: message, Advice: advice, Pos: pos, Function: p.Shape().SSA.Prog.FuncValue(in.Func), Related: related}
}

func consequenceOfRepeat(kind model.Kind) string {
	switch kind {
	case state.Channel:
		return ", which panics"
	case model.Descriptor:
		return ", by when its number may belong to another file"
	case model.Pooled:
		return ", so two users of its pool will come to share it"
	case model.Memory:
		return ", which corrupts the C heap"
	}
	return ", and that cannot safely be repeated"
}

// describeResource names a resource for a message, and says what releasing it is called.
func describeResource(p event.Path, h state.Holding) (name, ending string) {
	name = describe(p, h.Term)
	if !strings.HasPrefix(name, "`") {
		name = "the result of `" + strings.Replace(h.By, "_Cfunc_", "C.", 1) + "`"
		if h.By == "" {
			name = "the result of the call"
		}
	}
	switch typ := h.Term.Type; {
	case shape.TypeKey(typ) == "net/http.Response":
		return "the body of " + name, "closed"
	case shape.HasMethod(typ, "Rollback"):
		return name, "committed or rolled back"
	case shape.IsNative(typ):
		return name, "freed"
	case shape.Is[*types.Signature](typ):
		return name, "called"
	case shape.HasMethod(typ, "Close") || shape.IsBasic(typ, types.IsInteger):
		return name, "closed"
	}
	return name, "released"
}

// describeMutex names a mutex as the code does, which leaves out an embedded one.
func describeMutex(p event.Path, mutex *state.Term) string {
	text := state.Spell(mutex, p.Function())
	if text == "" {
		return "the lock"
	}
	return "`" + strings.TrimSuffix(strings.TrimSuffix(text, ".Mutex"), ".RWMutex") + "`"
}

// routeStart returns the step at which a route begins, unless that is left to a caller.
func routeStart(p event.Package, route census.Route) []docket.Step {
	switch root := route.Root(); route.Entry {
	case census.Goroutine:
		what := map[census.Op]string{census.Close: "closes it", census.Send: "sends"}[route.End().Op]
		return []docket.Step{step(p.Site(root.Starts[0].Pos), "the goroutine that "+what+" starts here")}
	case census.Handler:
		if root.IsLiteral() {
			return []docket.Step{step(p.Site(root.Syntax.Pos()), "each request runs this handler in a goroutine of its own")}
		}
		return []docket.Step{step(p.Site(root.Func.Pos()), "each request runs `"+root.Func.Name()+"` in a goroutine of its own")}
	case census.Callback:
		if root.IsLiteral() {
			return []docket.Step{step(p.Site(root.HandedOut), "the callback is handed out here, to be called at any time")}
		}
		return []docket.Step{step(p.Site(root.HandedOut), "`"+root.Func.Name()+"` is handed out here, to be called at any time")}
	}
	return nil
}

// routeActor names what takes a route, as the subject of a sentence.
func routeActor(route census.Route) string {
	if route.Entry == census.Goroutine {
		return "a goroutine"
	}
	if route.Root().Returned {
		return "the function that `" + route.Root().Func.Name() + "` returns"
	}
	return "`" + route.Root().Func.Name() + "`"
}

// startOf shows why a body runs beside others.
func startOf(p event.Package, body *census.Body) docket.Step {
	if len(body.Starts) == 0 {
		return step(p.Site(body.Func.Pos()), "`"+body.Func.Name()+"` runs in a goroutine until it is told to stop")
	}
	return step(p.Site(body.Starts[0].Pos), "the goroutine starts here")
}
