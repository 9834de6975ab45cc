package life

// Origin says how sure it is that a call gives its caller something to release.
type Origin uint8

const (
	Borrowed Origin = iota // it gives nothing
	Opaque                 // code that is out of sight returned it
	Named                  // such code is named as a creator, or a new resource was shown to code that may keep it
	Owned                  // it is a new resource, of which nobody else knows
)

// Fate is what a path has done with something that it acquired.
type Fate uint8

const (
	Held      Fate = iota
	GivenBack      // released, or unlocked
	Delivered      // left in an out-parameter
	HandedOn       // returned, or stored where others can find it
)
