package rules

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// draft is a finding, and what makes it the same fault as another.
type draft struct {
	finding.Finding
	doubts  doubt.Set
	verdict doubt.Verdict
	guess   guess
	cause   ir.Span
	// calls are the two calls of one function that lead to the cause and to the misuse.
	calls [2]ir.Span
	// joiner is the function whose path joins the cause and the misuse. It is nil where
	// the fault lies at the cause, whoever calls it.
	joiner *link.Function
	// opener is the function in which the path begins.
	opener *link.Function
	// findFix, if not nil, reads code again, which is worth it only for a draft that is kept.
	findFix func() *finding.Fix
}

// oldIdentity is what the first release called this finding: it stood at the innermost misuse.
func (d *draft) oldIdentity() finding.Identity {
	if d.Moved != nil {
		return *d.Moved
	}
	return d.Identity()
}

// rank puts a release that is made twice before the complaint that it was made too early.
func (d *draft) rank() int {
	if d.Rule == rules.CReleaseOrder {
		return 2*int(d.verdict) + 1
	}
	return 2 * int(d.verdict)
}

// trait is something that two drafts of one fault have in common.
type trait struct {
	cause          ir.Span
	calls          [2]ir.Span
	place, deepest finding.Location
	joiner         *link.Function
}

// sharedTraits do not tell the callers of a helper apart.
func (d *draft) sharedTraits() []trait {
	traits := []trait{{deepest: d.oldIdentity().Location}, {cause: d.cause}}
	if d.calls[0].File != 0 {
		traits = append(traits, trait{calls: d.calls})
	}
	return traits
}

func (d *draft) ownTraits() []trait {
	traits := d.sharedTraits()
	if d.joiner != nil {
		traits[0].place = d.Location
		traits[1].joiner = d.joiner
		if d.cause != d.calls[1] { // or the cleanup itself is what its drafts share
			traits[1].calls[0] = d.calls[0]
		}
	}
	return traits
}

// firsts tells, for each trait, the draft that stands for all that have it.
type firsts map[trait]*draft

// claim returns the draft that stands for d, which is d itself if no earlier one shares a trait with it.
func (f firsts) claim(d *draft, traits []trait) *draft {
	first := d
	if i := slices.IndexFunc(traits, func(t trait) bool { return f[t] != nil }); i >= 0 {
		first = f[traits[i]]
	}
	for _, t := range traits {
		if f[t] == nil {
			f[t] = first
		}
	}
	return first
}

// distinct keeps the first, most confident draft of each fault. Each faulty caller of a helper is a fault of its own.
func (r *reporter) distinct() []*draft {
	slices.SortStableFunc(r.drafts, func(a, b draft) int { return a.rank() - b.rank() })
	shared, own := firsts{}, firsts{}
	var kept []*draft
	for i := range r.drafts {
		d := &r.drafts[i]
		former, first := shared.claim(d, d.sharedTraits()), own.claim(d, d.ownTraits())
		switch {
		case !r.Doubts.Shows(d.verdict):
		case first != d:
			first.absorb(d)
		case d.joiner == nil && former != d: // a caller shows what comes of it
		default:
			if identity := former.oldIdentity(); identity != d.Identity() {
				d.Former = &identity
			}
			kept = append(kept, d)
		}
	}
	return kept
}

// absorb notes another path to the same misuse, so that a change which adds one is seen.
func (d *draft) absorb(other *draft) {
	if other.Location != d.Location || other.verdict != d.verdict || other.Causes == nil || slices.Contains(d.Causes, other.Causes[0]) {
		return
	}
	d.Causes = append(d.Causes, other.Causes[0])
	d.Related = append(d.Related, finding.Step{Location: other.Causes[0], Message: "another path to the same misuse starts here"})
}
