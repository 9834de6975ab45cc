package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

// Custodian keeps the holdings of the paths of one function. Like a Library, it acts through the exported methods of Walker.
type Custodian interface {
	// Call comes before a call. It returns next, extended by what the call acquires.
	Call(c *Call, next Then) Then
	// Perform comes before an instruction that has no value.
	Perform(f *state.Frame, instruction ssa.Instruction)
	Return(results []*state.Term, outcome summary.Outcome)
	// Close comes after the last path, and leaves the function's duties in the catalog.
	Close() *event.Account
}

// account follows the paths of a function with a custodian, and tells the checks what it has found.
func (w *Walker) account(custodian Custodian) {
	w.custodian = custodian
	w.run()
	if account := custodian.Close(); !w.State.Truncated {
		raise(w.view, w.bus.Account, account)
	}
}

func (v *pathView) InForce(doubts doubt.Set) doubt.Set { return v.docket.InForce(doubts) }

// Model returns the model of a function, or nil.
func (w *Walker) Model(function *types.Func) *model.GoFunction { return w.library.Model(function) }
