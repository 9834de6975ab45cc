package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/support/atomicfile"
	"github.com/teardownlint/teardown/internal/support/english"
)

type outputFlags struct {
	format, output, sarifFile string
	color, paths              string
	stats, strict             bool
}

func (f *outputFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.format, f.color, f.paths = "text", "auto", "auto"
	addChoice(command, &f.format, "format", render.Formats, "the format of the report")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to `file`, not to standard output")
	flags.StringVar(&f.sarifFile, "sarif-file", "", "also write the report as SARIF to `file`")
	addChoice(command, &f.color, "color", []string{"auto", "always", "never"}, "colour in text")
	addChoice(command, &f.paths, "paths", []string{"auto", "root", "cwd", "absolute"}, "paths in text; auto is cwd on a terminal, else root")
	flags.BoolVar(&f.stats, "stats", false, "list all that was skipped, the unknown code that hides the most, and the time of each stage")
	flags.BoolVar(&f.strict, "strict", false, "exit 2 if any file, package or function was skipped")
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (f *outputFlags) toStdout() bool { return f.output == "" || f.output == "-" }

func (f *outputFlags) toTerminal() bool { return f.toStdout() && isTerminal(os.Stdout) }

func (f *outputFlags) useColor(terminal bool) bool {
	return f.color == "always" || f.color == "auto" && terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (f *outputFlags) report(outcome *check.Outcome) render.Report {
	report := render.Report{
		Result: &outcome.Result, Source: outcome.Sources.File, Version: currentVersion(),
		Color: f.useColor(f.toTerminal()), Warn: warn,
	}
	// Captured output is the same from any folder; a person wants paths that open from theirs.
	if f.paths == "absolute" {
		report.Display = func(path string) string { return path }
	} else if dir, err := os.Getwd(); err == nil && (f.paths == "cwd" || f.paths == "auto" && f.toTerminal()) {
		dir = project.Real(dir)
		report.Display = func(path string) string {
			if relative, err := filepath.Rel(dir, path); err == nil && len(relative) < len(path) {
				return relative
			}
			return path
		}
	}
	return report
}

func (f *outputFlags) writeReport(report render.Report) error {
	data, err := report.Render(f.format)
	if err != nil {
		return err
	}
	return f.write(data)
}

func (f *outputFlags) write(data []byte) error {
	if !f.toStdout() {
		return atomicfile.Write(f.output, data)
	}
	return writeStdout(string(data))
}

func writeStdout(text string) error {
	if text == "" {
		return nil
	}
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return nil
}

func (f *outputFlags) writeSARIFFile(report render.Report) error {
	if f.sarifFile == "" {
		return nil
	}
	data, err := report.Render("sarif")
	if err != nil {
		return err
	}
	return atomicfile.Write(f.sarifFile, data)
}

func (f *outputFlags) writeSummary(report render.Report) {
	detail := render.Brief
	if f.stats {
		detail = render.Stats
	} else if f.strict {
		detail = render.AllFailures
	}
	report.Color = f.useColor(isTerminal(os.Stderr))
	fmt.Fprint(os.Stderr, report.Summary(detail))
}

func writeBaseline(path string, outcome *check.Outcome) error {
	data, err := baseline.Encode(outcome.Keys())
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err == nil {
		warn(fmt.Sprintf("recorded %s in %s", english.Count(len(outcome.Issues), "finding"), path))
	}
	return err
}

// printableLines is render.Printable for text that keeps its lines and indentation.
func printableLines(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(text) {
		safe.WriteString(render.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
	return safe.String()
}
