package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// The checks in this file compare the methods of a type, once all have been summarized.

// secondOwner is an os.NewFile on a descriptor that is held in a field.
type secondOwner struct {
	field    fieldKey
	function *ssa.Function
	address  summary.Path
	report   *Report
}

func (p *Program) checkSecondOwners() []*Report {
	var reports []*Report
	for _, found := range p.secondOwners {
		site, closed := p.closedFields[found.field]
		_, related := p.relations[found.field]
		effects := p.summaryOfBody(found.function)
		if !closed || related || effects == nil || slices.ContainsFunc(reports, found.report.repeats) ||
			slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return within(found.address, store.Path) }) {
			continue
		}
		found.report.Related = []Step{{site, "its holder closes it here"}}
		reports = append(reports, found.report)
	}
	return reports
}

// closers returns the exported Close methods of the package.
func (p *Program) closers() []*ssa.Function {
	return slices.DeleteFunc(slices.Clone(p.functions), func(function *ssa.Function) bool {
		name := function.Name()
		return function.Signature.Recv() == nil || !token.IsExported(name) || !IsCloseName(name) || len(words(name)) > 1 ||
			p.isTest(function) || p.summaryOfBody(function) == nil
	})
}

func receiverKey(function *ssa.Function) string {
	if receiver := function.Signature.Recv(); receiver != nil {
		return typeKey(receiver.Type())
	}
	return ""
}

// checkStaleGuards reports a Close that leaves set a field which other methods test for nil to learn that it has run.
func (p *Program) checkStaleGuards() []*Report {
	var reports []*Report
	for _, closer := range p.closers() {
		effects := p.summaryOfBody(closer)
		for _, method := range p.functions {
			tests := p.summaryOfBody(method)
			if method == closer || tests == nil || receiverKey(method) != receiverKey(closer) {
				continue
			}
			closedTests := slices.DeleteFunc(slices.Clone(tests.Needs), func(need summary.Need) bool { return !need.Closed || need.Inner })
			if len(closedTests) != 1 {
				continue
			}
			need := closedTests[0]
			field := directField(need.Guard.Path)
			at := slices.IndexFunc(effects.Releases, func(release summary.Release) bool { return within(release.Path, need.Guard.Path) })
			if field == "" || at < 0 || !need.Guard.Equal || need.Guard.Value != 0 || p.isEverCleared(receiverKey(closer), field) ||
				slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return within(need.Guard.Path, store.Path) }) {
				continue
			}
			reports = append(reports, &Report{
				Rule: rules.UseAfterClose, Pos: p.Positions[need.Site], Function: method,
				Message: fmt.Sprintf("`%s` takes a nil `%s` to mean closed, but `%s` closes it and leaves it set, so it is used after that", method.Name(), field, closer.Name()),
				Advice:  fmt.Sprintf("Set `%s` to nil in `%s`.", field, closer.Name()),
				Related: []Step{{p.Site(closer.Pos()), "`" + closer.Name() + "` leaves it set"}, {effects.Releases[at].Site, "it is closed here"}},
			})
			break
		}
	}
	return slices.DeleteFunc(reports, func(report *Report) bool { return !report.Pos.IsValid() })
}

func (p *Program) isEverCleared(typ, field string) (cleared bool) {
	for _, function := range p.functions {
		eachInstruction(function, func(instruction ssa.Instruction) {
			store, ok := instruction.(*ssa.Store)
			if !ok {
				return
			}
			address, isField := store.Addr.(*ssa.FieldAddr)
			if _, isNil := store.Val.(*ssa.Const); isField && isNil && typeKey(address.X.Type()) == typ {
				fields, _ := structAt(address.X.Type())
				cleared = cleared || fields.Field(address.Field).Name() == field
			}
		})
	}
	return cleared
}

// checkOrphans reports a finalizer that hands C the handle of a parent which can have been closed by hand.
func (p *Program) checkOrphans() []*Report {
	var reports []*Report
	for _, h := range p.finalizers {
		fields, _ := structAt(h.typ)
		for _, use := range h.effects.Uses {
			field, rest, ok := strings.Cut(strings.TrimPrefix(string(use.Path), "p0."), "*")
			at := slices.IndexFunc(slices.Collect(fields.Fields()), func(v *types.Var) bool { return v.Name() == field })
			if !ok || at < 0 || directField(summary.Path("p0"+rest)) == "" || slices.ContainsFunc(use.Guards, func(guard summary.Guard) bool {
				return strings.HasPrefix(string(guard.Path), "p0."+field+"*.")
			}) {
				continue
			}
			for _, closer := range p.closers() {
				effects := p.summaryOfBody(closer)
				frees := slices.IndexFunc(effects.Releases, func(release summary.Release) bool {
					return release.Path == summary.Path("p0"+rest) && release.Kind == model.Memory && release.On != 0
				})
				// A Close that reaches further may well close the children.
				if receiverKey(closer) != typeKey(fields.Field(at).Type()) || frees < 0 || len(effects.Escapes) > 0 || len(closer.Blocks) > 5 {
					continue
				}
				report := &Report{
					Rule: rules.Finalizer, Pos: h.pos, Function: h.function,
					Message: fmt.Sprintf("this finalizer gives C the handle of `%s`, which its `%s` may have freed by then", field, closer.Name()),
					Advice:  "Let the parent close its children, or have them check its state under a lock.",
					Related: []Step{{effects.Releases[frees].Site, "the parent's handle is freed here"}, {use.Site, "the finalizer uses it here"}},
				}
				if !slices.ContainsFunc(reports, report.repeats) {
					reports = append(reports, report)
				}
			}
		}
	}
	p.finalizers = nil
	return reports
}

// finalizer is a finalizer whose function is known.
type finalizer struct {
	typ      types.Type
	effects  *summary.Function
	function *ssa.Function // that sets it
	pos      token.Pos
}
