package godriver

import (
	"go/build"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func cgoTree(t *testing.T, flags string) string {
	t.Helper()
	if !build.Default.CgoEnabled {
		t.Skip("cgo is off")
	}
	return tree(t, `
-- go.mod --
module app
-- app.go --
package app
// #cgo CFLAGS: `+flags+`
// #include "version.h"
import "C"
var _ [3]int = [C.VERSION]int{}
BUG
-- include/version.h --
#define VERSION (BASE + 1)
-- heavy.c --
#error "this was compiled"
`)
}

func TestCgoPackageIsNotCompiled(t *testing.T) {
	root := cgoTree(t, "-I${SRCDIR}/include -DBASE=2 -O2 -Wall")
	options := Options{Files: goFiles(t, root), CacheDir: t.TempDir()}
	for _, wantsCgo := range []bool{true, false} {
		ranCgo := false
		options.Jobs, options.Progress = 1, func(stage string, _, _ int) { ranCgo = ranCgo || stage == cgoStage+" on app" }
		report, err := Analyze(t.Context(), options)
		if got := outline(root, report); err != nil || !slices.Equal(got, []string{"app.go"}) || ranCgo != wantsCgo {
			t.Fatalf("got %q, %v, %+v; cgo ran: %v", got, err, report.Skips, ranCgo)
		}
	}
}

func TestCgoFlagThatCouldRunCodeIsRefused(t *testing.T) {
	root := cgoTree(t, "-I${SRCDIR}/include -DBASE=2 -B${SRCDIR}")
	report, err := Analyze(t.Context(), Options{Files: goFiles(t, root)})
	if err != nil || len(report.Skips) != 1 || !strings.Contains(report.Skips[0].Reason, "invalid flag") {
		t.Errorf("got %+v, %v", report.Skips, err)
	}
}

func TestPlainFlags(t *testing.T) {
	for flags, want := range map[string]bool{
		"-I /usr/include -isystem sub -DA=1 -UB -std=gnu11 -pthread -msse4.2 -fPIC -Wno-unused": true,
		"-fplugin=a.so": false, "@file": false, "-I@file": false, "-I @file": false, "-DA=@file": false,
		"-Wp,-MD,out": false, "-wrapper sh": false, "-specs=a": false, "-mllvm=a": false, "-include": false,
	} {
		if arePlain(strings.Fields(flags)) != want {
			t.Errorf("%s: plain is not %v", flags, want)
		}
	}
}

const mergedPackage = `
-- go.mod --
module app
-- a.go --
package app

// #include <stdlib.h>
// typedef struct { int *p; } box;
// static int fill(box *b, void *more) { return b != more; }
import "C"
import "unsafe"

func A(b *C.box) int { return int(C.fill(b, unsafe.Pointer(b))) } // no newline follows
-- b.go --
// Package app has its imports in one list.
package app

import (
	"os"

	/*
	#include <stdlib.h>
	#define LIMIT 3
	HELPER
	*/
	"C"
)

var b [C.LIMIT]C.size_t

//export B
func B() { C.free(C.malloc(C.size_t(len(os.Args)))) }
-- c.go --
package app

// #define _GNU_SOURCE
// #include <string.h>
import "C"

func c(text *C.char) *C.char { return C.strerror_r(0, text, 1) }
`

func TestMergedFilesAreTranslatedAsCgoWould(t *testing.T) {
	if !build.Default.CgoEnabled || runtime.GOOS != "linux" {
		t.Skip("it needs cgo and glibc")
	}
	for helper, merges := range map[string]bool{"": true, "static int fill(void) { return 0; }": false} {
		root := tree(t, strings.Replace(mergedPackage, "HELPER", helper, 1))
		p := &listedPackage{ImportPath: "app", Dir: root, CgoFiles: []string{"a.go", "b.go", "c.go"}}
		tool := &cgoTool{command: &goCommand{env: os.Environ()}, path: filepath.Join(build.ToolDir, "cgo")}
		tool.command.vars.GOOS, tool.command.vars.GOARCH = runtime.GOOS, runtime.GOARCH
		parts := mergeableParts(p)
		apart, merged := tool.translate(t.Context(), p, nil, nil), tool.translate(t.Context(), p, nil, parts)
		if len(parts) != 2 || apart == nil || merged != nil != merges {
			t.Fatalf("with %q: %d parts gave %d files, and %d when merged", helper, len(parts), len(apart), len(merged))
		}
		for i := 1; i < len(merged); i++ {
			if string(merged[i]) != string(apart[i]) {
				t.Errorf("got\n%s\nwant\n%s", merged[i], apart[i])
			}
		}
		if report, err := Analyze(t.Context(), Options{Files: goFiles(t, root)}); err != nil || len(report.Skips) > 0 {
			t.Errorf("with %q: got %+v, %v", helper, report.Skips, err)
		}
	}
}
