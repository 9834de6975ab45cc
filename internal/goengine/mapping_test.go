//go:build unix

package goengine

import (
	"go/types"
	"testing"
)

type soleImport struct{ *types.Package }

func (i soleImport) Import(string) (*types.Package, error) { return i.Package, nil }

// The fixtures of the passes have no dependencies, so the declarations of x/sys are stood in for here.
func TestAnAddressCanBeMappedAgain(t *testing.T) {
	stub := load(t, "unix.go", `package unix
func MunmapPtr(addr *byte, length uintptr) error { return nil }
func MmapPtr(fd int, offset int64, addr *byte, length uintptr, prot, flags int) (*byte, error) { return nil, nil }
func MremapPtr(from *byte, fromSize uintptr, to *byte, toSize uintptr, flags int) (*byte, error) { return nil, nil }
`)
	unix, err := new(types.Config).Check("golang.org/x/sys/unix", stub.Fset, stub.Files, nil)
	if err != nil {
		t.Fatal(err)
	}
	usual := standard
	standard = soleImport{unix}
	defer func() { standard = usual }()
	for call, want := range map[string]int{
		"MmapPtr(-1, 0, page, 1, 0, 0)":   0,
		"MmapPtr(-1, 0, other, 1, 0, 0)":  1,
		"MremapPtr(other, 1, page, 1, 0)": 0,
		"MremapPtr(other, 1, nil, 1, 0)":  1,
	} {
		text := `package p
import "golang.org/x/sys/unix"
func Peek(page, other *byte) byte {
	unix.MunmapPtr(page, 1)
	unix.` + call + `
	return *page
}`
		if found := Analyze(load(t, "p.go", text)).Findings; len(found) != want {
			t.Errorf("%s: want %d findings, got %+v", call, want, found)
		}
	}
}
