package resultcache

import (
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// writes stands for Summary.Writes, which takes in those of all callees, and so would be the bulk of a large program's results.
type writes struct {
	base  ir.Name // a callee whose Writes are among them, or 0
	added []ir.Name
}

func codeWrites(c *codec, w *writes) {
	name(c, &w.base)
	list(c, &w.added, name)
}

// fewestShared is the size below which a callee's writes are not worth reading its result for.
const fewestShared = 16

func newWrites(own *summary.Summary, consulted []Consultation) writes {
	var base Consultation
	most := fewestShared - 1
	for _, callee := range consulted {
		if len(callee.Result.Writes) > most && slices.Contains(own.Writers, callee.Key) {
			base, most = callee, len(callee.Result.Writes)
		}
	}
	if base.Result == nil {
		return writes{added: own.Writes}
	}
	w, rest := writes{base: base.Key}, base.Result.Writes
	for _, path := range own.Writes {
		if len(rest) > 0 && rest[0] == path {
			rest = rest[1:]
		} else {
			w.added = append(w.added, path)
		}
	}
	if len(rest) > 0 {
		return writes{added: own.Writes}
	}
	return w
}

func (w writes) all(writesOf func(key ir.Name) []ir.Name) []ir.Name {
	if w.base == 0 {
		return w.added
	}
	return term.Unite(writesOf(w.base), w.added)
}

// weigh guesses the memory of a result from its encoded size. Writes with nothing added are the callee's own slice.
func (w writes) weigh(encoded int, all []ir.Name) int {
	const fixed, growth = 512, 6
	if len(w.added) == 0 {
		all = nil
	}
	return fixed + growth*encoded + 8*len(all)
}
