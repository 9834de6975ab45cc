package hosted

import (
	"fmt"
	"os"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/ignore"
	"github.com/teardownlint/teardown/internal/input/source"
)

// Any diagnostic fails a host's run, so a near miss of an ignore comment gets none of its own.

func nearMisses(path string) []ignore.NearMiss {
	file, _ := source.Read(path) // what cannot be read has no comments
	return ignore.NearMisses(path, file)
}

// nearMissAt returns what to add to the message of a finding that a near miss is about, or "".
func nearMissAt(at finding.Location) string {
	for _, miss := range nearMisses(at.File) {
		if miss.Line == at.Line {
			return " (" + miss.Message + ")"
		}
	}
	return ""
}

// printNearMisses is for go vet, which passes standard error on.
func printNearMisses(path string, files *files) {
	for _, miss := range nearMisses(path) {
		if files.project(path).ReportsOn(path) {
			fmt.Fprintf(os.Stderr, "%s:%d:%d: warning: %s\n", path, miss.Location.Line, miss.Location.Column, miss.Message)
		}
	}
}
