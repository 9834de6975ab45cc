package model

// CBody is what the C engine has found a function to do, for the Go code that calls it through cgo.
// Arguments are counted from 0.
type CBody struct {
	// CFunction has one name, and holds for certain.
	CFunction

	ReleasedAt CPlace
	// Gives is a result with which it has released, if it does so only on success or on failure.
	Gives *int64
	// MayRelease are the arguments that it releases on some paths, and Unknown those that it gives to unknown code.
	MayRelease, Unknown []int
	// Holds are the fields in which it leaves an argument, Reads those whose pointers it goes through, and Sets all that it writes.
	Holds       []CHold
	Reads, Sets []CField
	// Frees are what it always frees besides Releases: fields, what an argument points to, and further arguments.
	Frees []CField
	// Returns is the field whose value it returns, or with Inside its address.
	Returns *CField
	Inside  bool
}

// CPlace is a place in C source, by its absolute path.
type CPlace struct {
	File         string
	Line, Column int
}

// CResult is the CField.Argument that stands for the result.
const CResult = -1

// CPointee is the CField.Name of a pointer that an argument points to.
const CPointee = "*"

// CField is a field of the struct that an argument points to. With no name, it is the whole.
type CField struct {
	Argument int
	Name     string
	At       CPlace
}

// CHold says that a field is left pointing to the argument Value.
type CHold struct {
	CField
	Value int
}
