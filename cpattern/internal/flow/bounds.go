package flow

// Reaching a bound may lose findings, but must not create one.
const (
	// maxStates is how many paths stay apart at one point. Past it they are joined with loss.
	maxStates = 24
	// maxCorrelated is how many paths stay apart only for the sake of conditions that are tested again.
	maxCorrelated = 8
	// maxSteps is the work on one function after which only minStates paths stay apart.
	maxSteps  = 400_000
	minStates = 2
	// giveUpSteps ends the analysis of a function; its callers then treat it as unknown code.
	giveUpSteps = 8_000_000

	// maxFacts and maxMarks bound what one path remembers. Past them, the oldest goes.
	maxFacts = 192
	maxMarks = 96

	// maxLoads is how many pointers deep a summary follows its arguments and globals.
	maxLoads = 4
	// maxTermSize bounds symbolic arithmetic, which a loop or a macro can grow without end.
	maxTermSize = 24

	maxFailureCases = 6
	maxNeeds        = 48
	maxGuards       = 10
	// maxOpenGuards is how many of those may be unsettled in a confident finding.
	maxOpenGuards = 4
	// maxUseGuards drops the uses that wait on so many conditions that no caller would settle them.
	maxUseGuards  = 6
	maxCaseGuards = 6
	maxStores     = 64
	maxReleases   = 64
	maxOrderings  = 96
	// maxInitItems is the longest initializer list whose items are tracked.
	maxInitItems = 24
	// maxSearched bounds the functions that one search for the users of a global visits.
	maxSearched = 4000
	// maxPredicateBlocks is the size up to which a function keeps what each of its results says of its arguments.
	maxPredicateBlocks = 10
	// maxRepeatedQuestions is how many branches before a misuse are compared with the rest of the path.
	maxRepeatedQuestions = 32
	// maxTraceSteps is how many branches a trace shows between the cause and the misuse.
	maxTraceSteps = 5
)
