package flow

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
)

type termKind uint8

const (
	opaque     termKind = iota // a parameter, a result, or anything else that is not looked into
	constant                   // nil and false are 0, and true is 1
	allocation                 // a variable, or the result of new or make
	global                     // the address of a package-level variable
	member                     // the address of a field or element of base
	loaded                     // what the address base held when it was first read
	box                        // an interface that holds base
	closure                    // function, with items bound
	tuple                      // items
	equality                   // base == other
	ordering                   // base < other
	negation                   // !base
	length                     // len(base)
)

// term is an abstract value. Variables and fields point at terms, so aliases need no rules of their own.
// Only its state changes, and always through the trail, which lets a path be taken back.
type term struct {
	kind        termKind
	stale       bool // read after unknown code could have changed it
	ofState     bool // computed from a field of an entry value
	received    bool // from a channel
	plainError  bool // made by errors.New or fmt.Errorf
	fromC       bool // returned by a C function
	sealed      bool // a box through which nothing can be closed or flushed
	index       int32
	lastUse     int32 // the last block, in reverse postorder, that can name it
	bornAt      int32 // when a call returned it
	seen        int32
	pos         token.Pos // with index, the call that gave it
	value       int64
	name        string       // of a member, parameter or variable
	path        summary.Path // set if it can be reached from a parameter on entry
	typ         types.Type
	dynamic     string // its dynamic type, by name, if a summary gave it
	base, other *term
	initial     *term // what an address held on entry
	failsWith   *term // the error with which it is nil
	implies     *term // an error that is set if this is true
	function    *ssa.Function
	items       []*term
	parts       []*term // the members, comparisons and length made from it so far
	state
}

// state is what one path knows of a term.
type state struct {
	content   *term // of an address
	former    *term // what was stored there before unknown code ran
	equals    *term
	life      *lifecycle
	storedAt  int32
	activeAt  int32 // when it was last given to a call
	nonZero   bool
	derefed   bool
	written   bool
	zeroed    bool
	clobbered bool
	volatile  bool // a closure out of sight writes it
	matched   bool // an error that was found to be a particular one
	used      bool
	drained   bool // read to its end
}

// lifecycle is the part of the state that only handles and their holders have. It is copied on write.
type lifecycle struct {
	closed    *closing
	poisoned  *closing // for an address: the Close that stored its content
	wraps     *term
	adopts    *term
	rawOf     *term // the object whose descriptor or address this is
	file      *term // the os.File that was made from this descriptor
	named     *term // the path with which a file was created
	keeps     []*term
	linkedAt  summary.Site
	buffers   model.Buffering
	dirty     bool
	unended   bool // flushed, but without the trailer that its format needs
	hook      *hooking
	disarmed  bool
	copiedAt  token.Pos
	pinnedAt  token.Pos
	lentAt    token.Pos
	earlyUse  *Report // what to report if an error turns out to be set, or a writer to be dropped
	givenAway bool
	taken     bool // file was made by a callee
	inferred  bool // buffers is a guess from the signature of its constructor
}

var noLifecycle = new(lifecycle)

func (r *run) newTerm(kind termKind, typ types.Type) *term {
	return &term{kind: kind, typ: typ, state: state{life: noLifecycle}}
}

func (r *run) unknown() *term { return r.newTerm(opaque, nil) }

func (r *run) nonNil(kind termKind, typ types.Type) *term {
	t := r.newTerm(kind, typ)
	t.nonZero = true
	return t
}

func (r *run) constant(value int64) *term {
	t := r.constants[value]
	if t == nil {
		t = r.newTerm(constant, nil)
		t.value, t.equals, t.nonZero = value, t, value != 0
		r.constants[value] = t
	}
	return t
}

func (r *run) boolean(value bool) *term {
	if value {
		return r.constant(1)
	}
	return r.constant(0)
}

// change returns the state of t for writing. Constants are shared, so what is written to them is lost.
func (r *run) change(t *term) *state {
	if t.kind == constant {
		return &state{life: noLifecycle}
	}
	r.trail = append(r.trail, undo{t, t.state})
	return &t.state
}

func (r *run) changeLife(t *term) *lifecycle {
	life := *t.life
	r.change(t).life = &life
	return &life
}

// unbox returns the value inside an interface, if it is known.
func (t *term) unbox() *term {
	for t.kind == box {
		t = t.base
	}
	return t
}

// object returns the allocation that t points into.
func (t *term) object() *term {
	t = t.unbox()
	for t.kind == member {
		t = t.base
	}
	return t
}

// anchor returns the nearest term with a path through which t was reached, or nil.
func (t *term) anchor() *term {
	for t.path == "" {
		if t.kind != member && t.kind != loaded {
			return nil
		}
		t = t.base
	}
	return t
}

// root returns the term from which t was reached by fields and loads.
func (t *term) root() *term {
	for t = t.unbox(); t.kind == member || t.kind == loaded; {
		t = t.base
	}
	return t
}

// isEntry reports whether t is certainly a value that the caller passed in.
func (t *term) isEntry() bool { return t.path != "" && !t.stale }

// failed reports whether t is the nil result of a call that has failed on this path.
func (t *term) failed() bool {
	return t.failsWith != nil && !t.nonZero && t.failsWith.nonZero && !t.failsWith.matched
}

func (t *term) isZero() bool { return t.equals != nil && t.equals.value == 0 || t.failed() }

func (t *term) isNonZero() bool { return t.nonZero || t.derefed && !t.isZero() }

// member returns the address of a field or constant element of t.
func (r *run) member(t *term, name string) *term {
	t = t.unbox()
	for _, part := range t.parts {
		if part.kind == member && part.name == name && part.other == nil {
			return part
		}
	}
	part := r.nonNil(member, nil)
	part.base, part.name, part.stale = t, name, t.stale
	if t.path != "" {
		part.path = t.path + "." + summary.Path(name)
	}
	if t.kind != constant {
		t.parts = append(t.parts, part)
	}
	return part
}

// derive returns the one term of a kind that is made from t and other.
func (r *run) derive(kind termKind, t, other *term) *term {
	for _, part := range t.parts {
		if part.kind == kind && part.other == other {
			return part
		}
	}
	part := r.newTerm(kind, nil)
	part.base, part.other = t, other
	part.ofState = t.ofState || other != nil && other.ofState
	t.parts = append(t.parts, part)
	return part
}

func loadCount(path summary.Path) int { return strings.Count(string(path), "*") }
