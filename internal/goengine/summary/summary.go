// Package summary holds what is known of a Go function or type once its package has been analyzed.
// It is plain data, so it can be cached and passed between processes.
package summary

import (
	"encoding/json"

	"github.com/teardownlint/teardown/internal/model"
)

// Path names a value by how it is reached: a root, then steps. The root is "pN" for parameter N
// (the receiver first, captured variables last) or "rN" for result N. The step ".f" takes the
// address of field f, and "*" loads.
type Path string

// Site is a place in a source file.
type Site struct {
	File   string `json:"f,omitempty"`
	Line   int    `json:"l,omitempty"`
	Column int    `json:"c,omitempty"`
}

// Outcome selects calls by their error result. A function without one always succeeds.
type Outcome uint8

// Outcomes are bit sets.
const (
	Success Outcome = 1 << iota
	Failure
	Always = Success | Failure
)

// Guard is a test of an entry value against a constant, where nil and false are 0 and true is 1.
type Guard struct {
	Path  Path  `json:"p"`
	Value int64 `json:"v,omitempty"`
	Equal bool  `json:"e,omitempty"`
	// Likely guards, such as that a loop has something to go over, hold unless they are known not to.
	Likely bool `json:"l,omitempty"`
}

// Use is a use of an entry value that fails or crashes if the value is closed.
type Use struct {
	Path Path `json:"p"`
	// Method is set if the use calls it. Dynamic says that the call went through an interface.
	Method  string `json:"m,omitempty"`
	Dynamic bool   `json:"d,omitempty"`
	Flushes bool   `json:"f,omitempty"`
	// Racy says that it depends on what a channel gives, so only a release that runs beside it is sure to matter.
	Racy   bool    `json:"r,omitempty"`
	Guards []Guard `json:"g,omitempty"`
	Site   Site    `json:"s"`
}

// Release closes an entry value, or something that a result holds.
type Release struct {
	Path   Path         `json:"p"`
	Kind   model.Kind   `json:"k,omitempty"`
	Repeat model.Repeat `json:"r,omitempty"`
	// By is the function that releases. Dynamic says that it is a method called through an interface.
	By      string `json:"b,omitempty"`
	Dynamic bool   `json:"d,omitempty"`
	// Owner says that the value is not itself a resource, but has had its own Close called.
	Owner bool `json:"o,omitempty"`
	// On holds the outcomes for which the release is certain, given Guards. On others it may happen.
	On     Outcome `json:"on,omitempty"`
	Guards []Guard `json:"g,omitempty"`
	Error  Fate    `json:"e,omitempty"`
	// Blamed says that there is a finding already for the hook that it leaves armed.
	Blamed bool `json:"x,omitempty"`
	Site   Site `json:"s"`
}

// Fate is what becomes of the error of a release.
type Fate uint8

// An error that is compared with a sentinel counts as dropped.
const (
	Dropped Fate = iota
	Returned
	Reported
)

// Need is a value with which the function panics or fails at once.
type Need struct {
	Guard  Guard   `json:"n"`
	Panics bool    `json:"x,omitempty"`
	Tested bool    `json:"t,omitempty"` // by the function, as opposed to a nil dereference
	Sure   bool    `json:"y,omitempty"` // no branch but Guards stands before it
	Closed bool    `json:"c,omitempty"` // the error says that something is closed
	Inner  bool    `json:"i,omitempty"` // it is a callee that fails, and the function may go on
	Guards []Guard `json:"g,omitempty"`
	Site   Site    `json:"s"`
}

// Store is a write to the address Path: of the entry value From, of a constant, or of something unknown.
type Store struct {
	Path     Path    `json:"p"`
	From     Path    `json:"f,omitempty"`
	Constant *int64  `json:"c,omitempty"`
	Guards   []Guard `json:"g,omitempty"`
	// Unset says that a handle is stored, but not on every path that fails.
	Unset bool `json:"u,omitempty"`
}

// Link says that Holder wraps, or keeps a pointer to, Held.
type Link struct {
	Holder  Path            `json:"h"`
	Held    Path            `json:"p"`
	Wraps   bool            `json:"w,omitempty"`
	Buffers model.Buffering `json:"b,omitempty"`
	Adopts  bool            `json:"a,omitempty"` // closing Holder closes Held
	Raw     bool            `json:"r,omitempty"` // Holder is the descriptor of Held
	Owned   bool            `json:"o,omitempty"` // Holder is a raw handle that the hook of Held releases
	Borrows bool            `json:"l,omitempty"` // Holder dies with Held
	Steps   bool            `json:"s,omitempty"` // and at its next step
}

// End ends what an entry value has lent, on every path: it goes back to a pool, or takes a step.
type End struct {
	Path Path       `json:"p"`
	Kind model.Kind `json:"k"`
	Part bool       `json:"x,omitempty"` // it is a buffer of something else that goes back
	Site Site       `json:"s"`
}

// Scope is a parameter that is called with values which do not outlive the function. Lent has a bit for each.
type Scope struct {
	Function Path   `json:"p"`
	Lent     uint32 `json:"l"`
	Site     Site   `json:"s"`
}

// Hook is a call of runtime.SetFinalizer or runtime.AddCleanup.
type Hook struct {
	Object Path `json:"p"`
	// Function and Argument are set if they come from the caller.
	Function Path `json:"f,omitempty"`
	Argument Path `json:"a,omitempty"`
	Cleanup  bool `json:"c,omitempty"`
	Clears   bool `json:"x,omitempty"`
	Certain  bool `json:"y,omitempty"`
	Frees    bool `json:"r,omitempty"` // the hook is known to release something
	Blamed   bool `json:"b,omitempty"` // there is a finding already for what is wrong with it
	Site     Site `json:"s"`
}

// Borrow is a use of a raw handle of Owner that leaves it to the caller to keep Owner alive.
type Borrow struct {
	Owner Path `json:"p"`
	Site  Site `json:"s"`
}

// Result is what is known of one result.
type Result struct {
	Alias  Path    `json:"a,omitempty"`
	Nil    Outcome `json:"n,omitempty"`
	NonNil Outcome `json:"v,omitempty"`
	// Partial says that it is nil only for some of the failures.
	Partial bool `json:"p,omitempty"`
	// Type is the dynamic type of an interface, as "path.Type".
	Type string `json:"t,omitempty"`
}

// Function is the effect of a call.
type Function struct {
	Needs    []Need    `json:"needs,omitempty"`
	Uses     []Use     `json:"uses,omitempty"`
	Releases []Release `json:"releases,omitempty"`
	Stores   []Store   `json:"stores,omitempty"`
	Links    []Link    `json:"links,omitempty"`
	Hooks    []Hook    `json:"hooks,omitempty"`
	Borrows  []Borrow  `json:"borrows,omitempty"`
	Results  []Result  `json:"results,omitempty"`
	Ends     []End     `json:"ends,omitempty"`
	Scopes   []Scope   `json:"scopes,omitempty"`
	// Running are the uses by goroutines that it starts and does not wait for.
	Running []Use `json:"running,omitempty"`
	// Revives are handles that it may make usable again.
	Revives []Path `json:"revives,omitempty"`
	// Escapes reach unknown code, which may change or close them.
	Escapes []Path `json:"escapes,omitempty"`
	// Pins are held afterwards by a global map or a cgo.Handle, and Lent by a goroutine that waits.
	Pins []Path `json:"pins,omitempty"`
	Lent []Path `json:"lent,omitempty"`
	// Raws are passed to C or to a system call.
	Raws []Path `json:"raws,omitempty"`
	// Takes are descriptors of which an os.File is made.
	Takes []Borrow `json:"takes,omitempty"`
	// Dones and Waits are the sync.WaitGroups on which those methods are called.
	Dones []Path `json:"dones,omitempty"`
	Waits []Path `json:"waits,omitempty"`

	// Locks are the mutexes that it locks, as "path.Type.field" or by the name of a global.
	Locks []string `json:"locks,omitempty"`

	NoReturn bool `json:"noreturn,omitempty"`
	Blocks   bool `json:"blocks,omitempty"` // may wait for another goroutine
	Awaits   bool `json:"awaits,omitempty"` // and does so after it has stored what it was given
	CallsC   bool `json:"c,omitempty"`
	Stops    bool `json:"stops,omitempty"`   // a cleanup
	Signals  bool `json:"signals,omitempty"` // cancels a context, or closes or sends on a channel
	Retains  bool `json:"retains,omitempty"` // counts a reference
}

// Owner is a type whose values have a finalizer or a cleanup.
type Owner struct {
	Cleanup   bool `json:"cleanup,omitempty"`
	Finalizer bool `json:"finalizer,omitempty"`
	// Fields hold the raw handles that the hook releases.
	Fields []string `json:"fields,omitempty"`
	// Flags are the fields that the hook tests first. Guarded says that it tests something out of sight.
	Flags   []string `json:"flags,omitempty"`
	Guarded bool     `json:"guarded,omitempty"`
	// Locks are those that the hook takes. It cannot free anything while one is held.
	Locks []string `json:"locks,omitempty"`
	// Stopper is the field that holds the runtime.Cleanup, wherever one is added.
	Stopper string `json:"stopper,omitempty"`
	// StopFunc is the field that holds its Stop, as a method value.
	StopFunc string `json:"stopfunc,omitempty"`
	// Parent is a field that points to an object which holds this one in turn.
	Parent string `json:"parent,omitempty"`
	// Pinned says that a global table holds each object that is given the hook, until it is closed.
	Pinned bool `json:"pinned,omitempty"`
	// DoesMore says that the hook may have other work than to release Fields.
	DoesMore bool `json:"more,omitempty"`
	Site     Site `json:"site"`
}

// Package holds the facts of one package, by "path.Function", "path.Type.Method" and "path.Type".
type Package struct {
	Functions map[string]*Function `json:"functions,omitempty"`
	Owners    map[string]*Owner    `json:"owners,omitempty"`
	Duties    map[string]*Duties   `json:"duties,omitempty"` // only while a preview rule is on
	Origins   map[string]Origin    `json:"origins,omitempty"`
}

// NewPackage returns empty facts.
func NewPackage() *Package {
	return &Package{Functions: map[string]*Function{}, Duties: map[string]*Duties{}, Owners: map[string]*Owner{}, Origins: map[string]Origin{}}
}

// Encode returns p in JSON. Equal facts give equal bytes.
func (p *Package) Encode() []byte {
	data, _ := json.Marshal(p) // plain data cannot fail
	return data
}
