package flow

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/rules"
)

func isFile(t *term) bool { return t != nil && typeKey(t.typ) == "os.File" }

func (r *run) markDescriptor(descriptor, file *term) {
	life := r.changeLife(descriptor)
	life.rawOf, life.linkedAt = file, r.site()
	if file.typ == nil && file.kind != constant {
		file.typ = r.program.typeNamed("os.File")
	}
	report := r.newReport(rules.KeepAlive,
		fmt.Sprintf("the descriptor of %s outlives the file, whose finalizer will close it", r.describe(file)),
		"Keep the file beside the descriptor, or duplicate the descriptor.")
	r.path.files = appended(r.path.files, sharing{file, descriptor, report})
}

// newFile makes file a second owner of a descriptor, unless the first gives it up.
func (r *run) newFile(file, descriptor *term) {
	r.use(descriptor, using{})
	name := r.describe(descriptor)
	const advice = "Duplicate the descriptor first, or let only one of them close it."
	if first := descriptor.life.rawOf; first != nil && first.root().kind != global && isFile(first) {
		report := r.newReport(rules.DoubleClose, fmt.Sprintf("`os.NewFile` makes a second owner of the descriptor of %s, and each will close it", r.describe(first)), advice)
		report.Related = []Step{{descriptor.life.linkedAt, "the descriptor is taken here"}}
		r.report(report)
		return
	}
	r.takeDescriptor(descriptor, r.site())
	life := r.changeLife(descriptor)
	life.file, life.taken = file, false
	life = r.changeLife(file)
	life.adopts, life.linkedAt = descriptor, r.site()
	dropped := r.newReport(rules.Finalizer, fmt.Sprintf("the file made from %s is dropped while the descriptor lives on, so its finalizer will close the descriptor", name), advice)
	r.path.files = appended(r.path.files, sharing{file, descriptor, dropped})
	if _, key, ok := fieldOf(descriptor); ok && descriptor.path != "" {
		report := r.newReport(rules.Finalizer, fmt.Sprintf("`os.NewFile` makes a second owner of %s, so the file's finalizer closes what its holder also closes", name), advice)
		r.program.secondOwners = append(r.program.secondOwners, secondOwner{key, r.function, descriptor.base.path, report})
	}
}

// checkSecondOwner reports a raw close of a descriptor that an os.File will close too.
func (r *run) checkSecondOwner(closed *closing) {
	t := closed.term
	if closed.throughFile || t.life.taken && (r.path.failing || closed.inner == t.life.linkedAt) {
		return // a callee that has failed may not have got as far
	}
	if _, key, ok := fieldOf(t); ok && t.path != "" && closed.inner.Line == 0 {
		r.program.closedFields[key] = r.site()
	}
	file := t.life.file
	if file == nil {
		file = t.life.rawOf
	}
	if file == nil || file.isZero() || file.root().kind == global || t.life.file == nil && t.kind != loaded && !isFile(file) {
		return
	}
	if _, _, ofOwner := fieldOf(t); ofOwner && t.life.linkedAt.Line == 0 || r.inTest() && t.life.file == nil {
		return
	}
	name := "the descriptor of " + r.describe(file)
	if t.life.taken {
		name = r.describe(t) + ", of which an `os.File` was made,"
	}
	report := r.newReport(rules.DoubleClose,
		fmt.Sprintf("%s is closed by number, and the file closes it too, by when the number may belong to another file", name),
		"Close only the file, or duplicate the descriptor first.")
	report.Related, report.Inner = []Step{{t.life.linkedAt, "the file and the number come to share a descriptor here"}}, closed.inner
	report.cause = closed.pos
	r.report(report)
}

// sharing is a call of os.NewFile or File.Fd, and what to report if the descriptor outlives the file.
type sharing struct {
	file, descriptor *term
	report           *Report
}

// checkDescriptors reports, at an exit, a descriptor that lives on after the file that owns it was dropped or closed.
func (r *run) checkDescriptors(results []*term) {
	for _, pair := range r.path.files {
		file, descriptor := pair.file, pair.descriptor
		if r.path.failing || r.inTest() || file.kind != opaque || file.path != "" || file.clobbered || r.survives(file, results) ||
			descriptor.kind == constant || !r.survives(descriptor, results) || descriptor.life.closed != nil && descriptor.life.file == nil {
			continue
		}
		switch closed := file.life.closed; {
		case closed == nil && slices.Contains(r.parameters, descriptor) && !token.IsExported(r.function.Name()):
			// Its callers are told that it takes the descriptor.
		case closed == nil:
			r.report(pair.report)
		case closed.certain() && descriptor.path == "" && slices.ContainsFunc(results, func(result *term) bool { return r.reaches(result, descriptor) }):
			name := r.describe(file)
			report := r.newReportAt(closed.pos, rules.UseAfterClose,
				fmt.Sprintf("the descriptor of %s is returned, but the file is closed before anyone can use it", name), "Return the file, or a duplicate of the descriptor.")
			report.Related = []Step{{r.program.Site(pair.report.Pos), "the file and the number share a descriptor from here"}}
			r.report(report)
		}
	}
}

// closeAdopted releases what a handle that has just been closed takes with it.
func (r *run) closeAdopted(t *term, how releasing) {
	adopted := releasing{repeat: model.RepeatFails, by: how.by, fate: how.fate, inner: t.life.linkedAt, maySkip: how.maySkip, guards: how.guards}
	if isFile(t) {
		adopted.kind, adopted.repeat, adopted.throughFile = model.Descriptor, harmful, true
	}
	r.release(t.life.adopts, adopted)
}

// takeDescriptor notes that a callee has made a file from a descriptor.
func (r *run) takeDescriptor(descriptor *term, site summary.Site) {
	life := r.changeLife(descriptor)
	life.file, life.linkedAt, life.taken = r.nonNil(opaque, nil), site, true
	if descriptor.isEntry() && loadCount(descriptor.path) == 0 {
		if here := r.controls(false); !here.hidden && len(here.guards) == 0 {
			r.effects.Takes = addEffect(r.effects.Takes, summary.Borrow{Owner: descriptor.path, Site: site})
		}
	}
}
