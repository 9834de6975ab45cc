// Package model describes what library functions acquire, release and use.
// The built-in tables and the user's config share these types.
package model

// Operand is "result", "argN" (counted from 1), or "*argN" for what is stored through an out-parameter.
type Operand string

// Result is the value that a function returns.
const Result Operand = "result"

// Argument returns the index, from 0, of the argument that o names, and whether o is what it points to.
func (o Operand) Argument() (index int, indirect, ok bool) {
	text := string(o)
	if indirect = len(text) > 0 && text[0] == '*'; indirect {
		text = text[1:]
	}
	if len(text) < 4 || len(text) > 5 || text[:3] != "arg" {
		return 0, false, false
	}
	for _, digit := range text[3:] {
		if digit < '0' || digit > '9' {
			return 0, false, false
		}
		index = index*10 + int(digit-'0')
	}
	return index - 1, indirect, index > 0
}

// Failure is how a function's result signals that it failed.
type Failure string

// The empty Failure means that the function cannot fail, or that its result does not say.
const (
	FailsNull     Failure = "null-pointer" // null; anything else is success
	FailsNegative Failure = "negative"     // below 0; 0 or more is success
	FailsNonzero  Failure = "nonzero"      // anything but 0
	FailsZero     Failure = "zero"         // 0 or false; above 0 is success
	FailsMinusOne Failure = "minus-one"    // exactly -1, as MAP_FAILED
	FailsStatus   Failure = "status"       // -1; success is 0, and there is no other result
	FailsNever    Failure = "never"        // it gives 0, unless it is misused
)

// IsPossible reports whether the result tells failure from success.
func (f Failure) IsPossible() bool { return f != "" && f != FailsNever }

// Kind is the sort of a resource.
type Kind string

// Handle is the default.
const (
	Memory     Kind = "memory"
	Descriptor Kind = "descriptor"
	Stream     Kind = "stream"
	Lock       Kind = "lock"
	Mapping    Kind = "mapping"
	Library    Kind = "library" // a loaded shared object
	Handle     Kind = "handle"
)

// Outcome selects the calls on which an effect happens. The empty Outcome means all.
type Outcome string

// Both need Fails to be set.
const (
	OnSuccess Outcome = "success"
	OnFailure Outcome = "failure"
)

// CFunction models C functions that behave alike. Every pointer argument is taken
// to be read, and neither changed nor kept, unless a field says otherwise.
type CFunction struct {
	Names []string `yaml:"names" json:"names"`
	Fails Failure  `yaml:"fails,omitempty" json:"fails,omitempty"`
	Kind  Kind     `yaml:"kind,omitempty" json:"kind,omitempty"`

	// Acquires is where a new resource arrives on success.
	Acquires Operand `yaml:"acquires,omitempty" json:"acquires,omitempty"`
	// Contents of new memory: "zeroed", "uninitialized", or empty when they are filled in.
	Contents string `yaml:"contents,omitempty" json:"contents,omitempty"`
	// LeavesUnset says that a failure does not write the out-parameter of Acquires, or leaves it undefined.
	LeavesUnset bool `yaml:"leaves-unset,omitempty" json:"leaves-unset,omitempty"`
	// AllocatesWithout is a buffer that may be null, in which case the result is new memory.
	AllocatesWithout Operand `yaml:"allocates-without,omitempty" json:"allocates-without,omitempty"`
	// Reuses is an out-parameter whose memory the call fills or grows, and allocates if there is none.
	Reuses Operand `yaml:"reuses,omitempty" json:"reuses,omitempty"`
	// Initializes points to caller's storage that becomes a resource, such as a mutex.
	Initializes Operand `yaml:"initializes,omitempty" json:"initializes,omitempty"`
	// Parents must not be released before what is acquired, initialized or attached.
	Parents []Operand `yaml:"parents,omitempty" json:"parents,omitempty"`
	// Attaches is an existing resource that comes to depend on Parents.
	Attaches Operand `yaml:"attaches,omitempty" json:"attaches,omitempty"`
	// Detaches is a resource that stops depending on its parents.
	Detaches Operand `yaml:"detaches,omitempty" json:"detaches,omitempty"`
	// Borrows is the argument that the result points into, and dies with.
	Borrows Operand `yaml:"borrows,omitempty" json:"borrows,omitempty"`
	// Borrower is the out-parameter that does so in place of the result.
	Borrower Operand `yaml:"borrower,omitempty" json:"borrower,omitempty"`

	// Releases is the resource that is gone afterwards; "*argN" is also set to null.
	Releases Operand `yaml:"releases,omitempty" json:"releases,omitempty"`
	// Destroys points to a resource that ends while its storage stays, such as a mutex.
	Destroys Operand `yaml:"destroys,omitempty" json:"destroys,omitempty"`
	// Once says that Destroys must not be repeated. That goes without saying for a lock.
	Once bool `yaml:"once,omitempty" json:"once,omitempty"`
	// Lingers says that the library goes on using the storage of what it destroys, until it has run again.
	Lingers bool `yaml:"lingers,omitempty" json:"lingers,omitempty"`
	// On limits Releases, Destroys, Keeps or NoReturn to some calls.
	On Outcome `yaml:"on,omitempty" json:"on,omitempty"`
	// Members are the fields of the released object whose pointees are released with it.
	Members []string `yaml:"members,omitempty" json:"members,omitempty"`
	// AcceptsNull says that releasing null does nothing, or that a stream may be null.
	AcceptsNull bool `yaml:"accepts-null,omitempty" json:"accepts-null,omitempty"`
	// Counted says that the release drops one reference of several that there may be.
	Counted bool `yaml:"counted,omitempty" json:"counted,omitempty"`
	// Retains gains a reference.
	Retains Operand `yaml:"retains,omitempty" json:"retains,omitempty"`
	// Keeps are stored by the function, beyond the call.
	Keeps []Operand `yaml:"keeps,omitempty" json:"keeps,omitempty"`

	// Writes point to memory that the function fills.
	Writes []Operand `yaml:"writes,omitempty" json:"writes,omitempty"`
	// Ignores are pointers that the function never reads through.
	Ignores []Operand `yaml:"ignores,omitempty" json:"ignores,omitempty"`
	// Buffers are measured in bytes by the product of Size.
	Buffers []Operand `yaml:"buffers,omitempty" json:"buffers,omitempty"`
	Size    []Operand `yaml:"size,omitempty" json:"size,omitempty"`
	// Format is a printf format for the arguments after it.
	Format Operand `yaml:"format,omitempty" json:"format,omitempty"`
	// Prints says that the result is the length of what Format gives, as that of snprintf is.
	Prints bool `yaml:"prints,omitempty" json:"prints,omitempty"`
	// Measures says that the result is a length or a count, and never negative.
	Measures bool `yaml:"measures,omitempty" json:"measures,omitempty"`
	// AtExit is a function that is registered to run at exit.
	AtExit   Operand `yaml:"at-exit,omitempty" json:"at-exit,omitempty"`
	NoReturn bool    `yaml:"no-return,omitempty" json:"no-return,omitempty"`
	// EndsLibrary says that no function of the same library may be called afterwards, until one starts it again.
	EndsLibrary bool `yaml:"ends-library,omitempty" json:"ends-library,omitempty"`

	library string
}
