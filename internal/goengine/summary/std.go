package summary

import (
	"slices"
	"strings"
)

var standardRoots = strings.Fields(`archive bufio builtin bytes cmp compress container context crypto database debug
	embed encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path
	plugin reflect regexp runtime simd slices sort strconv strings structs sync syscall testing text time unicode
	unique unsafe vendor weak`)

// LooksStandard reports whether an import path lies where the standard library does.
func LooksStandard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	return slices.Contains(standardRoots, root)
}

// IsSys reports whether an import path is one of the system call packages of golang.org/x/sys.
func IsSys(path string) bool {
	return strings.HasSuffix(path, "golang.org/x/sys/unix") || strings.HasSuffix(path, "golang.org/x/sys/windows")
}
