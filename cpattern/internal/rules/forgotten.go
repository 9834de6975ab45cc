package rules

import (
	"fmt"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/rules"
)

// reportForgottenFields joins a constructor that fills a field, and a destructor that frees the
// record. Nothing in the project may release what the field holds, or so much as copy it.
func (r *reporter) reportForgottenFields() {
	type destructor struct {
		function *link.Function
		evidence.Fill
	}
	taken, destructors := map[link.Slot]bool{}, map[ir.Name][]destructor{}
	for _, function := range r.Notable {
		log := &r.Notes(function).Log
		for _, slot := range log.Taken {
			taken[slot] = true
		}
		for _, freed := range log.Destructions {
			destructors[freed.Slot.Record] = append(destructors[freed.Slot.Record], destructor{function, freed})
		}
	}
	reported := map[ir.Span]int{}
	for _, function := range r.Notable {
		for _, fill := range r.Notes(function).Fills {
			// Records of one name in two files may be two types.
			i := slices.IndexFunc(destructors[fill.Slot.Record], func(d destructor) bool { return d.function.Unit == function.Unit })
			if i < 0 || taken[fill.Slot] || taken[link.Slot{Name: fill.Slot.Name}] {
				continue
			}
			taken[fill.Slot] = true
			d, field := destructors[fill.Slot.Record][i], code(fill.Slot.Name.String())
			start := r.step(fill.At.Span, fmt.Sprintf("%s fills %s here", nameOf(function), field))
			if at, known := reported[d.At.Span]; known {
				r.drafts[at].Causes, r.drafts[at].Related = append(r.drafts[at].Causes, start.Location), append(r.drafts[at].Related, start)
				continue
			}
			reported[d.At.Span] = len(r.drafts)
			r.add(draft{opener: function, joiner: d.function, Finding: finding.Finding{
				Rule: rules.CLeak, Location: r.Locate(d.At.Span), Function: d.function.Name.String(),
				Message: fmt.Sprintf("%s is leaked: %s frees the record, and nothing releases that field", field, nameOf(d.function)),
				Advice:  fmt.Sprintf("Release %s before the record is freed.", field),
				Causes:  []finding.Location{start.Location}, Related: []finding.Step{start},
				Trace: []finding.Step{start, r.step(d.At.Span, "the record is freed, and the field with it")},
			}}, doubt.Set{})
		}
	}
}
