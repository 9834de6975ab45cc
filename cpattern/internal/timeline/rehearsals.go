package timeline

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rehearse"
)

// Rehearse runs each sequence from the top down, and reports whether any had to be run. Earlier are the rehearsals of a
// program with the same calls. One stands while the files that it read do, and all before it have taught the same.
func Rehearse(in Input, steps []*evidence.ExitStep, earlier []evidence.Rehearsal) (all []evidence.Rehearsal, isNew bool) {
	b := &builder{Input: in, shared: map[string]bool{}}
	stage, isStep := rehearse.NewStage(in.Program, b.isAbove), map[*link.Function]bool{}
	for _, step := range steps {
		isStep[step.Function] = true
	}
	digests := make([]ir.Name, len(in.Program.Units))
	for i, unit := range in.Program.Units {
		digests[i] = ir.Name(unit.Digest)
		for _, function := range unit.Functions {
			digests[i] = link.Combine(digests[i], function.Surroundings)
		}
	}
	basisOf := func(r *evidence.Rehearsal) (basis ir.Name) {
		for _, unit := range r.Units {
			basis = link.Combine(basis, digests[unit])
		}
		return basis
	}
	sequences := make([]*link.Function, len(earlier))
	for i := range earlier {
		sequences[i] = earlier[i].Sequence
	}
	if earlier == nil {
		sequences = sequencesOf(stage, isStep)
	}
	for i, sequence := range sequences {
		if i < len(earlier) && earlier[i].Basis == basisOf(&earlier[i]) {
			stage.Learn(earlier[i].Lessons)
			all = append(all, earlier[i])
			continue
		}
		r := stage.Rehearse(sequence)
		if r.Basis, isNew = basisOf(&r), true; i < len(earlier) && !slices.Equal(r.Lessons, earlier[i].Lessons) {
			earlier = nil
		}
		all = append(all, r)
	}
	return all, isNew
}

func sequencesOf(stage *rehearse.Stage, isStep map[*link.Function]bool) (sequences []*link.Function) {
	for _, unit := range stage.Program.Units {
		if layout.IsTest(unit.Name) {
			continue
		}
		for _, function := range unit.Functions {
			if stage.IsSequence(function) || isStep[function] {
				sequences = append(sequences, function)
			}
		}
	}
	return sequences
}
