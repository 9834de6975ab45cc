package expand

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// Most jobs replay the same few hundred headers, so an expander keeps what their includes meant and
// how their conditions came out. That saves work, and never changes a result.

// experience is what an expander carries from job to job.
type experience struct {
	headers     []*header // by index.File.ID
	searchPaths int       // how often that has changed
	tape
}

// header is a file whose directives are replayed.
type header struct {
	*index.File // nil off the tape, if it is huge
	path        string
	// These are the lengths of the tape's lists with it, or 0.
	metAt, visitedAt int32
	active           int32 // visits that have not ended
	jobs             int32 // that have met it anew
	inclusions       []inclusion
	conditions       []condition
}

// pass is one of a job's visits to a header.
type pass struct {
	*header
	number int32
}

func (x *Expander) headerAt(path string) *header {
	id, _ := x.index.ID(path)
	if x.headers[id] == nil {
		x.headers[id] = &header{path: path}
	}
	return x.headers[id]
}

func (x *Expander) load(h *header) {
	if h.File == nil {
		h.File = x.index.File(h.path, &x.lexer)
	}
}

func (h *header) dropIfHuge() {
	if h.File != nil && h.IsHuge() {
		*h = header{path: h.path}
	}
}

// commonFrom is how many jobs must meet a header before it is worth the memory.
const commonFrom = 3

// replay carries out the directives from first up to end, of a file whose code is not wanted.
func (x *Expander) replay(p pass, first, end int32, nest int) {
	if p.conditions == nil && p.jobs >= commonFrom {
		p.inclusions, p.conditions = make([]inclusion, p.Includes), make([]condition, p.Conditions)
	}
	for i := first; i < end; i++ {
		switch d := &p.Directives[i]; {
		case d.Kind == index.If:
			i = x.replayGroup(p, i, nest+1)
		case d.Kind != index.Include:
			x.apply(d, p.File)
		case p.conditions == nil:
			x.include(d, p.File, false, &inclusion{})
		default:
			x.include(d, p.File, false, &p.inclusions[d.Step])
		}
		if x.done {
			return
		}
	}
}

// replayGroup replays each arm that could be compiled, and returns the index of the #endif.
func (x *Expander) replayGroup(p pass, i int32, nest int) int32 {
	outside, remaining, exhausted := x.facts, x.facts, nest > MaxConditionalNest
	for ; int(i) < len(p.Directives) && p.Directives[i].Kind != index.Endif; i = p.Directives[i].Next {
		if exhausted || x.done {
			continue
		}
		d := &p.Directives[i]
		x.facts = remaining
		if b := x.recall(p, d); b.truth != cond.No {
			x.facts, remaining, exhausted = b.taken, b.passed, b.truth == cond.Yes
			x.replay(p, i+1, d.Next, nest)
		}
	}
	x.facts = outside
	return i
}

// branch is how a condition comes out, and what holds in its arm and after that.
type branch struct {
	truth         cond.Truth
	taken, passed *cond.Facts
}

func (x *Expander) decide(d *index.Directive, in *index.File) branch {
	test := x.test(d, in)
	truth := x.facts.Eval(test)
	if truth == cond.No || truth == cond.Yes {
		return branch{truth, x.facts, x.facts}
	}
	return branch{truth, x.facts.Assume(test, true), x.facts.Assume(test, false)}
}

// condition is the ways in which one has come out. Jobs wait on memory here, so the likeliest is at hand.
type condition struct {
	usual  verdict
	others []alternative
	misses uint8
}

// alternative lets a search pass over most verdicts without a look at them.
type alternative struct {
	// These are from its setting and its first premise.
	facts, definedUnder *cond.Facts
	name                lex.Sym
	*verdict
}

func (v *verdict) asAlternative() alternative {
	return alternative{v.facts, v.first.facts, v.first.name, v}
}

// verdict is a branch with all that it rests on.
type verdict struct {
	setting
	first premise
	branch
	spent int32 // tokens
	more  []premise
}

// setting has the pass's number because facts are also compared by identity, so no two visits may share them.
type setting struct {
	facts    *cond.Facts
	platform *platform
	pass     int32
	inHost   bool
}

// premise is one of the definitions that a name had, the latest first, or the lack of any. The zero premise always holds.
type premise struct {
	macro                    *index.Macro
	facts                    *cond.Facts
	name                     lex.Sym
	exists, isOlder, hasMore bool
}

// mostVerdicts are kept of one condition, which files reach in different ways.
const mostVerdicts = 32

// recall is decide, for a condition that other jobs may have met.
func (x *Expander) recall(p pass, d *index.Directive) branch {
	if p.conditions == nil || d.Kind == index.Else || d.IsGuard || len(x.stack) > 0 || x.collecting > 0 {
		return x.decide(d, p.File)
	}
	c, now := &p.conditions[d.Step], setting{x.facts, x.platform, p.number, x.file == nil}
	if c.usual.setting == now && x.macros.meets(&c.usual) {
		x.spend(int(c.usual.spent))
		return c.usual.branch
	}
	for i, other := range c.others {
		if other.facts == now.facts && other.definedUnder == x.macros.definitions[x.macros.get(other.name).latest].facts && other.setting == now && x.macros.meets(other.verdict) {
			x.spend(int(other.spent))
			return c.promote(i).branch
		}
	}
	// One that keeps coming out anew is seldom worth another place.
	if c.misses++; len(c.others) == mostVerdicts && c.misses%8 != 0 {
		return x.decide(d, p.File)
	}
	before := x.unitTokens
	x.macros.watching, x.macros.consulted = true, x.macros.consulted[:0]
	b := c.familiar(now, x.decide(d, p.File))
	if x.macros.watching {
		c.keep(verdict{setting: now, branch: b, spent: int32(x.unitTokens - before)}, x.macros.premises())
	}
	x.macros.watching = false
	return b
}

// promote moves one of the others a place ahead, and returns it.
func (c *condition) promote(i int) *verdict {
	if i > 0 {
		c.others[i-1], c.others[i] = c.others[i], c.others[i-1]
		return c.others[i-1].verdict
	}
	first := c.others[0].verdict
	c.usual, *first = *first, c.usual
	c.others[0] = first.asAlternative()
	return &c.usual
}

// familiar returns an earlier branch that says the same, since new facts would make every condition in its arms come out anew.
func (c *condition) familiar(now setting, b branch) branch {
	isSame := func(v *verdict) bool {
		return v.setting == now && v.truth == b.truth && v.taken.Equal(b.taken) && v.passed.Equal(b.passed)
	}
	if isSame(&c.usual) {
		return c.usual.branch
	} else if i := slices.IndexFunc(c.others, func(other alternative) bool { return other.facts == now.facts && isSame(other.verdict) }); i >= 0 {
		return c.others[i].branch
	}
	return b
}

func (c *condition) keep(v verdict, premises []premise) {
	if len(premises) > 0 {
		v.first, v.more = premises[0], premises[1:]
	}
	switch {
	case c.usual.platform == nil:
		c.usual = v
	case len(c.others) < mostVerdicts:
		c.others = append(c.others, new(v).asAlternative())
	default:
		c.others[mostVerdicts-1] = new(v).asAlternative()
	}
}

// premises returns the definitions of the consulted names.
func (m *macroTable) premises() (all []premise) {
	slices.Sort(m.consulted)
	for _, name := range slices.Compact(m.consulted) {
		for i, n := m.get(name).latest, 0; n == 0 || i != 0 && n < maxAlternatives; i, n = m.definitions[i].earlier, n+1 {
			d := &m.definitions[i]
			all = append(all, premise{name: name, exists: i != 0, isOlder: n > 0, hasMore: d.earlier != 0, macro: d.macro, facts: d.facts})
		}
	}
	return all
}

func (m *macroTable) meets(v *verdict) bool {
	var i int32
	for n, p := 0, &v.first; ; n, p = n+1, &v.more[n] {
		if !p.isOlder {
			i = m.get(p.name).latest
		}
		d := &m.definitions[i]
		if d.macro != p.macro || d.facts != p.facts || p.exists != (i != 0) || p.hasMore != (d.earlier != 0) {
			return false
		}
		if i = d.earlier; n == len(v.more) {
			return true
		}
	}
}
