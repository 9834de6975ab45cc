// Package checks says which events are bugs. A check is one file, with one line in New.
// None walks code, words a finding or knows another check.
package checks

import (
	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/internal/doubt"
)

// Suite is the checks of one walker, and what they have recorded.
type Suite struct {
	recorder recorder
	checks   []event.Check
	returns  *returns // nil unless leaks and locks are looked for
}

// New returns all the checks. They run whether or not their rules are enabled, since their rulings feed summaries.
func New(doubts doubt.Switches) *Suite {
	s := &Suite{recorder: recorder{doubts: doubts}}
	r := &s.recorder
	s.checks = []event.Check{
		r,
		&blank{r},
		&released{recorder: r},
		&aliased{r},
		&joined{r},
		&returned{r},
		&linked{r},
		&copied{recorder: r},
		&wiped{r},
		&order{recorder: r},
		&early{recorder: r},
		&dangling{r},
		&gated{recorder: r},
		&twins{r},
		&handlers{r},
	}
	return s
}

// Checks returns them in the order in which they hear of an event.
func (s *Suite) Checks() []event.Check { return s.checks }

// Log returns what was recorded about the function that was walked last.
func (s *Suite) Log() evidence.Log { return s.recorder.log }

// Withheld reports whether a doubt dropped a candidate in that function.
func (s *Suite) Withheld() bool { return s.recorder.withheld }
