// Package golden compares what a test produces with a file that is checked in.
package golden

import (
	"bytes"
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Updating reports whether TEARDOWN_UPDATE asks for the files to be rewritten.
func Updating() bool { return os.Getenv("TEARDOWN_UPDATE") != "" }

// Check fails the test if the file at path does not hold got.
func Check(t *testing.T, path string, got []byte) {
	t.Helper()
	if Updating() {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("TEARDOWN_UPDATE=1 accepts this change:\n%s", udiff.Unified(path, "now", string(want), string(got)))
	}
}
