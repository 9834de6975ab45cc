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
	paths := strings.FieldsFunc(string(list), func(r rune) bool { return r == '\n' })
	if err := parseAll(paths); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "%d files parsed\n", len(paths))
	return nil
}

func parseAll(paths []string) error {
	parser := treesitter.NewParser()
	defer parser.Close()
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		parser.BareParse(text)
	}
	return nil
}
