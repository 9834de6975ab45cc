package ledger

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/corpus"
	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// Show prints what a reader needs to start judging a finding: the claim, each step with its code, and where the tree is.
func Show(out io.Writer, f corpus.Finding, tree string, context int) {
	root := filepath.Join(tree, f.Project.Module)
	fmt.Fprintf(out, "== %s\n   in %s, under %s\n", Printable(f.String()), Printable(f.Function), root)
	steps := f.Trace
	if len(steps) == 0 {
		steps = f.Steps()
	}
	for _, step := range steps {
		fmt.Fprintf(out, "   %s\n", Printable(step.Location.String()+" "+step.Message))
		showCode(out, root, step.Location, context)
	}
	fmt.Fprintln(out)
}

func showCode(out io.Writer, root string, at runs.Place, context int) {
	path := at.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		fmt.Fprintf(out, "      %s\n", Printable(err.Error()))
		return
	}
	lines := strings.Split(string(text), "\n")
	for n := max(1, at.Line-context); n <= min(len(lines), at.Line+context); n++ {
		pointer := " "
		if n == at.Line {
			pointer = ">"
		}
		fmt.Fprintf(out, "    %s%5d  %.200s\n", pointer, n, Printable(strings.TrimRight(lines[n-1], "\r")))
	}
}

// Printable keeps analyzed text from driving a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
