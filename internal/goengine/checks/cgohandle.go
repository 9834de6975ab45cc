package checks

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/rules"
)

// handleAddress reports a cgo.Handle that is still valid at an exit, while the variable through which C knows it is not.
func handleAddress(on *event.Bus) { on.Return.Do(checkHandleAddresses) }

func checkHandleAddresses(p event.Path, e event.Return) {
	if !e.MaySucceed() {
		return
	}
	for _, given := range p.Now().Handles {
		outlives := given.Registers || p.Survives(given.Handle, e.Results) ||
			slices.ContainsFunc(p.Now().Hooks, func(h *state.Hooking) bool { return h.Argument == given.Handle })
		if outlives && given.Handle.Life.Closed == nil && !p.Survives(given.Variable, e.Results) {
			p.Report(candidateAt(p, given.Pos, rules.KeepAlive,
				fmt.Sprintf("C is given the address of the local variable %s, whose handle outlives it, and nothing keeps the variable alive", describe(p, given.Variable)),
				"Pass the handle by value, as a `uintptr_t`."))
		}
	}
}
