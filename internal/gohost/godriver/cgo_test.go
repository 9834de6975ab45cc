package godriver

import (
	"go/build"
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
