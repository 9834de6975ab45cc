//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func editorCommand(s *settings) *cobra.Command {
	var edits int
	var file string
	command := &cobra.Command{
		Use: "editor TREE", Short: "Time the language server on edits of a C file, and watch its memory", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := readTree(args[0], "c")
			if err != nil {
				return err
			}
			e, err := newEditor(t, "c", file)
			if err != nil {
				return err
			}
			parse, err := timeBareParse(t)
			if err != nil {
				return err
			}
			waits, err := typeInto(cmd.Context(), s.teardown, e, max(edits, 1), cmd.OutOrStdout())
			if err != nil {
				return err
			}
			slices.Sort(waits)
			median := waits[len(waits)/2]
			fmt.Fprintf(cmd.OutOrStdout(), "%s: diagnostics follow an edit in a median of %d ms (nine in ten: %d ms), 1/%.0f of a bare parse (%.1f s)\n",
				e.file.path, median.Milliseconds(), waits[len(waits)*9/10].Milliseconds(), parse.Seconds()/median.Seconds(), parse.Seconds())
			return nil
		},
	}
	command.Flags().IntVar(&edits, "edits", 1000, "the `number` of edits")
	command.Flags().StringVar(&file, "edit", "", "the `file` to edit (default: the one of median size)")
	return command
}

func timeBareParse(t tree) (time.Duration, error) {
	var paths []string
	for _, file := range t.files {
		paths = append(paths, filepath.Join(t.root, file.path))
	}
	started := time.Now()
	err := parseAll(paths)
	return time.Since(started), err
}

// listener is a client that passes on the diagnostics of one file.
type listener struct {
	protocol.UnimplementedClient
	file      uri.URI
	published chan *protocol.PublishDiagnosticsParams
}

func (l listener) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	if params.URI == l.file {
		l.published <- params
	}
	return nil
}

func (listener) LogMessage(context.Context, *protocol.LogMessageParams) error { return nil }

var resident = regexp.MustCompile(`VmRSS:\s*(\d+)\d{3} kB`)

// typeInto adds a double free to the editor's buffer and takes it out again, in turn, and returns how long each answer took.
func typeInto(ctx context.Context, program string, e *editor, edits int, out io.Writer) (waits []time.Duration, err error) {
	process := exec.CommandContext(ctx, program, "lsp", "--stdio")
	process.Dir, process.Stderr = e.root, os.Stderr
	input, errIn := process.StdinPipe()
	output, errOut := process.StdoutPipe()
	if err := errors.Join(errIn, errOut, process.Start()); err != nil {
		return nil, err
	}
	defer func() { _, _ = input.Close(), process.Wait() }() // all has been measured
	client := listener{file: uri.File(filepath.Join(e.root, e.file.path)), published: make(chan *protocol.PublishDiagnosticsParams, 16)}
	_, conn, server := protocol.NewClient(ctx, client, jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{output, input}))
	await := func(version int32) (int, error) {
		for {
			select {
			case params := <-client.published:
				if got, _ := params.Version.Get(); got == version {
					return len(params.Diagnostics), nil
				}
			case <-conn.Done():
				return 0, errors.New("the server has gone")
			}
		}
	}
	if _, err := server.Initialize(ctx, &protocol.InitializeParams{}); err != nil {
		return nil, err
	}
	errOpen := server.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: client.file, Text: string(e.text)}})
	before, err := await(0)
	for edit := 1; edit <= edits && err == nil && errOpen == nil; edit++ {
		statement := fmt.Sprintf("\t{ char *typed%[1]d = malloc(1); free(typed%[1]d); if (%[2]d) free(typed%[1]d); }\n", edit, edit%2)
		started, count := time.Now(), 0
		if err = server.DidChange(ctx, e.change(client.file, int32(edit), statement)); err == nil {
			count, err = await(int32(edit))
		}
		if waits = append(waits, time.Since(started)); err == nil && count != before+edit%2 {
			err = fmt.Errorf("after edit %d there are %d diagnostics, not %d", edit, count, before+edit%2)
		}
		if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid)); edit%max(edits/5, 1) == 0 && resident.Match(status) {
			fmt.Fprintf(out, "after %d edits: %s MB resident\n", edit, resident.FindSubmatch(status)[1])
		}
	}
	return waits, errors.Join(errOpen, err, server.Shutdown(ctx))
}

func (e *editor) change(file uri.URI, version int32, statement string) *protocol.DidChangeTextDocumentParams {
	text := string(e.text[:e.body]) + statement + string(e.text[e.body:])
	return &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: file}, Version: version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}
}
