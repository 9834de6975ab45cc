package link

import "github.com/teardownlint/teardown/cpattern/internal/ir"

// Sees reports whether a file is the other, or is known to include it.
func (p *Program) Sees(from, other *Unit) bool { return from == other || p.includes(from, other) }

// RecordHome returns the file that defines an expanded struct or union type, if from sees it.
func (p *Program) RecordHome(from *Unit, t ir.Type) *Unit {
	if p.Record(from, t) == nil {
		return nil
	}
	if found, _ := find(p, records, from, t.Base, toIncluders); p.Sees(from, found.unit) {
		return found.unit
	}
	return nil
}
