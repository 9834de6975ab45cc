package front

import (
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lower"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
)

// Reload reads the functions of a file again, for a stage that comes after the analysis has
// let go of their bodies. It returns nil if the file has changed.
func (p *Project) Reload(file *ir.File) []*ir.Function {
	unit, err := expand.New(p.macros.index).Expand(p.macros.jobs[file.Path])
	if err != nil || unit.Digest() != file.Digest {
		return nil
	}
	parser := parse.NewParser()
	defer parser.Close()
	again, _ := new(lower.Lowerer).File(parser, unit) // its failures have been reported
	return again.Functions
}
