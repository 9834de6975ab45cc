// Package finding holds what an engine reports: findings, and what it could not analyze.
package finding

import "slices"

// Location is a range of a file. Lines and columns start at 1, columns count
// bytes of the decoded text, and the end column is exclusive. Line 0 means the whole file.
type Location struct {
	File      string // absolute
	Line      int
	Column    int
	EndLine   int
	EndColumn int
}

// Step is a place and what happens there.
type Step struct {
	Location Location
	Message  string
}

// Edit replaces a range of a file; an empty range inserts. NewText ends its lines with LF.
type Edit struct {
	Location Location
	NewText  string
}

// Fix is a change that is certain to be right.
type Fix struct {
	Message string
	Edits   []Edit
}

// Confidence says whether a finding is shown by default.
type Confidence uint8

// Findings of low confidence are shown only on request.
const (
	High Confidence = iota
	Low
)

// Finding is one bug.
type Finding struct {
	Rule       string
	Message    string   // one sentence, with code in backticks and no line numbers
	Location   Location // the faulty operation, or the call that leads to it, in the function that has to change
	Function   string   // the function around Location, if any
	Related    []Step   // the causes
	Trace      []Step   // the path from the cause to the misuse, both included
	Advice     string   // how to fix this one
	Fix        *Fix
	Confidence Confidence
	Doubts     []string // the names of those that lowered the confidence, sorted
	// Group is the type, as "path.Type", under which text output folds the findings of one rule.
	Group string
	// Causes are the places in Function from which a path leads to the misuse. When nil, the first of Related is the one.
	Causes []Location
	// Moved is where the first release showed this finding, if elsewhere. Former is the finding that it
	// showed for this one, which may be another caller's. Stored comments, baselines and fingerprints use them.
	Moved, Former *Identity
	// Siblings are the other misuses of the same fault, at one of which the first release may have shown it.
	Siblings []Identity
	// Destructors is set by c-destructor-order when link order decides between two destructors.
	Destructors *DestructorPair
}

// Identity is what an ignore comment or a baseline knows a finding by.
type Identity struct {
	Rule     string
	Location Location
	Function string
}

// Identity returns the finding's present identity.
func (f Finding) Identity() Identity { return Identity{f.Rule, f.Location, f.Function} }

// UnmovedIdentity returns the identity that the first release gave the finding, had it been the only one.
func (f Finding) UnmovedIdentity() Identity {
	if f.Moved != nil {
		return *f.Moved
	}
	return f.Identity()
}

// FormerIdentity returns the identity of what the first release showed for the finding.
func (f Finding) FormerIdentity() Identity {
	if f.Former != nil {
		return *f.Former
	}
	return f.Identity()
}

// Places lists the faulty operation, then the causes, then the trace.
func (f Finding) Places() []Step {
	return slices.Concat([]Step{{Location: f.Location}}, f.Related, f.Trace)
}

// DestructorPair names two destructors in the order that is fatal.
type DestructorPair struct {
	Releaser, User Symbol
}

// Symbol is a function as the linker knows it.
type Symbol struct {
	Name string
	File string // absolute path of the source file that is compiled
}

// Detail says which findings need what is costly to work out: a fix, and the definitions of the macros in the trace.
type Detail uint8

// The levels of detail.
const (
	FullDetail Detail = iota
	DetailInFocus
	NoDetail
)
