package state

// Bounds limit the work on one function. Reaching one may lose a finding, but never creates one.
type Bounds struct {
	// States is how many different states may enter a block. Ten optional steps in a row would give a thousand.
	States int
	// Entries is how often one path may enter a block: two turns of a loop, and the way out.
	Entries uint8
	// Steps is how many instructions one function may take over all its paths.
	Steps int
	// Inlining is how deep closures are followed into one another. A deferred call of C takes two levels.
	Inlining int
	// Dispatch is how many wrappers deep a call through an interface is followed.
	Dispatch int
	// CallDepth is how many summaries may wait for one another.
	CallDepth int
	// Loads is how many pointers a path in a summary may go through.
	Loads int
	// Effects is how many effects of one sort a summary holds.
	Effects int
	// Guards is how many tests may stand before an effect.
	Guards int
	// CopiedFields is how many fields of a struct a copy keeps track of.
	CopiedFields int
}

// DefaultBounds are those of every run but a test's.
var DefaultBounds = Bounds{
	States: 24, Entries: 3, Steps: 150_000, Inlining: 6, Dispatch: 4, CallDepth: 200,
	Loads: 4, Effects: 24, Guards: 4, CopiedFields: 48,
}

// A chain of wrappers, or of views of the same memory, may lead back to its start. It is followed this far.
const (
	MaxWrappers = 8
	MaxViews    = 4
)
