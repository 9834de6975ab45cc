package ir

// Atom is a name's bit in a Bloom filter of names.
func Atom(name Name) uint64 { return 1 << (name % 64) }

// LocalAtom is the same for the local with that index.
func LocalAtom(local int64) uint64 { return 1 << (local % 64) }

// Errno is the name of the variable in which library calls leave their error.
var Errno = Hash("errno")
