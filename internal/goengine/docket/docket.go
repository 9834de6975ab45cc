package docket

import (
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/doubt"
)

// Docket holds the candidates of one function. Those that are dropped never stand in the way of the others.
type Docket struct {
	switches doubt.Switches
	standing []*Candidate
	dropped  []*Candidate // only if they are to be shown
}

// New returns an empty docket.
func New(switches doubt.Switches) *Docket { return &Docket{switches: switches} }

// Verdict decides on a candidate, by the doubts that it has raised so far.
func (d *Docket) Verdict(c *Candidate) doubt.Verdict { return doubt.Decide(c.Doubts, d.switches.Off) }

// File adds a candidate, unless it repeats one. Of the paths to one that is dropped, the least doubtful speaks for it.
func (d *Docket) File(c *Candidate) {
	switch {
	case d.Verdict(c) != doubt.Dropped:
		if !slices.ContainsFunc(d.standing, c.repeats) {
			d.standing = append(d.standing, c)
		}
	case d.switches.ShowDropped:
		if at := slices.IndexFunc(d.dropped, c.repeats); at < 0 {
			d.dropped = append(d.dropped, c)
		} else if len(d.doubts(c)) < len(d.doubts(d.dropped[at])) {
			d.dropped[at] = c
		}
	}
}

// InForce returns those of some doubts that are not switched off.
func (d *Docket) InForce(doubts doubt.Set) doubt.Set { return doubts.Without(d.switches.Off) }

func (d *Docket) doubts(c *Candidate) []string { return d.InForce(c.Doubts).Names() }

// Candidates returns all that have been filed.
func (d *Docket) Candidates() []*Candidate { return slices.Concat(d.standing, d.dropped) }

// IsConfidentAt reports whether a candidate at a position has high confidence.
func (d *Docket) IsConfidentAt(pos token.Pos) bool {
	return slices.ContainsFunc(d.standing, func(c *Candidate) bool { return c.Pos == pos && d.Verdict(c) == doubt.High })
}

// Ruling is a candidate that becomes a finding.
type Ruling struct {
	*Candidate
	Verdict doubt.Verdict
	Reasons []string // the names of the doubts that are in force
}

// Rule decides for good on the candidates of a function and of the closures in it.
func Rule(switches doubt.Switches, candidates []*Candidate) []Ruling {
	d := New(switches)
	for _, c := range candidates {
		d.File(c)
	}
	d.dropped = slices.DeleteFunc(d.dropped, func(c *Candidate) bool { return slices.ContainsFunc(d.standing, c.repeats) })
	var rulings []Ruling
	for _, c := range d.Candidates() {
		rulings = append(rulings, Ruling{c, d.Verdict(c), d.doubts(c)})
	}
	return rulings
}
