//go:build !unix

package ircache

// stampOf has no stamp that can be trusted here, so every file is read.
func stampOf(string) (stamp, bool) { return stamp{}, false }
