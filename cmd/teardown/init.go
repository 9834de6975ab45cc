package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/support/english"
)

const nextSteps = `
To accept today's findings and stop only new ones:

  teardown --write-baseline .teardown-baseline.json
  teardown --baseline .teardown-baseline.json

To check each commit, add this to .pre-commit-config.yaml:

  repos:
    - repo: local
      hooks:
        - id: teardown
          name: teardown
          entry: teardown --hook
          language: system
          files: \.(c|h|inl|inc|def|go)$
          require_serial: true

To try the preview rules, for leaks and held locks:

  teardown --enable preview
`

func newInitCommand() *cobra.Command {
	var flags analysisFlags
	command := &cobra.Command{
		Use: "init", Short: "Write a first .teardown.yml, with draft models", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if existing := config.In("."); existing != "" {
				return fmt.Errorf("%s exists already, and is left as it is", existing)
			}
			projects, options, err := flags.resolve(command, nil, nil)
			if err != nil {
				return err
			}
			var stop func()
			options.Progress, stop = startProgress()
			starter, err := check.Starter(command.Context(), projects[0], options)
			stop()
			if err == nil {
				err = writeNew(config.FileName, starter.Text())
			}
			if err != nil {
				return err
			}
			if outer := projects[0].ConfigOf(projects[0].Targets[0].Path).Path; outer != "" && flags.config == "" {
				warn("the new config replaces " + filepath.ToSlash(outer) + " for this folder")
			}
			done := "Wrote " + config.FileName
			if len(starter.Drafts) > 0 {
				done += ", with draft models of " + english.Count(len(starter.Drafts), "resource") + " for you to check"
			}
			return writeStdout(done + ".\n" + nextSteps)
		},
	}
	command.Flags().Bool("write", true, "write the file, as it always does; this tells the command from a folder named init")
	flags.register(command)
	return command
}

// writeNew fails if the name is taken, even by a link or since the check.
func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // it is this run's own
	}
	return err
}
