package teach

import (
	"cmp"
	"maps"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/explain"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// evidence says how a function is used on what a maker makes.
type evidence struct {
	// given counts the functions that hand it such a value, and last those in which nothing else gets the value afterwards.
	given, last, ignored int
}

// Drafts guesses, for the unknown functions that the project calls most, which make a resource and which release it.
// A release is what the maker's own library is mostly given last. A person has to check each.
func Drafts(program *link.Program, most int) []explain.Draft {
	c := takeCensus(program)
	byMaker := map[role]map[role]*evidence{}
	for _, slot := range c.slots {
		for _, maker := range c.made[slot] {
			if byMaker[maker] == nil {
				byMaker[maker] = map[role]*evidence{}
			}
			for _, handlings := range c.given[slot] {
				weigh(byMaker[maker], maker, handlings)
			}
		}
	}
	byRelease := map[role][]role{}
	for maker, candidates := range byMaker {
		if release, found := likeliestRelease(maker, candidates); found {
			byRelease[release] = append(byRelease[release], maker)
		}
	}
	var drafts []explain.Draft
	for _, release := range slices.SortedFunc(maps.Keys(byRelease), compareRoles) {
		drafts = append(drafts, c.draft(release, byRelease[release]))
	}
	slices.SortStableFunc(drafts, func(a, b explain.Draft) int { return b.Calls - a.Calls })
	return oneModelEach(drafts[:min(len(drafts), most)])
}

func compareRoles(a, b role) int {
	return cmp.Or(cmp.Compare(a.function.String(), b.function.String()), a.index-b.index)
}

func (r role) words() []string { return names.SplitC(r.function.String()) }

func (r role) library() string { return append(r.words(), "")[0] }

func weigh(candidates map[role]*evidence, maker role, handlings []handling) {
	handlings = slices.DeleteFunc(slices.Clone(handlings), func(h handling) bool { return h.library() != maker.library() || h.function == maker.function })
	seen := map[role]bool{}
	for i, h := range slices.Backward(handlings) {
		if seen[h.role] {
			continue
		}
		seen[h.role] = true
		if candidates[h.role] == nil {
			candidates[h.role] = &evidence{}
		}
		e := candidates[h.role]
		e.given++
		if i == len(handlings)-1 {
			e.last++
		}
		if h.isIgnored {
			e.ignored++
		}
	}
}

func likeliestRelease(maker role, candidates map[role]*evidence) (best role, found bool) {
	bestScore := 0
	for _, candidate := range slices.SortedFunc(maps.Keys(candidates), compareRoles) {
		e, isNamedSo := candidates[candidate], names.HasCReleaseStep(candidate.words())
		score := e.last + e.ignored
		if isNamedSo {
			score *= 4
		}
		// With no name to go by, it must always come last, with nobody asking for its result.
		isLikely := isNamedSo && 2*e.last >= e.given || e.last == e.given && e.ignored == e.given && !isAccessor(maker) && !isAccessor(candidate)
		if isLikely && score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best, bestScore > 0
}

func isAccessor(r role) bool { return names.IsCAccessor(r.words()) }

func (c *census) draft(release role, makers []role) explain.Draft {
	slices.SortFunc(makers, compareRoles)
	draft := explain.Draft{Calls: c.calls[release.function]}
	for _, maker := range makers {
		// How it reports a failure through its result cannot be told, and a wrong guess would make false alarms.
		made := model.CFunction{Names: []string{maker.function.String()}, Acquires: "*" + argument(maker.index)}
		if maker.index < 0 {
			if made.Acquires = model.Result; c.isNull[maker] {
				made.Fails = model.FailsNull
			}
		}
		draft.Calls += c.calls[maker.function]
		draft.Models = append(draft.Models, made)
	}
	draft.Models = append(draft.Models, model.CFunction{Names: []string{release.function.String()}, Releases: argument(release.index), AcceptsNull: true})
	return draft
}

// oneModelEach leaves a function its first model: a later one would replace it.
func oneModelEach(drafts []explain.Draft) []explain.Draft {
	seen := map[string]bool{}
	for i := range drafts {
		drafts[i].Models = slices.DeleteFunc(drafts[i].Models, func(m model.CFunction) bool {
			isRepeat := seen[m.Names[0]]
			seen[m.Names[0]] = true
			return isRepeat
		})
	}
	return slices.DeleteFunc(drafts, func(d explain.Draft) bool { return len(d.Models) == 0 })
}
