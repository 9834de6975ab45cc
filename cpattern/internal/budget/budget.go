// Package budget holds the bounds on the analysis of one function.
package budget

// Limits keep the cost of a function in step with its size. Reaching one may lose findings, but must not create one.
type Limits struct {
	// States is how many paths stay apart at one point. Past it they are joined with loss.
	States int
	// Correlated is how many paths stay apart only for the sake of conditions that are tested again.
	Correlated int
	// Turns, if not 0, is how many turns of a loop are run as they are. No later one is, and no join loses anything.
	Turns int
	// Steps is the work on one function after which only FewestStates paths stay apart.
	Steps int
	// GiveUpSteps ends the analysis of a function; its callers then treat it as unknown code.
	GiveUpSteps int

	// Facts and Marks bound what one path remembers. Past them, the oldest goes.
	Facts, Marks int

	// Loads is how many pointers deep a summary follows its arguments and globals.
	Loads uint8
	// These bound the lists of a summary.
	FailureCases, Needs, Stores, Releases int
	// Guards is for a need or a release, and CaseGuards for a case.
	Guards, CaseGuards int
	// UseGuards drops the uses that wait on so many conditions that no caller would settle them.
	UseGuards int

	// InitItems is the longest initializer list whose items are tracked.
	InitItems int
	// Searched bounds the functions that one search for the users of a global visits.
	Searched int
}

// FewestStates is how many paths stay apart in a function that is past its Steps.
const FewestStates = 2

// Default returns the limits of a normal run.
func Default() Limits {
	return Limits{
		States: 24, Correlated: 8, Steps: 400_000, GiveUpSteps: 8_000_000, Facts: 192, Marks: 96,
		Loads: 4, FailureCases: 6, Needs: 48, Stores: 64, Releases: 64, Guards: 10, CaseGuards: 6, UseGuards: 6,
		InitItems: 24, Searched: 4000,
	}
}

// ForShutdown returns the limits for the second walk of shutdown code, which has few paths, but releases much on each.
func (l Limits) ForShutdown() Limits {
	const wider = 8
	l.Marks, l.Facts, l.Releases, l.Stores, l.CaseGuards = wider*l.Marks, wider*l.Facts, wider*l.Releases, wider*l.Stores, wider*l.CaseGuards
	l.GiveUpSteps = min(l.GiveUpSteps, 2*l.Steps)
	return l
}

// ForConfirmation returns the limits for the second walk of a function that has a finding, which keeps its paths exact.
func (l Limits) ForConfirmation() Limits {
	const wider, turns, shorter = 4, 3, 8
	l.States, l.Correlated, l.Turns, l.GiveUpSteps = wider*l.States, wider*l.States, turns, l.Steps/shorter
	return l
}
