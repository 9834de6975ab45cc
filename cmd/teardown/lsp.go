package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/internal/lsp"
)

func newLSPCommand() *cobra.Command {
	var flags analysisFlags
	command := &cobra.Command{
		Use: "lsp", Short: "Serve an editor on standard input and output", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := flags.settings(command, nil)
			if err != nil {
				return err
			}
			options, err := flags.options()
			if err != nil {
				return err
			}
			stream := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}
			return lsp.Serve(command.Context(), stream, lsp.Options{Settings: settings, Check: options, Version: currentVersion()})
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, as it always does")
	flags.register(command)
	return command
}
