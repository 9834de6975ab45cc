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
	headers  []*header // by index.File.ID
	searched []int     // by index.Listing.ID, the last job that noted it
	// These count how often the job, the search path and the folder of what is compiled have changed.
	jobs, searchPaths, folders int
	folder                     string
}

// header is a file whose directives are replayed.
type header struct {
	*index.File
	visits
	job   int // the last that met it
	jobs  int // how many have
	steps []step
}

// visits are what the current job has done with a file.
type visits struct {
	times, active int
	facts         *cond.Facts // of the last time
}

// step is what is known of one directive.
type step struct {
	inclusion
	verdicts []*verdict // the latest to be of use first
}

// pass is one of a job's visits to a header.
type pass struct {
	*header
	number int
}

func (x *Expander) visit(path string) *header {
	file := x.index.File(path, &x.lexer)
	if x.headers[file.ID] == nil {
		x.headers[file.ID] = &header{File: file}
	}
	return x.revisit(x.headers[file.ID])
}

func (x *Expander) revisit(h *header) *header {
	if h.job != x.jobs {
		h.job, h.jobs, h.visits = x.jobs, h.jobs+1, visits{}
		x.unit.Replayed = append(x.unit.Replayed, h.File)
	}
	return h
}

func (x *Expander) noteSearch(listing *index.Listing) {
	if listing.ID >= len(x.searched) {
		x.searched = append(x.searched, make([]int, listing.ID+1-len(x.searched))...)
	}
	if x.searched[listing.ID] != x.jobs {
		x.searched[listing.ID], x.unit.Searched = x.jobs, append(x.unit.Searched, listing)
	}
}

// commonFrom is how many jobs must meet a header before it is worth the memory.
const commonFrom = 3

// replay carries out the directives from first up to end, of a file whose code is not wanted.
func (x *Expander) replay(p pass, first, end int32, nest int) {
	if p.steps == nil && p.jobs >= commonFrom {
		p.steps = make([]step, p.Steps)
	}
	for i := first; i < end; i++ {
		switch d := &p.Directives[i]; {
		case d.Kind == index.If:
			i = x.replayGroup(p, i, nest+1)
		case d.Kind != index.Include:
			x.apply(d, p.File)
		case p.steps == nil:
			x.include(d, p.File, false, &inclusion{})
		default:
			x.include(d, p.File, false, &p.steps[d.Step].inclusion)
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

// verdict is a branch with all that it rests on.
type verdict struct {
	branch
	setting
	premises []premise
	spent    int // tokens
}

// setting has the pass's number because facts are also compared by identity, so no two visits may share them.
type setting struct {
	facts    *cond.Facts
	platform *platform
	pass     int
	inHost   bool
}

// premise is one of the definitions that a name had, the latest first, or the lack of any.
type premise struct {
	macro                      *index.Macro
	facts                      *cond.Facts
	name                       lex.Sym
	exists, isLatest, hasOlder bool
}

// mostVerdicts are kept of one condition, which files reach in different ways.
const mostVerdicts = 8

// recall is decide, for a condition that other jobs may have met.
func (x *Expander) recall(p pass, d *index.Directive) branch {
	if p.steps == nil || d.Kind == index.Else || d.IsGuard || len(x.stack) > 0 || x.collecting > 0 {
		return x.decide(d, p.File)
	}
	known, now := &p.steps[d.Step].verdicts, setting{x.facts, x.platform, p.number, x.file == nil}
	for i, v := range *known {
		if v.setting == now && x.macros.meets(v.premises) {
			putFirst(*known, i, v)
			x.spend(v.spent)
			return v.branch
		}
	}
	before := x.unitTokens
	x.macros.watching, x.macros.consulted = true, x.macros.consulted[:0]
	b := x.decide(d, p.File)
	if x.macros.watching {
		if len(*known) < mostVerdicts {
			*known = append(*known, nil)
		}
		putFirst(*known, len(*known)-1, &verdict{b, now, x.macros.premises(), x.unitTokens - before})
	}
	x.macros.watching = false
	return b
}

func putFirst(verdicts []*verdict, from int, v *verdict) {
	if verdicts[0] != v {
		copy(verdicts[1:], verdicts[:from])
		verdicts[0] = v
	}
}

// premises returns the definitions of the consulted names.
func (m *macroTable) premises() (all []premise) {
	slices.Sort(m.consulted)
	for _, name := range slices.Compact(m.consulted) {
		for i, n := m.get(name).latest, 0; n == 0 || i != 0 && n < maxAlternatives; i, n = m.definitions[i].earlier, n+1 {
			d := &m.definitions[i]
			all = append(all, premise{name: name, exists: i != 0, isLatest: n == 0, hasOlder: d.earlier != 0, macro: d.macro, facts: d.facts})
		}
	}
	return all
}

func (m *macroTable) meets(premises []premise) bool {
	var i int32
	for n := range premises {
		p := &premises[n]
		if p.isLatest {
			i = m.get(p.name).latest
		}
		d := &m.definitions[i]
		if d.macro != p.macro || d.facts != p.facts || p.exists != (i != 0) || p.hasOlder != (d.earlier != 0) {
			return false
		}
		i = d.earlier
	}
	return true
}
