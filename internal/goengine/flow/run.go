package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
)

// run follows the paths of one function, depth first, with closures inlined and other calls summarized.
type run struct {
	program    *Program
	function   *ssa.Function
	parameters []*term
	constants  map[int64]*term
	globals    map[*ssa.Global]*term
	touched    []*term // the globals, in the order met
	logOutput  *term   // stands for where the standard loggers write

	path      path
	trail     []undo
	slotTrail []slotUndo
	states    map[statePoint][]uint64
	contexts  map[statePoint]int

	steps, dispatches int
	clock, walks      int32
	truncated         bool
	looped            bool

	effects effects
	reports []*Report
	raws    []*rawUse
	scoped  []token.Pos // deferred releases of what is stored only for the length of the call
}

// path is the part of the state that belongs to no term. Its slices are only ever extended by appended.
type path struct {
	frame        *frame
	block        *ssa.BasicBlock
	pos          token.Pos
	returnsAt    token.Pos
	callee       string // for messages
	defers       []deferred
	closings     []*closing
	poisons      []*term
	assumed      []summary.Guard
	writers      []*term
	hooks        []*hooking
	loans        []loan
	unkept       []pendingUse
	staged       []*term // owners whose raw handles were put into C memory
	children     []child
	handles      []handleAddress
	files        []sharing
	locks        []string
	waited       []*term
	onFailure    []*Report
	onSuccess    []*Report
	calledAt     int32
	blockedAt    int32
	ignoresError bool // the current call returns an error that is dropped
	picked       bool // an integer was found equal to a constant on this turn of a loop
	failing      bool // some error has been found set
	unsure       bool // since then, a call that might not return
	doomed       bool // and one that is named as if it does not
	deferring    bool
	inOnce       bool
	stopped      bool
	retained     bool
}

func appended[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

// frame is one activation of the function or of a closure in it.
type frame struct {
	function *ssa.Function
	info     *functionInfo
	slots    []*term
	entries  []uint8
	caller   *frame
	from     *ssa.BasicBlock // of the caller
	site     ssa.Instruction
	context  int
	depth    int
	outer    uint64 // the hash of the callers' values
	fate     summary.Fate
	resume   func(results []*term)
}

type undo struct {
	term *term
	old  state
}

type slotUndo struct {
	slot **term
	old  *term
}

type statePoint struct {
	context int
	at      ssa.Instruction
}

// try runs one alternative and takes back all that it changed.
func (r *run) try(alternative func()) {
	saved, states, slots := r.path, len(r.trail), len(r.slotTrail)
	alternative()
	for _, entry := range slices.Backward(r.trail[states:]) {
		entry.term.state = entry.old
	}
	for _, entry := range slices.Backward(r.slotTrail[slots:]) {
		*entry.slot = entry.old
	}
	r.path, r.trail, r.slotTrail = saved, r.trail[:states], r.slotTrail[:slots]
}

func (r *run) bind(f *frame, value ssa.Value, t *term) {
	slot := f.info.slots[value]
	r.slotTrail = append(r.slotTrail, slotUndo{&f.slots[slot], f.slots[slot]})
	f.slots[slot] = t
	if t.kind == constant {
		return
	}
	if t.typ == nil {
		t.typ = value.Type()
	}
	if inner := t.unbox(); f.caller == nil {
		inner.lastUse = max(inner.lastUse, f.info.lastUse[slot])
	}
}

// start runs function on the arguments, captured variables last, and calls resume for each way that it returns.
func (r *run) start(function *ssa.Function, args []*term, site ssa.Instruction, fate summary.Fate, resume func([]*term)) {
	info := r.program.info(function)
	f := &frame{
		function: function, info: info, caller: r.path.frame, from: r.path.block, site: site, fate: fate, resume: resume,
		slots: make([]*term, len(info.lastUse)), entries: make([]uint8, len(function.Blocks)),
	}
	if f.caller != nil {
		point := statePoint{f.caller.context, site}
		if r.contexts[point] == 0 {
			r.contexts[point] = len(r.contexts) + 1
		}
		f.context, f.depth, f.outer = r.contexts[point], f.caller.depth+1, r.hashFrame(f.caller, f.from)
	}
	for i, parameter := range function.Params {
		r.bind(f, parameter, args[i])
	}
	for i, variable := range function.FreeVars {
		r.bind(f, variable, args[len(function.Params)+i])
	}
	r.execute(f, function.Blocks[0], 0)
}

// enter follows an edge, unless a path in the same state has been there.
func (r *run) enter(f *frame, from, block *ssa.BasicBlock) {
	if len(r.path.loans) > 0 && leavesLoop(block) {
		r.leaveLoop(block)
	}
	if len(block.Preds) == 1 {
		r.execute(f, block, 0)
		return
	}
	if f.entries[block.Index] >= maxEntries {
		return
	}
	// Coming round again is a new state, since the first test of a loop may have been known to hold.
	repeats := block.Dominates(from)
	if repeats {
		r.looped = true
		r.endIteration(block)
	}
	edge := slices.Index(block.Preds, from)
	var incoming []*term
	for _, instruction := range block.Instrs {
		phi, ok := instruction.(*ssa.Phi)
		if !ok {
			break
		}
		incoming = append(incoming, r.value(f, phi.Edges[edge]))
	}
	for i, t := range incoming {
		r.bind(f, block.Instrs[i].(*ssa.Phi), t)
	}
	if r.isNew(f, block, block.Instrs[0], r.hashSlots(f, f.info.of(block).live)+bit(repeats)) {
		f.entries[block.Index]++
		r.execute(f, block, len(incoming))
		f.entries[block.Index]--
	}
}

// isNew records the state at a point where paths meet. Two paths are the same there
// if they agree on the handles, and on the values that later tests look at.
func (r *run) isNew(f *frame, block *ssa.BasicBlock, at ssa.Instruction, hash uint64) bool {
	hash = mix(hash, f.outer)
	var events uint64
	for _, closed := range r.path.closings {
		t := closed.term
		if t.life.closed == closed && (f.caller != nil || t.kind == loaded || t.path != "" || t.lastUse >= f.info.order[block.Index]) {
			events += mix(uint64(closed.pos), bit(closed.perhaps))
		}
	}
	for _, call := range r.path.defers {
		events |= 1 << 63
		if call.matters {
			hash ^= mix(uint64(call.instruction.Pos()), 1)
		}
	}
	for _, writer := range r.path.writers {
		events += mix(uint64(writer.pos), 2+bit(writer.life.dirty))
	}
	for _, raw := range r.path.unkept {
		if !raw.kept {
			events ^= mix(uint64(raw.pos), 4)
		}
	}
	for _, hook := range r.path.hooks {
		events += mix(uint64(hook.pos), 5)
	}
	hash = mix(mix(hash, events), uint64(len(r.path.staged)<<24+len(r.path.poisons)+len(r.path.loans)<<8+len(r.path.onSuccess)<<16))
	point := statePoint{f.context, at}
	known := r.states[point]
	if slices.Contains(known, hash) {
		return false
	}
	if len(known) >= maxStates {
		r.truncated = true
		return false
	}
	r.states[point] = append(known, hash)
	return true
}

// hashFrame hashes the watched values of a frame that is in the middle of block.
func (r *run) hashFrame(f *frame, block *ssa.BasicBlock) uint64 {
	hash := f.outer
	for _, value := range f.info.watched {
		if slot := f.info.slots[value]; f.slots[slot] != nil && f.info.lastUse[slot] >= f.info.order[block.Index] {
			hash = mix(hash, hashTerm(f.slots[slot]))
		}
	}
	return hash
}

func (r *run) hashSlots(f *frame, slots []int) uint64 {
	var hash uint64
	for _, slot := range slots {
		if t := f.slots[slot]; t != nil {
			hash = mix(hash, hashTerm(t))
		}
	}
	return hash
}

func hashTerm(t *term) uint64 {
	if t.kind == allocation && t.content != nil {
		t = t.content
	} else if t.kind == allocation && t.life.closed == nil {
		return bit(t.zeroed && !t.clobbered) << 1 // a variable that was never assigned
	}
	hash := bit(t.nonZero) | bit(t.isZero())<<1 | bit(t.failed())<<2 | bit(t.unbox().life.closed != nil)<<3
	if t.kind == closure {
		hash |= uint64(t.function.Pos()) << 8
	}
	return hash
}

func mix(a, b uint64) uint64 {
	x := (a ^ b*0x9e3779b97f4a7c15 ^ 0x2545f4914f6cdd1d) * 0xbf58476d1ce4e5b9
	return x ^ x>>29
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
