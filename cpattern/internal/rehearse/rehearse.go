// Package rehearse runs a sequence of shutdown from the top down, into its callees, to find the steps that come too late.
//
// A summary forgets what lies behind a function pointer, a container or a pointer back to the owner. A rehearsal keeps
// no summary and no paths: it has one memory, and runs each callee anew with the arguments that it gets.
package rehearse

import (
	"github.com/teardownlint/teardown/cpattern/internal/evidence"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/internal/names"
)

// Stage is what the rehearsals of one program share.
type Stage struct {
	Program *link.Program
	work    int // of the present rehearsal, in ops

	isAbove  func(function, sequence *link.Function) bool
	compiler compiler
	scripts  map[*link.Function]*script
	size     int // of the scripts, in ops
	roles    map[ir.Name]names.CRoles
	lessons  map[*link.Function]evidence.Lesson
	// present is the rehearsal under way, and readers has the last sequence that read each unit.
	present evidence.Rehearsal
	readers []*link.Function
	trusts  map[trustees][]trust

	census

	memory
	registers []value
	reached   []bool
}

// These bound the memory for scripts and the work on one sequence, in ops.
const maxKeptOps, maxWork = 1 << 20, 1 << 20

// NewStage returns one for the program. isAbove reports whether a function lies in a layer that ends before a sequence's own.
func NewStage(program *link.Program, isAbove func(function, sequence *link.Function) bool) *Stage {
	return &Stage{
		Program: program, isAbove: isAbove, scripts: map[*link.Function]*script{}, roles: map[ir.Name]names.CRoles{},
		lessons: map[*link.Function]evidence.Lesson{}, readers: make([]*link.Function, len(program.Units)), trusts: map[trustees][]trust{},
	}
}

// run is the rehearsal of one sequence, up to one of its exits. Each of its calls is a step.
type run struct {
	*Stage
	sequence *link.Function
	root     *frame
	// mainLine are the blocks that lead to one exit. What the others end is not ended on the way there.
	mainLine []bool
	// owned has the records that the sequence is given, and extinct those of which it has freed all.
	owned             map[ir.Name]thingID
	extinct           map[ir.Name]*end
	firstEnd, lastEnd int32
	// unseen is when a call through a pointer was last not followed.
	unseen int32
	// wide says that what has ended can be reached without being passed.
	wide bool
	// These are the globals through which something has ended, those that were given a constant, and those that the present call has named.
	ended, flagged, touched summary.GlobalFilter
	// endsProgram says that main runs the sequence, so that it has no second record like the one that it is given.
	endsProgram bool
	lapses      []lapse

	// workLimit is the work at which it follows no more calls.
	workLimit int
	visits    map[visit]visited // of the present step
}

// IsSequence reports whether a function is named for shutdown, or is main, and has calls enough to get their order wrong.
func (s *Stage) IsSequence(function *link.Function) bool {
	return len(function.Callees)+len(function.Dispatched()) > min(len(function.Params), 1) && !function.Alternative && !function.Foreign &&
		(function.IsMain() || function.Destructor || s.rolesOf(function.Name).Has(names.RoleTearsDown) && names.IsCShutdown(function.Name.String()))
}

// Rehearse finds what is wrong with the order of a function's calls. A panic costs only that.
func (s *Stage) Rehearse(sequence *link.Function) (rehearsal evidence.Rehearsal) {
	s.present, s.work = evidence.Rehearsal{Sequence: sequence}, 0
	defer func() {
		if cause := recover(); cause != nil {
			s.present.Gaps = append(s.present.Gaps, evidence.Panicked(sequence, cause))
		}
		rehearsal = s.present
		rehearsal.Work = s.work
	}()
	s.present.Lapses = s.lapsesOf(sequence)
	return rehearsal
}

// Learn takes over from a rehearsal that is not run again.
func (s *Stage) Learn(lessons []evidence.Lesson) {
	for _, lesson := range lessons {
		s.lessons[lesson.Function] = lesson
	}
}

func (s *Stage) noteRead(unit *link.Unit) {
	if s.readers[unit.Index] != s.present.Sequence {
		s.readers[unit.Index], s.present.Units = s.present.Sequence, append(s.present.Units, int32(unit.Index))
	}
}

func (s *Stage) lapsesOf(sequence *link.Function) (lapses []evidence.Lapse) {
	if s.size > maxKeptOps {
		s.scripts, s.size = map[*link.Function]*script{}, 0
	}
	var found []lapse
	own := s.scriptOf(sequence)
	for _, exit := range own.mainExits() {
		s.reset()
		r := &run{
			Stage: s, sequence: sequence, root: &frame{script: own, function: sequence}, mainLine: own.waysTo(exit), lapses: found,
			owned: map[ir.Name]thingID{}, extinct: map[ir.Name]*end{}, workLimit: s.work + maxWork,
			endsProgram: len(sequence.Params) > 0 && s.isNearMain(sequence, 2),
		}
		r.play(r.root)
		found = r.lapses
	}
	for _, l := range found {
		// The calls of one macro are one step.
		if l.Cause, l.Use = s.hopsOf(l.cause), s.hopsOf(l.use); l.Cause[0].Span != l.Use[0].Span {
			lapses = append(lapses, l.Lapse)
		}
	}
	return lapses
}

func (r *run) beginStep(f *frame, roles names.CRoles) {
	r.visits, f.room = reused(r.visits), maxDepth
	if roles.Has(names.RoleTearsDown) {
		return
	}
	if roles.Has(names.RoleStarts) || r.isBeforeShutdown(f, roles) {
		r.forgetEnds()
	}
	if r.firstEnd == 0 {
		f.room = glanceDepth
	}
}

func (r *run) endStep(f *frame, roles names.CRoles) {
	if r.stepStart = r.tick(); r.isBeforeShutdown(f, roles) {
		r.horizon, f.open = r.stepStart, nil
	}
}

// isBeforeShutdown reports whether a call shows that main is still starting, or at work. Nothing that it has done so far is known after that.
func (r *run) isBeforeShutdown(f *frame, roles names.CRoles) bool {
	return r.sequence.IsMain() && !roles.Has(names.RoleTearsDown) && (roles.Has(names.RoleStarts|names.RoleRuns) || f.blocks[f.position].inLoop)
}

// forgetEnds is for a step that may make things anew.
func (r *run) forgetEnds() {
	if r.firstEnd != 0 {
		for i := range r.things {
			r.things[i].end = nil
		}
		clear(r.extinct)
		r.firstEnd, r.wide = 0, false
	}
}

func (s *Stage) scriptOf(function *link.Function) *script {
	if s.noteRead(function.Unit); s.scripts[function] == nil {
		s.scripts[function] = s.compiler.compile(s.Program, function)
		s.size += len(s.scripts[function].ops)
	}
	return s.scripts[function]
}

func (s *Stage) rolesOf(name ir.Name) names.CRoles {
	roles, known := s.roles[name]
	if !known && name != 0 {
		roles = names.CRolesIn(name.String())
		s.roles[name] = roles
	}
	return roles
}
