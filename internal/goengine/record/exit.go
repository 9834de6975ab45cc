package record

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// exit is what one path leaves behind.
type exit struct {
	outcome  summary.Outcome
	results  []summary.Result
	assumed  []summary.Guard
	closed   []summary.Path
	poisoned []summary.Path
	filled   []summary.Path
	stores   []exitStore
	lending
	running []summary.Use
}

// exitStore is an entry value that is left at an address inside holder.
type exitStore struct {
	address, value, holder summary.Path
}

// gives reports whether the exit returns something other than nil as the result at which path starts.
func (e exit) gives(path summary.Path) bool {
	root, _ := path.Split()
	return e.results[root].Nil != summary.Always
}

// Exit notes what a path leaves behind. err is its last result, if that is an error.
func (r *Recorder) Exit(results []*state.Term, err *state.Term, outcome summary.Outcome) {
	e := exit{outcome: outcome, assumed: r.state.Now.Assumed, running: r.running()}
	for _, closed := range r.state.Now.Closings {
		t := closed.Term
		if t.Path == "" || !t.Life.Closed.Is(closed) || closed.Perhaps || closed.Async {
			continue
		}
		e.closed = append(e.closed, t.Path)
		for step := t; step.Kind == state.Loaded || step.Kind == state.Member; step = step.Base {
			if step.Kind == state.Loaded && state.Peek(step.Base) != step && !closed.Owner {
				r.Overwrote(step.Base)
			}
		}
	}
	for _, address := range r.state.Now.Poisons {
		if address.Life.Poisoned != nil {
			e.poisoned = append(e.poisoned, address.Path)
		}
	}
	e.filled = r.filled(err)
	for i, result := range results {
		e.results = append(e.results, r.classify(result, r.state.Function.Signature.Results().At(i).Type(), err))
	}
	(&survey{r: r, exit: &e, names: map[*state.Term]summary.Path{}}).all(results)
	r.noteEnds(&e, results)
	r.exits = append(r.exits, e)
}

// filled returns those of the opened fields that may hold a handle at an exit with this error, if it is set.
func (r *Recorder) filled(err *state.Term) (paths []summary.Path) {
	for _, address := range r.opened {
		value := state.Peek(address)
		_, clobbered := state.History(address)
		if clobbered || address.Written && value != nil && !value.IsZero() && (value.FailsWith != err || value.NonZero) {
			paths = append(paths, address.Path)
		}
	}
	return paths
}

func (r *Recorder) classify(result *state.Term, declared types.Type, err *state.Term) summary.Result {
	var known summary.Result
	switch {
	case result.IsZero():
		known.Nil = summary.Always
	case result.IsNonZero():
		known.NonNil = summary.Always
	case err != nil && result.FailsWith == err:
		known.Nil, known.Partial = summary.Failure, result.Partial
	}
	if !shape.IsReference(declared) || shape.Is[*types.Struct](declared) {
		known.Nil, known.NonNil = 0, 0
	}
	if result.IsEntry() {
		known.Alias = result.Path
	}
	if inner := result.Unbox(); shape.IsInterface(declared) && !shape.IsError(declared) {
		if known.Type = inner.Dynamic; result.Kind == state.Box {
			known.Type = shape.TypeKey(result.Type)
		}
	}
	return known
}

// survey finds, at an exit, where the function has left entry values and what it has wrapped around them.
type survey struct {
	r     *Recorder
	exit  *exit
	names map[*state.Term]summary.Path
	order []*state.Term
}

func (s *survey) all(results []*state.Term) {
	inTest := s.r.shape.IsTest(s.r.state.Function)
	for i, result := range results {
		if !shape.IsError(result.Type) {
			name := summary.Path("r" + strconv.Itoa(i))
			s.value(result, name)
			if owner := s.r.catalog.OwnerOf(result); owner != nil && owner.Path != "" && s.r.catalog.Owner(shape.TypeKey(owner.Type)) != nil {
				s.link(summary.Link{Holder: name, Held: owner.Path, Owned: true})
			}
		}
	}
	for _, parameter := range s.r.state.Parameters {
		s.cells(parameter, parameter.Path, parameter.Path)
		s.r.catalog.NoteFields(parameter, inTest)
	}
	for _, t := range s.order {
		name := s.names[t]
		s.noteLeases(t, name)
		if inner := t.Life.Wraps; inner != nil && !s.isRenewed(inner.Unbox()) {
			if held := s.nameOf(inner); held != "" {
				link := summary.Link{Holder: name, Held: held, Wraps: true}
				if !t.Life.Inferred {
					link.Buffers = t.Life.Buffers
				}
				s.link(link)
			} else {
				s.wrapsBelow(name, inner.Unbox())
			}
		}
		if file := t.Life.RawOf; state.IsFile(file) && s.nameOf(file) != "" {
			s.link(summary.Link{Holder: name, Held: s.nameOf(file), Raw: true})
		}
		if closed := t.Life.Closed; closed.Certain() && name[0] == 'r' {
			s.returnsClosed(name, closed)
		}
		if hook := t.Life.Hook; hook != nil {
			s.exportHook(hook, name)
			if !inTest {
				s.r.catalog.NoteParent(s.r.state, t)
			}
		}
		s.r.catalog.NoteFields(t, inTest)
	}
}

// returnsClosed tells callers of a closed handle in a result, such as the body of a response.
func (s *survey) returnsClosed(name summary.Path, closed *state.Closing) {
	s.exit.closed = append(s.exit.closed, name)
	if !slices.ContainsFunc(s.r.releases, func(known candidate[summary.Release]) bool { return known.effect.Path == name }) {
		s.r.releases = append(s.r.releases, candidate[summary.Release]{hidden: true, effect: summary.Release{
			Path: name, Kind: closed.Kind, Repeat: closed.Repeat, By: closed.By, Site: s.r.shape.Site(closed.Pos),
		}})
	}
}

func (s *survey) link(link summary.Link) { Add(s.r, &s.r.Links, link) }

func (s *survey) nameOf(t *state.Term) summary.Path {
	if t = t.Unbox(); t.Path != "" {
		return t.Path
	}
	return s.names[t]
}

// wrapsBelow skips the wrappers in a chain that have no name of their own.
func (s *survey) wrapsBelow(name summary.Path, t *state.Term) {
	for hops := 0; t.Life.Wraps != nil && hops < state.MaxViews; hops++ {
		if t = t.Life.Wraps.Unbox(); s.nameOf(t) != "" {
			s.link(summary.Link{Holder: name, Held: s.nameOf(t), Wraps: true})
			return
		}
	}
	s.holds(name, t)
}

// value surveys a value that the caller will find at name.
func (s *survey) value(t *state.Term, name summary.Path) {
	t = t.Unbox()
	switch {
	case t.Kind == state.Constant:
	case s.names[t] != "":
		if address, ok := strings.CutSuffix(string(name), "*"); ok && name[0] == 'r' && s.names[t][0] == 'r' {
			root, _, _ := strings.Cut(address, ".")
			s.exit.stores = append(s.exit.stores, exitStore{summary.Path(address), s.names[t], summary.Path(root)})
		}
	case t.Path != "":
		if name[0] == 'r' && summary.LoadCount(name) == 0 && shape.IsReference(t.Type) {
			s.link(summary.Link{Holder: name, Held: t.Path})
		}
	case t.Kind == state.Closure || summary.LoadCount(name) > 2:
		s.holds(name, t)
	default:
		s.names[t], s.order = name, append(s.order, t)
		s.cells(t, name, name)
	}
}

// holds records every entry value that can be reached from t, without saying how.
func (s *survey) holds(holder summary.Path, t *state.Term) {
	if t == nil {
		return
	}
	s.r.state.Walk(t, state.ThroughAll, func(reached *state.Term) bool {
		anchor := reached.Anchor()
		if anchor != nil && anchor.Path != holder && shape.IsReference(reached.Type) && (anchor == reached || reached.Kind == state.Member) {
			s.link(summary.Link{Holder: holder, Held: anchor.Path})
		}
		return anchor == nil
	})
}

func (s *survey) cells(address *state.Term, name, holder summary.Path) {
	switch content := state.Peek(address); {
	case content == nil:
	case !address.Written:
		if content.Path != "" && content.Base == address {
			s.cells(content, content.Path, content.Path)
		} else if name[0] == 'r' && (content.Life.Closed.Certain() || content.Life.Leases != nil) {
			s.value(content, name+"*")
		}
	case content.Unbox().Path != "":
		if inner := content.Unbox(); shape.IsReference(inner.Type) || name[0] == 'r' || inner.Kind != state.Loaded {
			s.exit.stores = append(s.exit.stores, exitStore{name, inner.Path, holder})
		}
	default:
		s.value(content, name+"*")
	}
	// Code that was given a new object is taken to have left its fields as they were.
	if former := address.Former; former != nil && name[0] == 'r' && former.Unbox().Path != "" {
		s.exit.stores = append(s.exit.stores, exitStore{name, former.Unbox().Path, holder})
	} else {
		s.holds(holder, former)
	}
	for _, kept := range address.Life.Keeps {
		s.holds(holder, kept)
	}
	for _, part := range address.Parts {
		if part.Kind == state.Member && part.Other == nil {
			s.cells(part, name+"."+summary.Path(part.Name), holder)
		}
	}
}

func (s *survey) exportHook(h *state.Hooking, name summary.Path) {
	exported := summary.Hook{Object: name, Cleanup: h.Cleanup, Frees: h.Frees, Site: h.Inner}
	if exported.Site.Line == 0 {
		exported.Site = s.r.shape.Site(h.Pos)
	}
	exported.Certain = h.Certain && h.Unconditional
	if name[0] == 'r' {
		Add(s.r, &s.r.Hooks, exported)
	}
}
