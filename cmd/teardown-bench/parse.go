//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/teardownlint/teardown/internal/support/treesitter"
)

// bareParseFlag makes this program the bare parse, so that it is timed as a process like the others.
const bareParseFlag = "--bare-parse"

// bareParse reads and parses the listed files on one thread, and does nothing with the trees.
func bareParse(listPath string, stdout io.Writer) error {
	list, err := os.ReadFile(listPath)
	if err != nil {
		return err
	}
	parser := treesitter.NewParser()
	defer parser.Close()
	count := 0
	for line := range strings.Lines(string(list)) {
		text, err := os.ReadFile(strings.TrimSuffix(line, "\n"))
		if err != nil {
			return err
		}
		parser.BareParse(text)
		count++
	}
	fmt.Fprintf(stdout, "%d files parsed\n", count)
	return nil
}
