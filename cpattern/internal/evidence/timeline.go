package evidence

import (
	"math"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// Timeline is what runs when the project's programs and libraries end.
type Timeline struct {
	Steps     []*ExitStep
	Conflicts []ExitConflict
}

// ExitStep is a destructor, or a handler that was registered to run at exit.
type ExitStep struct {
	*link.Function
	// Rank orders them: the highest runs first.
	Rank       int
	Registered ir.Span
	// After are the handlers registered before it, which therefore run after it.
	After []ir.Name
}

// The ranks that no priority gives.
const (
	HandlerRank = math.MaxInt32
	DefaultRank = HandlerRank - 1 // of a destructor without a priority
)

// ExitConflict is what Second does wrong if it runs after First. The places of the misuse lie in Cause.Inner and in Via.
type ExitConflict struct {
	First, Second *ExitStep
	Misuse        Misuse
}
