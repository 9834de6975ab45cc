package timeline

import (
	"github.com/teardownlint/teardown/cpattern/internal/layout"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rehearse"
)

// rehearseSequences runs each sequence from the top down.
func (b *builder) rehearseSequences() {
	stage := rehearse.NewStage(b.Program, b.isAbove)
	for _, unit := range b.Program.Units {
		if layout.IsTest(unit.Name) {
			continue
		}
		for _, function := range unit.Functions {
			if stage.IsSequence(function) || b.stepOf[function] != nil {
				b.rehearse(stage, function)
			}
		}
	}
	b.line.Work, b.line.Rehearsed = b.line.Work+stage.Work, stage.Read
}

func (b *builder) rehearse(stage *rehearse.Stage, function *link.Function) {
	defer b.survive(function)
	b.line.Lapses = append(b.line.Lapses, stage.Rehearse(function)...)
}
