// Package doubt names the reasons for not trusting a path, and holds the one policy that turns them into confidence.
package doubt

import (
	"slices"

	"github.com/teardownlint/teardown/internal/rules"
)

// Effect is what a doubt does.
type Effect uint8

const (
	// Lower gives a candidate low confidence.
	Lower Effect = iota
	// Drop withholds a candidate.
	Drop
	// Steer acts in a walker before there is a candidate: it weakens a release or ends a path.
	Steer
)

func (e Effect) String() string { return [...]string{"lower", "drop", "steer"}[e] }

// Doubt is a guess that a path which looks like a bug is none.
type Doubt struct {
	Name     string // lower case with hyphens, after "c-" or "go-"
	Reason   string // one sentence that a user can read under a finding
	Effect   Effect
	Language rules.Language
}

// ID stands for a doubt within one build.
type ID uint8

var records []Doubt

// declare is called only to initialize this package's variables.
func declare(language rules.Language, effect Effect, name, reason string) ID {
	if len(records) == capacity {
		panic("doubt: more doubts than a Set holds")
	}
	records = append(records, Doubt{name, reason, effect, language})
	return ID(len(records) - 1)
}

// Record describes the doubt.
func (id ID) Record() Doubt { return records[id] }

// All returns every doubt, in the order of declaration.
func All() []ID {
	ids := make([]ID, len(records))
	for i := range ids {
		ids[i] = ID(i)
	}
	return ids
}

// Lookup finds a doubt by its name.
func Lookup(name string) (ID, bool) {
	at := slices.IndexFunc(records, func(d Doubt) bool { return d.Name == name })
	return ID(at), at >= 0
}
