package flow

// Reaching a bound may lose a finding, but never creates one.
const (
	// maxStates is how many different states may enter a block. Ten optional steps in a row would give a thousand.
	maxStates = 24
	// maxEntries is how often one path may enter a block: two turns of a loop, and the way out.
	maxEntries = 3
	// maxSteps is how many instructions one function may take over all its paths.
	maxSteps = 150_000
	// maxInlining is how deep closures are followed into one another. A deferred call of C takes two levels.
	maxInlining = 6
	// maxDispatch is how many wrappers deep a call through an interface is followed.
	maxDispatch = 4
	// maxCallDepth is how many summaries may wait for one another.
	maxCallDepth = 200
	// maxLoads is how many pointers a path in a summary may go through.
	maxLoads = 4
	// maxEffects is how many effects of one sort a summary holds.
	maxEffects = 24
	// maxGuards is how many tests may stand before an effect.
	maxGuards = 4
	// maxCopiedFields is how many fields of a struct a copy keeps track of.
	maxCopiedFields = 48
)
