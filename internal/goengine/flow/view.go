package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// packageView is what checks see of the package.
type packageView struct{ program *Program }

func (v packageView) Shape() *shape.Package                       { return v.program.config.Shape }
func (v packageView) Site(pos token.Pos) summary.Site             { return v.Shape().Site(pos) }
func (v packageView) catalog() *catalog.Catalog                   { return v.program.config.Catalog }
func (v packageView) Owner(key string) *summary.Owner             { return v.catalog().Owner(key) }
func (v packageView) OwnerOf(raw *state.Term) *state.Term         { return v.catalog().OwnerOf(raw) }
func (v packageView) HasOwners() bool                             { return v.catalog().HasOwners() }
func (v packageView) IsRelated(key shape.FieldKey) bool           { return v.catalog().IsRelated(key) }
func (v packageView) Workers(key shape.FieldKey) []catalog.Worker { return v.catalog().Workers(key) }

func (v packageView) SummaryOf(function *types.Func) *summary.Function {
	return v.program.SummaryOf(function)
}

func (v packageView) SummaryOfBody(function *ssa.Function) *summary.Function {
	return v.program.SummaryOfBody(function)
}

// pathView is what checks see of a path, and takes their candidates.
type pathView struct {
	event.Package
	event.Values

	state   *state.State
	effects *record.Recorder
	docket  *docket.Docket
	inTest  bool
	claims  []*docket.Candidate // by ticket
	answer  answer
}

// answer is what the checks have made of an event.
type answer struct {
	objected bool // there was a candidate
	stands   bool // and no doubt has dropped it
}

// raise tells the checks of an event.
func raise[E any](v *pathView, topic event.Topic[E], e E) answer {
	v.answer = answer{}
	for _, handler := range topic {
		handler(v, e)
	}
	return v.answer
}

func (v *pathView) Function() *ssa.Function       { return v.state.Function }
func (v *pathView) InTest() bool                  { return v.inTest }
func (v *pathView) Now() *state.Path              { return &v.state.Now }
func (v *pathView) Parameters() []*state.Term     { return v.state.Parameters }
func (v *pathView) Globals() []*state.Term        { return v.state.Globals }
func (v *pathView) Looped() bool                  { return v.state.Looped }
func (v *pathView) Reported() []*docket.Candidate { return v.docket.Candidates() }

func (v *pathView) HasFindingAt(pos token.Pos) bool { return v.docket.IsConfidentAt(pos) }

func (v *pathView) UsesOf(function *summary.Function, args []*state.Term) []*state.Term {
	handles, _ := (&record.Binding{State: v.state, Args: args}).UsesOf(function)
	return handles
}

func (v *pathView) Report(c *docket.Candidate) bool {
	now, stands := v.Now(), v.docket.Verdict(c) != doubt.Dropped
	v.answer = answer{objected: true, stands: v.answer.stands || stands}
	if c.When == docket.Now {
		v.file(c)
	} else {
		now.Claims, v.claims = state.Appended(now.Claims, len(v.claims)), append(v.claims, c)
	}
	if !stands {
		return false
	}
	// The first path to a join wins, and has had no error. It must not stand in for one with a bug on success.
	if c.When == docket.IfSucceeds || c.When == docket.AtReturn {
		now.Apart++
	}
	if c.Spends != nil {
		v.state.Spend(c.Spends)
	}
	if c.Weakens != nil {
		v.state.Weaken(c.Weakens)
	}
	if c.BlamesRelease != nil {
		v.effects.BlameRelease(c.BlamesRelease.Term.Path)
	}
	if h := c.BlamesHook; h != nil {
		v.effects.BlameHook(cmp.Or(h.Inner, v.Site(h.Pos)))
	}
	return true
}

// settle files the claims of this path that are due.
func (v *pathView) settle(due func(*docket.Candidate) bool) {
	tickets := v.Now().Claims
	for i, ticket := range tickets {
		c := v.claims[ticket]
		if due(c) && (c.Subject == nil || !slices.ContainsFunc(tickets[i+1:], func(ticket int) bool {
			later := v.claims[ticket]
			return later.Subject == c.Subject && later.When == c.When && v.docket.Verdict(later) != doubt.Dropped
		})) {
			v.file(c)
		}
	}
}

// file puts a candidate on the docket, with the doubts that hold for this path alone.
func (v *pathView) file(c *docket.Candidate) {
	var late doubt.Set
	if c.LateDoubts != nil {
		late = c.LateDoubts()
	}
	if late.AddIf(doubt.GoDying, v.Now().Doomed); !late.IsEmpty() {
		c = new(*c)
		c.Doubts = c.Doubts.Union(late)
	}
	v.docket.File(c)
}
