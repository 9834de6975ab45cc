package resultcache

import (
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
)

// codeCustody takes one byte where no rule needs it.
func codeCustody(c *codec, s *summary.Custody) {
	present := s.Failures != (term.ValueSet{}) || s.Result != (summary.Gift{}) || len(s.Params)+len(s.Locks)+len(s.Unlocks) > 0
	if flags(c, &present); !present {
		return
	}
	codeValues(c, &s.Failures)
	codeGift(c, &s.Result)
	list(c, &s.Params, func(c *codec, t *summary.Taking) {
		flags(c, &t.Keeps, &t.Releases, &t.KeepsOnFailure, &t.ReleasesOnFailure, &t.Stores, &t.Returns, &t.Copies)
		numbers(c, &t.KeptFields, &t.ReleasedFields, &t.Fills)
		codeGift(c, &t.Out)
	})
	list(c, &s.Locks, codeLock)
	list(c, &s.Unlocks, codeLock)
}

func codeGift(c *codec, g *summary.Gift) {
	number(c, &g.Origin)
	number(c, &g.Resource)
}

func codeLock(c *codec, l *summary.Lock) {
	number(c, &l.Key)
	number(c, &l.Param)
}

func codeCustodyLog(c *codec, log *evidence.Log) {
	list(c, &log.Leaks, func(c *codec, l *evidence.Leak) {
		number(c, &l.Resource)
		codePlace(c, &l.Acquired)
		codePlace(c, &l.Released)
		codePlace(c, &l.Container)
		codeSpans(c, &l.Variable, &l.Return)
		list(c, &l.Steps, codeStep)
		number(c, &l.Label)
		flags(c, &l.Resized, &l.Unpaired, &l.Parented, &l.Never, &l.EarlierTurn, &l.Everywhere, &l.OutsideFailure, &l.TestsEntry)
		list(c, &l.Lent, name)
		list(c, &l.Arguments, codeArgument)
		codeDoubts(c, &l.Doubts)
	})
	list(c, &log.Creators, name)
	list(c, &log.Pools, name)
	list(c, &log.Borrowers, name)
	list(c, &log.Keepers, name)
	list(c, &log.Fills, codeFill)
	list(c, &log.Taken, codeSlot)
	list(c, &log.Destructions, codeFill)
}

func codeFill(c *codec, f *evidence.Fill) {
	codeSlot(c, &f.Slot)
	number(c, &f.Resource)
	codePlace(c, &f.At)
}
