package checks

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/event"
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/state"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
)

// returns is what the checks for leaks and held locks share: the paths that have returned, and what each held.
// A path that was joined may only seem to hold something, so that is but a suspect until it has been watched.
type returns struct {
	*recorder
	paths    []homecoming
	suspects []ir.ExprID
}

// homecoming is one path at its return.
type homecoming struct {
	block    ir.BlockID
	results  term.ValueSet
	holdings []state.Holding
	// stories are as holdings, and set for those that are watched and held.
	stories []story
	// failure is the last step at which the path took a goto, or found that a call had failed.
	failure state.TrailID
	// mayBeFalse says that it returns 0 from under a label, where the function's other results are all 1.
	mayBeFalse bool
}

// story is how a path came to its return, since it acquired something.
type story struct {
	doubts   doubt.Set
	steps    []trace.Step
	branches []state.TrailStep
	// arguments are those that it needs.
	arguments []evidence.Argument
	// lapped says that it has since gone round the loop in which it did.
	lapped bool
}

// WatchCustody adds the checks for leaks and held locks, which need a walker that keeps custody.
func (s *Suite) WatchCustody() {
	s.returns = &returns{recorder: &s.recorder}
	s.checks = append(s.checks, s.returns, &leak{s.returns}, &heldLock{s.returns}, &fields{&s.recorder})
}

// Suspects returns the calls whose resource or lock the function that was walked last may leave behind.
func (s *Suite) Suspects() []ir.ExprID {
	if s.returns == nil {
		return nil
	}
	return s.returns.suspects
}

func (*returns) Wants() []event.Kind { return []event.Kind{event.Start, event.Return} }

func (r *returns) On(p *event.Path, e *event.Event) event.Ruling {
	if e.Kind == event.Start {
		r.paths, r.suspects = r.paths[:0], r.suspects[:0]
		return event.Ruling{}
	}
	path := homecoming{block: p.Block, results: p.ResultValues(), holdings: p.Holdings(), failure: p.Failure()}
	for i := range path.holdings {
		if h := &path.holdings[i]; h.Watched && h.Fate == life.Held {
			if p.IsBaseless() || matchesTwoTexts(p, h.Trail) {
				return event.Ruling{}
			}
			if path.stories == nil {
				path.stories = make([]story, len(path.holdings))
			}
			path.stories[i] = tell(p, e, h)
		}
	}
	r.paths = append(r.paths, path)
	return event.Ruling{}
}

func tell(p *event.Path, e *event.Event, h *state.Holding) story {
	told := story{doubts: doubtsOfPath(p, e, &state.Mark{Trail: h.Trail, Tick: h.Tick}), arguments: neededArguments(p)}
	told.doubts = told.doubts.Without(doubt.Of(doubt.CRetry, doubt.CPositiveFailure))
	// The last jump and the branch before it say how the path failed. Without a jump, the last branch does.
	var since state.TrailID
	for id := p.Last(); id > h.Trail; id = p.Step(id).Previous {
		step := p.Step(id)
		told.branches = append(told.branches, step)
		if block := &p.Graph.Body.Blocks[step.Block]; since == 0 && block.Exit == ir.Goto {
			since = p.Step(step.Previous).Previous
		}
	}
	for i := 0; i+1 < len(told.branches); i++ {
		told.lapped = told.lapped || p.Graph.Blocks[told.branches[i].Block].Position < p.Graph.Blocks[told.branches[len(told.branches)-1].Block].Position
	}
	told.steps = traceSteps(p, p.Last(), max(since, h.Trail))
	if since == 0 && len(told.steps) > 1 {
		told.steps = told.steps[len(told.steps)-1:]
	}
	return told
}

// lastJump returns the block of the path's last goto, or nil.
func (told *story) lastJump(p *event.Path) *ir.Block {
	for _, step := range told.branches {
		if block := &p.Graph.Body.Blocks[step.Block]; block.Exit == ir.Goto {
			return block
		}
	}
	return nil
}

// fates is what all the paths do with what one call acquires.
type fates struct {
	// release is one that is made on the way to a success, if any is.
	release *state.Holding
	// onSuccess says that there is such a release, givenAway that some path hands it on, and handedOn that one may.
	onSuccess, givenAway, handedOn bool
	// onPlainSuccess says that it is released on a path that surely is no failure.
	onPlainSuccess bool
	// harmless are the loans after which it is still released, so that they cannot have been final.
	harmless uint64
	// kept are the loans after which some success does not release it.
	kept uint64
	// outcomes are the results of the acquiring call with which the function goes on to succeed, and so those of its success.
	outcomes term.ValueSet
	// releasedAt and heldAt are the returns that some path comes to in that way; endBlocks hold the releases.
	releasedAt, heldAt, endBlocks []ir.BlockID
	// storeBlocks are where some path stores it, or has a callee do so.
	storeBlocks []ir.BlockID
}

func (r *returns) fatesOf(p *event.Path, of *state.Holding) fates {
	f := fates{outcomes: term.Between(1, 0)}
	final := state.Surrendered // the loans with which a success is done with it
	for _, path := range r.paths {
		for i := range path.holdings {
			switch h := &path.holdings[i]; {
			case h.Call != of.Call || h.Key != of.Key || (h.Resource == life.Lock) != (of.Resource == life.Lock):
			case h.Fate == life.GivenBack:
				f.noteRelease(h, h.Succeeds(path.results, p.Failures, path.failure))
				if f.harmless |= h.Loans &^ h.LastLoan; path.isPlainSuccess(p, h) {
					f.harmless, f.onPlainSuccess = f.harmless|h.Loans, true
				}
				f.releasedAt = appendNew(f.releasedAt, path.block)
			case h.Fate != life.Held, h.Loans&state.Surrendered != 0:
				f.givenAway, f.storeBlocks = true, appendNew(f.storeBlocks, h.EndBlock)
				f.noteOutcomes(h, !path.results.Within(p.Failures))
			default:
				if !path.results.Within(p.Failures) {
					f.kept |= h.Loans
				}
				if h.Watched && path.isPlainSuccess(p, h) {
					final |= h.LastLoan
				}
				f.heldAt, f.storeBlocks = appendNew(f.heldAt, path.block), appendNew(f.storeBlocks, h.EndBlock)
			}
		}
	}
	f.harmless &^= final
	f.handedOn = f.givenAway || f.kept&^f.harmless != 0
	return f
}

func (f *fates) noteRelease(h *state.Holding, succeeds bool) {
	f.noteOutcomes(h, succeeds)
	if f.release == nil || succeeds && !f.onSuccess {
		f.release = h
	}
	f.onSuccess, f.endBlocks = f.onSuccess || succeeds, appendNew(f.endBlocks, h.EndBlock)
}

func (f *fates) noteOutcomes(h *state.Holding, succeeds bool) {
	if succeeds && f.outcomes.Empty() {
		f.outcomes = h.Outcomes
	} else if succeeds {
		f.outcomes = f.outcomes.Union(h.Outcomes)
	}
}

// showsSuccess reports whether the acquiring call went on this path as it does on those that succeed.
func (f *fates) showsSuccess(h *state.Holding) bool {
	if !h.Watched {
		return !h.Outcomes.Excludes(f.outcomes)
	}
	// A path that has asked how it went, where others go on whatever the answer, may have been told of a failure.
	return h.Outcomes.Within(f.outcomes) && (f.outcomes != term.AnyValue || h.Outcomes.Has(0))
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// eachHeld visits what each path still holds at its return, with the fates of the same on all paths.
func (r *returns) eachHeld(p *event.Path, locks bool, visit func(path *homecoming, index int, f *fates)) {
	if p.Code.Function.Name == mainName {
		return
	}
	type acquisition struct {
		call ir.ExprID
		key  uint64
	}
	var known map[acquisition]*fates
	r.findFalsehoods(p)
	for i := range r.paths {
		path := &r.paths[i]
		for index := range path.holdings {
			h := &path.holdings[index]
			if h.Fate != life.Held || (h.Resource == life.Lock) != locks || h.Loans&state.Surrendered != 0 {
				continue
			}
			key := acquisition{h.Call, h.Key}
			if known[key] == nil {
				if known == nil {
					known = map[acquisition]*fates{}
				}
				f := r.fatesOf(p, h)
				known[key] = &f
			}
			visit(path, index, known[key])
		}
	}
}

// answersYesOrNo reports whether every path returns 0 or 1.
func (r *returns) answersYesOrNo() bool {
	return !slices.ContainsFunc(r.paths, func(path homecoming) bool { return !path.results.Within(term.TruthValue) })
}

// findFalsehoods is for a function whose 0 is taken for success, though it may answer true or false.
func (r *returns) findFalsehoods(p *event.Path) {
	if !r.answersYesOrNo() {
		return
	}
	for i := range r.paths {
		path := &r.paths[i]
		path.mayBeFalse = path.failure != 0 && p.Code.Expr(p.Graph.Body.Blocks[path.block].Value).Op == ir.OpInt && labelBefore(p, path.block) != 0
	}
}

// fails reports whether the path returns a failure. Until it is watched, it may stand for one that does.
func (path *homecoming) fails(p *event.Path, h *state.Holding) bool {
	if p.Failures == (term.ValueSet{}) {
		return false
	}
	return path.results.Within(p.Failures) || !h.Watched && !path.results.Excludes(p.Failures)
}

// isPlainSuccess reports whether the path cannot be the one that deals with the failure of a call, however the function signals that.
func (path *homecoming) isPlainSuccess(p *event.Path, h *state.Holding) bool {
	return h.Succeeds(path.results, p.Failures, path.failure) &&
		(p.Failures != (term.ValueSet{}) && !p.Failures.Has(0) && path.results.Has(0) && !path.mayBeFalse || path.failure <= h.Trail && isLastReturn(p, path.block))
}

func isLastReturn(p *event.Path, id ir.BlockID) bool {
	blocks := p.Graph.Body.Blocks
	for i := range blocks {
		if other := &blocks[i]; other.Exit == ir.Return && other.Span.Start > blocks[id].Span.Start && (other.Value != 0) == (blocks[id].Value != 0) {
			return false
		}
	}
	return true
}

// isEarly reports whether the return is not the function's last, and no path releases anything of the call on its way there.
func (path *homecoming) isEarly(p *event.Path, f *fates) bool {
	blocks := p.Graph.Body.Blocks
	return !slices.Contains(f.releasedAt, path.block) && slices.ContainsFunc(f.releasedAt, func(other ir.BlockID) bool {
		return blocks[other].Span.Start > blocks[path.block].Span.Start
	})
}

// gaveUp reports whether the path has taken a goto or met a failure since it acquired, and returns nothing that says all is well.
func (path *homecoming) gaveUp(h *state.Holding) bool {
	return (path.failure > h.Trail || !h.Watched) && path.results.Low <= 0
}

// accuse records what a path leaves behind, or that it may.
func (r *returns) accuse(p *event.Path, path *homecoming, index int, f *fates, leak evidence.Leak) {
	h := &path.holdings[index]
	if !h.Watched {
		r.suspects = appendNew(r.suspects, h.Call)
		return
	}
	told := &path.stories[index]
	turn := turningPoint(p, told, path.block)
	if asksHowItWent(p, turn, h) {
		return
	}
	leak.Resource, leak.Return, leak.Steps = h.Resource, p.Graph.Body.Blocks[path.block].Span, told.steps
	leak.Acquired, leak.Arguments = p.Place(trace.Site{Expr: h.Call, Subject: h.Home}), told.arguments
	if h.Resource == life.Lock && p.Code.Expr(h.Home).Flags != 0 {
		leak.Acquired.Subject = ir.Span{}
	}
	leak.EarlierTurn, leak.OutsideFailure = told.lapped, isOutsideFailure(p, turn, false)
	leak.Doubts.AddIf(doubt.CDefensiveTest, !leak.Resized && !told.lapped && (isDefensive(p, told, turn, h) || lacksOutput(p, told, f)))
	if h.Resource != life.Lock && !leak.Resized {
		leak.Doubts = leak.Doubts.Union(r.doubtsOfOwnership(p, path, index, f, turn))
		leak.Doubts.AddIf(doubt.CMaybeKept, leak.Never && len(leak.Lent) > 0)
	}
	leak.TestsEntry = turn.Tested != 0 && !p.Terms.Is(turn.Tested, term.Internal)
	leak.Doubts.AddIf(doubt.CEarlierTurn, told.lapped && !isCallFailure(p, turn) && (h.Owner != 0 || !leak.Never && !isReleasedInItsLoop(p, told, f)))
	if h.Declared != 0 {
		leak.Acquired.Subject = p.Place(trace.Site{Local: h.Declared}).Subject
	}
	if home := p.Code.Expr(h.Home); home.Op == ir.OpLocal {
		leak.Variable = p.Code.Locals[home.X].Span
	} else if h.Declared != 0 {
		leak.Variable = leak.Acquired.Subject
	}
	if f.release != nil {
		leak.Released, leak.Label = p.Place(trace.Site{Expr: f.release.End}), labelBefore(p, f.release.EndBlock)
	}
	leak.Everywhere = !slices.ContainsFunc(r.paths, func(other homecoming) bool {
		return other.block == path.block && !slices.ContainsFunc(other.holdings, func(o state.Holding) bool {
			return o.Call == h.Call && o.Key == h.Key && o.Fate == life.Held && o.Loans == 0 && (o.Proven || o.Resource == life.Lock || o.Resource == life.Descriptor)
		})
	})
	leak.Doubts = leak.Doubts.Union(told.doubts)
	leak.Doubts.AddIf(doubt.CSkippedOnPurpose, skipsOnPurpose(p, told, turn, f, h, path.block) || passesStoreBy(p, told, f))
	leak.Doubts = leak.Doubts.Without(r.doubts.Off)
	same := slices.IndexFunc(r.log.Leaks, func(old evidence.Leak) bool {
		return old.Return == leak.Return && old.Acquired.Span == leak.Acquired.Span
	})
	if same < 0 {
		r.log.Leaks = append(r.log.Leaks, leak)
		return
	}
	switch old := &r.log.Leaks[same]; cmp.Compare(doubt.Decide(leak.Doubts, r.doubts.Off), doubt.Decide(old.Doubts, r.doubts.Off)) {
	case -1:
		*old = leak
	case 0: // either path will do, so only what both need counts
		old.Arguments = slices.DeleteFunc(slices.Clone(old.Arguments), func(a evidence.Argument) bool { return !slices.Contains(leak.Arguments, a) })
	}
}

// labelBefore returns the label by which a goto reaches the block, or 0.
func labelBefore(p *event.Path, id ir.BlockID) ir.Name {
	for _, from := range p.Graph.Predecessors(id) {
		if block := &p.Graph.Body.Blocks[from]; block.Exit == ir.Goto {
			return block.Label
		}
	}
	return 0
}
