package summary

// Origin is where the error of a call can come from. Of several, the lowest counts.
type Origin uint8

// The origins, from the likeliest to give an error.
const (
	Outside Origin = iota // a file, a socket, a process or C
	Stream                // a stream, or an interface for files or a database, either of which may be only memory
	Unseen                // code out of sight, another goroutine, or the state of an object
	Input                 // its arguments alone
	Formal                // nothing that the call at hand is likely to meet
	Nowhere               // it never fails
)
