package event

import (
	"iter"

	"github.com/teardownlint/teardown/cpattern/internal/cfg"
	"github.com/teardownlint/teardown/cpattern/internal/custody"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/names"
)

// Path is the path that an event happens on, for reading.
type Path struct {
	state.View
	Walk
	Terms *term.Reader
	Code  *link.Scope
	Graph *cfg.Graph
	// Block is being run, and InCondition says that it has come to its branch.
	Block       ir.BlockID
	InCondition bool
	// InShutdown says that this is the second walk, of shutdown code.
	InShutdown bool
	// Account is known at Done, to a walker that keeps custody.
	*custody.Account
}

// Walk is what only the walker can answer.
type Walk interface {
	// Conditions returns what the Use being raised waits on. It costs, and may add terms, so ask only of a likely fault.
	Conditions() Conditions
	// Exits yields the paths that the summary's cases are made of, during an Abandon.
	Exits() iter.Seq[state.View]
	// IsPureCall reports whether the expression calls a function of the project that changes nothing.
	IsPureCall(ir.ExprID) bool
	// Place describes a site.
	Place(trace.Site) trace.Place
	// Keep adds the site's place to those of the function, and returns its index.
	Keep(trace.Site) int32
}

// Conditions are those under which a callee makes a use. They are valid until the next are asked for.
type Conditions struct {
	// Verdict is the path's on the callee's guards, and Open are those that it leaves unsettled.
	Verdict state.Verdict
	Open    []state.Fact
	// SkipsNull says that the callee tests the value for null first.
	SkipsNull bool
	Route
}

// Route is the calls that lead to a distant use.
type Route struct {
	Via []trace.Ref
	// Global is the key of the one that the use starts from.
	Global ir.Name
	// Passable is the path's verdict on the conditions of those calls.
	Passable state.Verdict
	// Unsettled are those conditions that the path leaves open.
	Unsettled []state.Fact
	// Guessed says that a call on the way is through a pointer which may well hold another function.
	Guessed bool
	// Indirect says that one is through any pointer, however likely the target.
	Indirect bool
}

// Decides reports whether the path is at this block only because a branch went the way it did.
func (p *Path) Decides(branch state.TrailID) bool {
	step := p.Step(branch)
	return p.Graph.Decides(step.Block, step.Taken, p.Block)
}

// CountTestBefore returns the branch on a count of references that alone leads to what follows a step, and that count.
func (p *Path) CountTestBefore(last state.TrailID) (state.TrailID, term.ID) {
	block := &p.Graph.Body.Blocks[p.Step(last).Block]
	reached := block.Else
	if p.Step(last).Taken {
		reached = block.Then
	}
	for id := last; id != 0; id = p.Step(id).Previous {
		step := p.Step(id)
		count, _ := p.Terms.Split(step.Tested)
		if slot := p.Terms.Get(count).Slot; slot.Record != 0 && !step.Moot && names.IsReferenceCount(slot.Name.String()) &&
			!link.IsAddress(p.Code.TypeOf(p.Graph.Body.Blocks[step.Block].Value)) && p.ValuesOf(count) != term.Nonzero && p.Graph.Decides(step.Block, step.Taken, reached) {
			return id, count
		}
	}
	return 0, 0
}
