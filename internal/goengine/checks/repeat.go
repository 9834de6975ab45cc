package checks

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/census"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
	"github.com/teardownlint/teardown/internal/rules"
)

// unrepeatableClose reports a Close whose second call does harm. Many are meant to be called once,
// so it looks for a sign that this one is not.
func unrepeatableClose(on *event.Bus) {
	on.End = append(on.End, func(p event.Package) (candidates []*docket.Candidate) {
		for _, closer := range enders(p) {
			function := p.Shape().SSA.Prog.FuncValue(closer.Func)
			if function == nil || function.Blocks == nil || p.Shape().Recovers(function) {
				continue
			}
			if found := cmp.Or(checkUnmarked(p, closer), checkClearedTwice(p, closer)); found != nil {
				candidates = append(candidates, found)
			} else if effects := p.SummaryOfBody(function); effects != nil {
				candidates = append(candidates, checkSecondCall(p, closer, function, effects)...)
			}
		}
		return candidates
	})
}

func checkSecondCall(p event.Package, closer *census.Body, function *ssa.Function, effects *summary.Function) (candidates []*docket.Candidate) {
	releases := slices.DeleteFunc(slices.Clone(effects.Releases), func(release summary.Release) bool { return !repeatsItself(release, effects) })
	for _, release := range append(releases, bareCloses(p, closer)...) {
		at := slices.IndexFunc(closer.Flatten(), func(s census.Step) bool {
			return (s.Op == census.Close || s.Op == census.Free) && p.Site(s.Pos) == release.Site
		})
		if at >= 0 && isGuarded(closer, closer.Flatten()[at]) {
			continue
		}
		found := &docket.Candidate{
			Rule: rules.DoubleClose, Pos: function.Pos(), Function: function, Inner: release.Site,
			Message: fmt.Sprintf("a second call of `%s` releases `%s` again%s", closer.Func.Name(), release.Path.Fields(), consequenceOfRepeat(release.Kind)),
			Advice:  "Guard the release with `sync.Once`, or with a field that it tests and then sets.",
		}
		if pos, own := p.Shape().Positions[release.Site]; own && function.Syntax().Pos() <= pos && pos < function.Syntax().End() {
			found.Pos = pos
		}
		found.Cause = p.Shape().Positions[release.Site]
		sign := signOfRepeat(p, closer, release)
		if sign == nil && !names.ForbidsRepeat(p.Shape().Doc(closer.Func.Pos())) {
			sign, found.Doubts = hintOfRepeat(p, closer, release)
		}
		if found.Doubts.AddIf(doubt.GoCalledOnce, sign == nil); sign != nil {
			found.Related = []docket.Step{*sign}
			return []*docket.Candidate{found}
		}
		if candidates == nil && found.Pos != function.Pos() && release.Kind == state.Channel {
			candidates = append(candidates, found)
		}
	}
	return candidates
}

// bareCloses returns what a Close always releases and leaves in place. Its summary lacks what goes to a pool, and all if it has too many paths.
func bareCloses(p event.Package, closer *census.Body) (releases []summary.Release) {
	for _, s := range closer.Flatten() {
		if (s.Op == census.Close || s.Op == census.Free && s.Direct) && s.Self && s.Field != nil && s.Container == nil && asksOnlyIfMade(s) && !s.In.Recovers &&
			!closer.Does(func(other census.Step) bool {
				return (other.Op == census.Assign || other.Op == census.Clear) && other.Field != nil && (other.Field == s.Field || other.Field == s.Part || !s.Direct && s.Part == nil)
			}) {
			releases = append(releases, summary.Release{Path: summary.Path("p0." + s.Field.Name() + "*"), Kind: cmp.Or(s.Kind, state.Channel), Site: p.Site(s.Pos)})
		}
	}
	return releases
}

// isGuarded reports whether only the first call takes a step. A local flag beside a sync.Once is taken to be set in it.
func isGuarded(closer *census.Body, s census.Step) bool {
	return s.InOnce || s.Guarded(changesBut(closer, s.Field)) ||
		isUnderLocalTest(s) && closer.Does(func(other census.Step) bool { return other.Op == census.Once })
}

// repeatsItself reports whether a harmful release of a field leaves all as it was that decides on it.
func repeatsItself(release summary.Release, effects *summary.Function) bool {
	if release.Repeat != model.RepeatHarmful || release.On&summary.Success == 0 || release.Owner ||
		!summary.Within(release.Path, "p0") || summary.LoadCount(release.Path) == 0 {
		return false
	}
	isStored := func(path summary.Path) bool {
		return slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return summary.Within(path, store.Path) })
	}
	return !isStored(release.Path) && !slices.ContainsFunc(release.Guards, func(guard summary.Guard) bool {
		return isStored(guard.Path) || !summary.Within(release.Path, guard.Path) &&
			slices.ContainsFunc(effects.Escapes, func(path summary.Path) bool { return summary.Within(guard.Path, path) })
	})
}

// signOfRepeat returns what shows that a Close may be called again, or nil.
func signOfRepeat(p event.Package, closer *census.Body, release summary.Release) *docket.Step {
	for _, s := range closer.Flatten() {
		if s.Op == census.Once && s.Direct && s.In == closer && !closer.Does(isUnderLocalTest) {
			return new(step(p.Site(s.Pos), "only this part of it is guarded against a second call"))
		}
		if s.Direct && s.In == closer && marksFirstCall(s) {
			return new(step(p.Site(s.Pos), "only this part of it is guarded against a second call"))
		}
		if s.Op == census.Read && s.Direct && isIdleGuard(p, s.Field, release) {
			return new(step(p.Site(s.Pos), fmt.Sprintf("it tests `%s`, but never changes it", s.Field.Name())))
		}
	}
	return secondCall(p, closer)
}

// secondCall returns a promise that a Close may be called again, or a call by the type itself, or nil.
func secondCall(p event.Package, closer *census.Body) *docket.Step {
	for _, method := range append([]*types.Func{closer.Func}, p.Shape().InterfaceMethods(closer.Func.Signature().Recv().Type(), closer.Func.Name())...) {
		if names.PromisesRepeat(p.Shape().Doc(method.Pos())) {
			return new(step(p.Site(method.Pos()), "its comment says that it may be called again"))
		}
	}
	if call := ownCall(closer, runsBeside); call != nil {
		return new(step(p.Site(call.Pos), "a goroutine of the type calls it too, whether or not its user has"))
	}
	if call := ownCall(closer, givesUp); call != nil {
		return new(step(p.Site(call.Pos), "`"+call.In.Func.Name()+"` calls it on an error, and its user then does too"))
	}
	if call := ownCall(closer, func(call *census.Step, typ types.Type) bool { return endsRun(call, typ, closer) }); call != nil {
		return new(step(p.Site(call.Pos), "`"+call.In.Func.Name()+"` calls it too, once a first call has made it return"))
	}
	for _, sure := range closer.Callers {
		if at := slices.IndexFunc(closer.Callers, func(other *census.Step) bool { return isRival(p, sure, other) }); at >= 0 {
			return new(step(p.Site(closer.Callers[at].Pos), "a goroutine calls it here, and `"+sure.In.Func.Name()+"` does too"))
		}
	}
	return nil
}

// isRival reports whether a goroutine closes an object that its starter is sure to close, or a part that the Close of its own type does.
func isRival(p event.Package, sure, other *census.Step) bool {
	asks := func(s *census.Step) bool {
		return s.InOnce || slices.ContainsFunc(s.Tests, func(test *census.Test) bool { return !test.Plain })
	}
	if len(other.In.Starts) == 0 || sure.In == other.In || !sure.IsOnSame(other) || asks(other) || other.In.Recovers || sure.In.Recovers {
		return false
	}
	start := other.In.Starts[0]
	if sure.Part == nil {
		return start.In == sure.In && !sure.Self && !asks(sure) && (sure.Deferred && sure.Precedes(start) || len(sure.Conditions()) == 0 && start.Precedes(sure))
	}
	return isEnder(sure.In) && sure.In.Func.Exported() && asksOnlyIfMade(*sure) && !sure.InOnce && isMadeOnce(p, sure.Part) &&
		belongsTo(other.In.Func, sure.In.Func.Signature().Recv().Type()) && !names.MayEndGo(start.In.Func.Name())
}

// hintOfRepeat returns a sign that shows no second call, but only that one is to be expected, and the doubts about it.
func hintOfRepeat(p event.Package, closer *census.Body, release summary.Release) (hint *docket.Step, doubts doubt.Set) {
	receiver := closer.Func.Signature().Recv().Type()
	if kind := shape.NetworkKind(receiver); closer.Func.Name() == "Close" && (release.Kind == state.Channel || release.Kind == model.Pooled) && kind != "" {
		doubts.AddIf(doubt.GoNeverServed, shape.NamedOf(receiver).Exported() && !p.Shape().PassesAsCloser(receiver))
		return new(step(p.Site(closer.Func.Pos()), "the type is a `"+kind+"`, which its servers and its owner each close")), doubts
	}
	if given := p.Shape().GivenAsBody(receiver); closer.Func.Name() == "Close" && given.IsValid() {
		return new(step(p.Site(given), "the type is the body of an HTTP message, which is often closed more than once")), doubts
	}
	for _, s := range closer.Flatten() {
		if closer.Func.Exported() && s.Sets == census.Raised && s.Direct && s.Field != nil && names.GoClosed.In(s.Field.Name()) {
			doubts.AddIf(doubt.GoFlagForOthers, isReadElsewhere(p, s.Field, closer.Func, s.In.Func))
			return new(step(p.Site(s.Pos), fmt.Sprintf("it sets `%s` for the calls that come later, but does not test it", s.Field.Name()))), doubts
		}
	}
	return nil, doubts
}

// isIdleGuard reports whether a release is under a test of a field that could only be meant for a second call.
func isIdleGuard(p event.Package, field *types.Var, release summary.Release) bool {
	if field == nil || !slices.ContainsFunc(release.Guards, func(guard summary.Guard) bool { return summary.DirectField(guard.Path) == field.Name() }) {
		return false
	}
	all := p.Shape().Census()
	if summary.DirectField(release.Path) != field.Name() {
		return names.GoClosed.In(field.Name()) && len(all.On(field, census.Assign, census.Init)) == 0 &&
			!slices.ContainsFunc(all.On(field, census.Touch), func(s *census.Step) bool { return s.Method == nil || s.Method.Name() != "Load" })
	}
	// A field that is filled later may be tested because it has not been yet.
	return len(all.On(field, census.Init)) > 0 && len(all.On(field, census.Assign, census.Clear)) == 0 && release.Kind != state.Channel
}

// marksFirstCall reports whether a store is one by which a Close skips something the next time.
func marksFirstCall(store census.Step) bool {
	if store.Field == nil || !store.Writes() {
		return false
	}
	isFlag := names.GoEnded.In(store.Field.Name()) && (store.Op == census.Assign || store.Op == census.Clear || store.Atomic != "")
	return isFlag && strings.Contains(store.Atomic, "Swap") || slices.ContainsFunc(store.Tests, func(test *census.Test) bool {
		return !test.Panics && (store.Op == census.Clear && test.Exits && test.NilOf == store.Field ||
			(isFlag || store.Op == census.Close && test.Polls) && slices.Contains(test.Fields, store.Field))
	})
}

// endsRun reports whether a call is the last thing that a method does which runs until that very Close is called.
func endsRun(call *census.Step, typ types.Type, closer *census.Body) bool {
	changes := closer.Changes()
	return isEntrance(call.In) && belongsTo(call.In.Func, typ) && names.GoRunning.In(call.In.Func.Name()) && call.Deferred && len(call.Conditions()) == 0 &&
		slices.ContainsFunc(call.In.Steps, func(s *census.Step) bool {
			return s.Op == census.Read && s.Self && changes[s.Field] && isSignal(s.Field)
		})
}

// givesUp reports whether a call is made on an error, by a method that works with an open value.
func givesUp(call *census.Step, typ types.Type) bool {
	method := call.In.Func
	return !call.In.IsLiteral() && method.Exported() && method.Signature().Recv() != nil && belongsTo(method, typ) && names.GoStreamVerbs.Starts(method.Name()) &&
		slices.ContainsFunc(call.Tests, func(test *census.Test) bool { return test.Plain && !test.Exits })
}

// checkUnmarked reports a Close that tests a flag, closes a channel, and can return without the flag being set.
func checkUnmarked(p event.Package, closer *census.Body) *docket.Candidate {
	for _, mark := range closer.Steps {
		if mark.Op != census.Assign || !mark.Direct || mark.Deferred || !marksFirstCall(*mark) {
			continue
		}
		for _, closed := range closer.Steps {
			guards := slices.DeleteFunc(slices.Clone(closed.Tests), func(test *census.Test) bool { return test.Plain })
			if closed.Op != census.Close || !closed.Direct || closed.Field == nil || closed.InOnce || !isMadeOnce(p, closed.Field) ||
				len(guards) != 1 || !slices.Equal(guards[0].Fields, mark.Fields()) {
				continue
			}
			why := step(p.Site(mark.Pos), fmt.Sprintf("it sets `%s` only in its own copy of the receiver", mark.Field.Name()))
			if at := slices.IndexFunc(closer.Returns, func(exit *census.Step) bool {
				return closed.Pos < exit.Pos && exit.Pos < mark.Pos && closed.MayPrecede(exit)
			}); at >= 0 {
				why = step(p.Site(closer.Returns[at].Pos), fmt.Sprintf("the first call returns here, before it sets `%s`", mark.Field.Name()))
			} else if !isCopied(closer, mark.Field) {
				continue
			}
			return lifeCandidate(p, closer, closed.Pos, rules.DoubleClose,
				fmt.Sprintf("a second call of `%s` can pass its test and close `%s` again, which panics", closer.Func.Name(), closed.Field.Name()),
				"Set the flag, through a pointer, before anything can fail.", why)
		}
	}
	return nil
}

// checkClearedTwice reports a Close that goes through a field and then sets it to nil, and that is called again.
func checkClearedTwice(p event.Package, closer *census.Body) *docket.Candidate {
	changes := closer.Changes()
	for _, cleared := range closer.Steps {
		if cleared.Op != census.Clear || !cleared.Direct || cleared.Field == nil || len(cleared.Conditions()) > 0 || cleared.InOnce {
			continue
		}
		use := panicsAfter(p, closer, *cleared, changes)
		if use == nil || use.InOnce || isUnderLocalTest(*use) || closer.Assigns(cleared.Field) {
			continue
		}
		if sign := secondCall(p, closer); sign != nil {
			return lifeCandidate(p, use.In, use.Pos, rules.DoubleClose,
				fmt.Sprintf("a second call of `%s` goes through `%s`, which the first has set to nil, and panics", closer.Func.Name(), cleared.Field.Name()),
				"Test it for nil first.", step(p.Site(cleared.Pos), "it is set to nil here"), *sign)
		}
	}
	return nil
}
