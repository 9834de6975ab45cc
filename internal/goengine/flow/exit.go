package flow

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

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

// leave ends a path through the function.
func (r *run) leave(results []*term) {
	e := exit{outcome: summary.Success, assumed: r.path.assumed}
	var err *term
	if returnsError(r.function.Signature) {
		switch err = results[len(results)-1]; {
		case err.isNonZero():
			e.outcome = summary.Failure
		case !err.isZero():
			e.outcome = summary.Always
			if early := err.life.earlyUse; early != nil {
				r.report(early)
			}
		}
	}
	r.checkArmedLocals()
	if e.outcome != summary.Failure {
		for _, report := range r.path.onSuccess {
			r.report(report)
		}
		r.checkUnflushed(results)
		r.checkEscapes(results)
		r.checkHooks(results)
		r.checkChildren(results)
		r.checkHandleAddresses(results)
		r.checkDescriptors(results)
		r.checkArmed()
	} else {
		for _, report := range r.path.onFailure {
			r.report(report)
		}
		// Returning the error of a second Close is what makes this a failure.
		for _, report := range r.path.onSuccess {
			if report.repeated {
				r.report(report)
			}
		}
	}
	for _, closed := range r.path.closings {
		t := closed.term
		if t.path == "" || t.life.closed != closed || closed.perhaps || closed.async {
			continue
		}
		e.closed = append(e.closed, t.path)
		for step := t; step.kind == loaded || step.kind == member; step = step.base {
			if step.kind == loaded && peek(step.base) != step && !closed.owner {
				r.effects.overwrote(step.base)
			}
		}
	}
	for _, address := range r.path.poisons {
		if address.life.poisoned != nil {
			e.poisoned = append(e.poisoned, address.path)
		}
	}
	e.filled = r.filled(err)
	for i, result := range results {
		e.results = append(e.results, r.classify(result, r.function.Signature.Results().At(i).Type(), err))
	}
	(&survey{run: r, exit: &e, names: map[*term]summary.Path{}}).all(results)
	r.effects.exits = append(r.effects.exits, e)
}

func (r *run) classify(result *term, declared types.Type, err *term) summary.Result {
	var known summary.Result
	switch {
	case result.isZero():
		known.Nil = summary.Always
	case result.isNonZero():
		known.NonNil = summary.Always
	case err != nil && result.failsWith == err:
		known.Nil = summary.Failure
	}
	if !isReference(declared) || is[*types.Struct](declared) {
		known.Nil, known.NonNil = 0, 0
	}
	if result.isEntry() {
		known.Alias = result.path
	}
	if inner := result.unbox(); isInterface(declared) && !isError(declared) {
		if known.Type = inner.dynamic; result.kind == box {
			known.Type = typeKey(result.typ)
		}
	}
	return known
}

// survey finds, at an exit, where the function has left entry values and what it has wrapped around them.
type survey struct {
	*run
	exit  *exit
	names map[*term]summary.Path
	order []*term
}

func (s *survey) all(results []*term) {
	for i, result := range results {
		if !isError(result.typ) {
			name := summary.Path("r" + strconv.Itoa(i))
			s.value(result, name)
			if owner := s.ownerOf(result); owner != nil && owner.path != "" && s.program.owner(typeKey(owner.typ)) != nil {
				s.link(summary.Link{Holder: name, Held: owner.path, Owned: true})
			}
		}
	}
	for _, parameter := range s.parameters {
		s.cells(parameter, parameter.path, parameter.path)
		s.relations(parameter)
	}
	for _, t := range s.order {
		name := s.names[t]
		if inner := t.life.wraps; inner != nil {
			if held := s.nameOf(inner); held != "" {
				link := summary.Link{Holder: name, Held: held, Wraps: true}
				if !t.life.inferred {
					link.Buffers = t.life.buffers
				}
				s.link(link)
			} else {
				s.wrapsBelow(name, inner.unbox())
			}
		}
		if file := t.life.rawOf; isFile(file) && s.nameOf(file) != "" {
			s.link(summary.Link{Holder: name, Held: s.nameOf(file), Raw: true})
		}
		if closed := t.life.closed; closed.certain() && name[0] == 'r' {
			s.returnsClosed(name, closed)
		}
		if hook := t.life.hook; hook != nil {
			s.exportHook(hook, name)
		}
		s.relations(t)
	}
}

// returnsClosed tells callers of a closed handle in a result, such as the body of a response.
func (s *survey) returnsClosed(name summary.Path, closed *closing) {
	s.exit.closed = append(s.exit.closed, name)
	if !slices.ContainsFunc(s.effects.releases, func(known candidate[summary.Release]) bool { return known.effect.Path == name }) {
		s.effects.releases = append(s.effects.releases, candidate[summary.Release]{hidden: true, effect: summary.Release{
			Path: name, Kind: closed.kind, Repeat: closed.repeat, By: closed.by, Site: s.program.Site(closed.pos),
		}})
	}
}

func (s *survey) link(link summary.Link) { s.effects.Links = addEffect(s.effects.Links, link) }

func (s *survey) nameOf(t *term) summary.Path {
	if t = t.unbox(); t.path != "" {
		return t.path
	}
	return s.names[t]
}

// wrapsBelow skips the wrappers in a chain that have no name of their own.
func (s *survey) wrapsBelow(name summary.Path, t *term) {
	for hops := 0; t.life.wraps != nil && hops < maxDispatch; hops++ {
		if t = t.life.wraps.unbox(); s.nameOf(t) != "" {
			s.link(summary.Link{Holder: name, Held: s.nameOf(t), Wraps: true})
			return
		}
	}
	s.holds(name, t)
}

// value surveys a value that the caller will find at name.
func (s *survey) value(t *term, name summary.Path) {
	t = t.unbox()
	switch {
	case t.kind == constant:
	case s.names[t] != "":
		if address, ok := strings.CutSuffix(string(name), "*"); ok && name[0] == 'r' && s.names[t][0] == 'r' {
			root, _, _ := strings.Cut(address, ".")
			s.exit.stores = append(s.exit.stores, exitStore{summary.Path(address), s.names[t], summary.Path(root)})
		}
	case t.path != "":
		if name[0] == 'r' && loadCount(name) == 0 && isReference(t.typ) {
			s.link(summary.Link{Holder: name, Held: t.path})
		}
	case t.kind == closure || loadCount(name) > 2:
		s.holds(name, t)
	default:
		s.names[t], s.order = name, append(s.order, t)
		s.cells(t, name, name)
	}
}

// holds records every entry value that can be reached from t, without saying how.
func (s *survey) holds(holder summary.Path, t *term) {
	if t == nil {
		return
	}
	s.walk(t, throughAll, func(reached *term) bool {
		anchor := reached.anchor()
		if anchor != nil && anchor.path != holder && isReference(reached.typ) && (anchor == reached || reached.kind == member) {
			s.link(summary.Link{Holder: holder, Held: anchor.path})
		}
		return anchor == nil
	})
}

func (s *survey) cells(address *term, name, holder summary.Path) {
	switch content := peek(address); {
	case content == nil:
	case !address.written:
		if content.path != "" && content.base == address {
			s.cells(content, content.path, content.path)
		} else if name[0] == 'r' && content.life.closed.certain() {
			s.value(content, name+"*")
		}
	case content.unbox().path != "":
		if inner := content.unbox(); isReference(inner.typ) || name[0] == 'r' || inner.kind != loaded {
			s.exit.stores = append(s.exit.stores, exitStore{name, inner.path, holder})
		}
	default:
		s.value(content, name+"*")
	}
	// Code that was given a new object is taken to have left its fields as they were.
	if former := address.former; former != nil && name[0] == 'r' && former.unbox().path != "" {
		s.exit.stores = append(s.exit.stores, exitStore{name, former.unbox().path, holder})
	} else {
		s.holds(holder, former)
	}
	for _, kept := range address.life.keeps {
		s.holds(holder, kept)
	}
	for _, part := range address.parts {
		if part.kind == member && part.other == nil {
			s.cells(part, name+"."+summary.Path(part.name), holder)
		}
	}
}

// survives reports whether the caller, or anyone else, can still reach t when the function has returned.
func (r *run) survives(t *term, results []*term) bool {
	if t.life.givenAway || t.life.lentAt.IsValid() || t.anchor() != nil || t.root().kind == global {
		return true
	}
	return slices.ContainsFunc(slices.Concat(results, r.entryObjects()), func(root *term) bool { return r.reaches(root, t) })
}

// entryObjects returns the parameters, and what the function has read through them.
func (r *run) entryObjects() []*term {
	var objects []*term
	for _, parameter := range r.parameters {
		r.walk(parameter, throughEntry, func(t *term) bool {
			if t.anchor() != nil {
				objects = append(objects, t)
			}
			return t.anchor() != nil
		})
	}
	return objects
}
