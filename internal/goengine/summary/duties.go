package summary

// Claim is how sure it is that a result is the caller's to release.
type Claim uint8

// The claims, from the weakest.
const (
	Releasable Claim = iota + 1 // its type has a way to release it
	Named                       // and the call is named like one that opens something
	Opened                      // and it is or holds a stream, a cursor or a transaction, or its maker is no New and does input or output
	Acquired                    // a model or a body says so
)

// IsByName reports whether a claim rests on the name of a call.
func (c Claim) IsByName() bool { return c == Named || c == Opened }

// Mutex is a lock that a function takes or gives back for its caller.
type Mutex struct {
	Path Path `json:"p,omitempty"` // if a parameter leads to it
	// Declared is "path.Type.field", or the name of a variable.
	Declared string `json:"d,omitempty"`
	Shared   bool   `json:"s,omitempty"`
	// IfSucceeds says that it is taken only if the last result is a nil error, or true.
	IfSucceeds bool `json:"i,omitempty"`
}

// Duties are what a call leaves for its caller to release, and the locks that it gives back.
type Duties struct {
	Results []Claim `json:"results,omitempty"`
	// Shares says that it may keep a resource which it returns, as a cache does.
	Shares bool `json:"shares,omitempty"`
	// Ends says that a method always calls the one that releases its receiver.
	Ends bool `json:"ends,omitempty"`
	// Cancels are the arguments that a function which can fail gives up on some path, by a method like Cancel or Abort.
	Cancels []int `json:"cancels,omitempty"`
	// Recycles says that a method releases nothing, and only offers its receiver to a sync.Pool.
	Recycles bool    `json:"recycles,omitempty"`
	Locks    []Mutex `json:"locks,omitempty"`
	Unlocks  []Mutex `json:"unlocks,omitempty"` // on some path
}
