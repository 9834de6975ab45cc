package checks

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/goengine/docket"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

// sharedDescriptor reports a descriptor that has two owners, or that outlives the os.File which closes it.
func sharedDescriptor(on *event.Bus) {
	d := &descriptors{closedFields: map[shape.FieldKey]summary.Site{}}
	on.Begin.Do(func(p event.Path, _ event.Begin) {
		d.files = slices.DeleteFunc(d.files, func(made fileOfField) bool { return made.function == p.Function() })
	})
	on.NewFile.Do(d.checkNewFile)
	on.Released.Do(d.checkClosedByNumber)
	on.Return.Do(checkOutlived)
	on.End = append(on.End, d.checkFields)
}

// descriptors is what the functions of a package do with the descriptors in fields.
type descriptors struct {
	files        []fileOfField
	closedFields map[shape.FieldKey]summary.Site
}

// fileOfField is an os.NewFile on a descriptor that is held in a field.
type fileOfField struct {
	field    shape.FieldKey
	function *ssa.Function
	address  summary.Path
	found    *docket.Candidate
}

const duplicateFirst = "Duplicate the descriptor first, or let only one of them close it."

func (d *descriptors) checkNewFile(p event.Path, e event.NewFile) {
	if first := state.OwningFile(e.Descriptor); first != nil {
		found := candidate(p, rules.DoubleClose,
			fmt.Sprintf("`os.NewFile` makes a second owner of the descriptor of %s, and each will close it", describe(p, first)), duplicateFirst)
		found.Related = []docket.Step{step(e.Descriptor.Life.LinkedAt, "the descriptor is taken here")}
		p.Report(found)
	} else if _, key, ok := state.FieldOf(e.Descriptor); ok && e.Descriptor.Path != "" {
		found := candidate(p, rules.Finalizer,
			fmt.Sprintf("`os.NewFile` makes a second owner of %s, so the file's finalizer closes what its holder also closes", describe(p, e.Descriptor)), duplicateFirst)
		d.files = append(d.files, fileOfField{key, p.Function(), e.Descriptor.Base.Path, found})
	}
}

// checkFields reports a file that is made from a field which some function closes too.
func (d *descriptors) checkFields(p event.Package) (candidates []*docket.Candidate) {
	for _, made := range slices.Clone(d.files) {
		site, closed := d.closedFields[made.field]
		effects := p.SummaryOfBody(made.function)
		if closed && !p.IsRelated(made.field) && effects != nil &&
			!slices.ContainsFunc(effects.Stores, func(store summary.Store) bool { return summary.Within(made.address, store.Path) }) {
			made.found.Related = []docket.Step{step(site, "its holder closes it here")}
			candidates = append(candidates, made.found)
		}
	}
	return candidates
}

// checkClosedByNumber reports a raw close of a descriptor that an os.File will close too.
func (d *descriptors) checkClosedByNumber(p event.Path, closed *state.Closing) {
	t := closed.Term
	if closed.Kind != model.Descriptor || closed.ThroughFile || t.Life.Taken && closed.Inner == t.Life.LinkedAt {
		return
	}
	takerFailed := t.Life.Taken && p.Now().Failing // so it may not have got as far
	holder, key, inField := state.FieldOf(t)
	if inField && t.Path != "" && closed.Inner.Line == 0 && !takerFailed && !lacksFile(holder) {
		d.closedFields[key] = p.Site(p.Now().Pos)
	}
	file := cmp.Or(t.Life.File, t.Life.RawOf)
	if file == nil || file.IsZero() || file.Root().Kind == state.Global || t.Life.File == nil && t.Kind != state.Loaded && !state.IsFile(file) ||
		inField && t.Life.LinkedAt.Line == 0 {
		return
	}
	name := "the descriptor of " + describe(p, file)
	if t.Life.Taken {
		name = describe(p, t) + ", of which an `os.File` was made,"
	}
	found := candidate(p, rules.DoubleClose,
		fmt.Sprintf("%s is closed by number, and the file closes it too, by when the number may belong to another file", name),
		"Close only the file, or duplicate the descriptor first.")
	found.Related = []docket.Step{step(t.Life.LinkedAt, "the file and the number come to share a descriptor here")}
	found.Inner, found.Cause = closed.Inner, closed.Pos
	found.Doubts.AddIf(doubt.GoFailingPath, takerFailed)
	found.Doubts.AddIf(doubt.GoTestMisuse, p.InTest() && t.Life.File == nil)
	p.Report(found)
}

// lacksFile reports whether this path has found a field for an os.File empty, so that none has been made yet.
func lacksFile(holder *state.Term) bool {
	return slices.ContainsFunc(holder.Parts, func(cell *state.Term) bool {
		return cell.Kind == state.Member && state.IsFile(cell.Initial) && cell.Initial.IsZero()
	})
}

// checkOutlived reports a descriptor that lives on after the file that owns it was dropped or closed.
func checkOutlived(p event.Path, e event.Return) {
	for _, pair := range p.Now().Files {
		file, descriptor := pair.File, pair.Descriptor
		if !e.MaySucceed() || file.Kind != state.Opaque || file.Path != "" || file.Clobbered || p.Survives(file, e.Results) ||
			descriptor.Kind == state.Constant || !p.Survives(descriptor, e.Results) || descriptor.Life.Closed != nil && descriptor.Life.File == nil {
			continue
		}
		if found := outlived(p, pair, e.Results); found != nil {
			found.Doubts.AddIf(doubt.GoFailingPath, p.Now().Failing)
			found.Doubts.AddIf(doubt.GoTestLifetime, p.InTest())
			p.Report(found)
		}
	}
}

func outlived(p event.Path, pair state.Sharing, results []*state.Term) *docket.Candidate {
	switch closed := pair.File.Life.Closed; {
	case closed == nil && slices.Contains(p.Parameters(), pair.Descriptor) && !token.IsExported(p.Function().Name()):
		// Its callers are told that it takes the descriptor.
	case closed == nil && pair.NewFile:
		return candidateAt(p, pair.Pos, rules.Finalizer,
			fmt.Sprintf("the file made from %s is dropped while the descriptor lives on, so its finalizer will close the descriptor", describe(p, pair.Descriptor)), duplicateFirst)
	case closed == nil:
		return candidateAt(p, pair.Pos, rules.KeepAlive,
			fmt.Sprintf("the descriptor of %s outlives the file, whose finalizer will close it", describe(p, pair.File)),
			"Keep the file beside the descriptor, or duplicate the descriptor.")
	case closed.Certain() && pair.Descriptor.Path == "" && slices.ContainsFunc(results, func(result *state.Term) bool { return p.Reaches(result, pair.Descriptor) }):
		found := candidateAt(p, closed.Pos, rules.UseAfterClose,
			fmt.Sprintf("the descriptor of %s is returned, but the file is closed before anyone can use it", describe(p, pair.File)),
			"Return the file, or a duplicate of the descriptor.")
		found.Related = []docket.Step{step(p.Site(pair.Pos), "the file and the number share a descriptor from here")}
		return found
	}
	return nil
}
