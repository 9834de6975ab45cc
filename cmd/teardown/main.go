// Teardown finds bugs in the error paths, Close methods, destructors and finalizers of C and Go code.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/lsp"
	"github.com/teardownlint/teardown/internal/output/render"
	"github.com/teardownlint/teardown/internal/support/atomicfile"
	"github.com/teardownlint/teardown/internal/support/cache"
	"github.com/teardownlint/teardown/internal/support/heap"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// interruptGrace is how long a run gets to stop its child processes.
const interruptGrace = time.Second

// errFindings ends a run that did its job and has findings to fail on.
var errFindings = errors.New("findings")

// version is set by the linker in a release.
var version string

func main() {
	if isVetInvocation(os.Args[1:]) {
		runVetTool(os.Args[1:])
	}
	heap.Pace()
	runtime.MemProfileRate = 0 // until a flag asks for it
	cache.Remember()
	os.Exit(run(os.Args[1:]))
}

func run(arguments []string) int {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error like any other

	command := newRootCommand()
	command.SetArgs(protectFileNames(arguments))
	yieldToFolders(command, arguments)
	done := make(chan error, 1)
	go func() { done <- command.ExecuteContext(ctx) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(interruptGrace):
			atomicfile.Halt()
		}
	}
	switch {
	case ctx.Err() != nil:
		warn("interrupted")
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings), errors.Is(err, lsp.ErrNoShutdown): // the protocol asks for status 1
		return exitFindings
	default:
		for line := range strings.Lines(err.Error()) {
			warn("error: " + strings.TrimSpace(line))
		}
	}
	return exitTrouble
}

func warn(message string) { fmt.Fprintln(os.Stderr, "teardown:", render.Printable(message)) }

// protectFileNames keeps a source file whose name starts with a dash, as a hook or a glob passes it, from being read as a flag.
func protectFileNames(arguments []string) []string {
	protected := make([]string, len(arguments))
	for i, argument := range arguments {
		protected[i] = argument
		if strings.HasPrefix(argument, "-") && project.IsSource(argument) {
			if _, err := os.Lstat(argument); err == nil {
				protected[i] = "./" + argument
			}
		}
	}
	return protected
}

// tellingFlags are those by which a subcommand that came after the first release is told from a folder of its name.
var tellingFlags = map[string]string{"init": "--write", "lsp": "--stdio"}

// yieldToFolders keeps a script working that names such a folder as its target.
func yieldToFolders(root *cobra.Command, arguments []string) {
	command, _, _ := root.Find(arguments) // an error is for the run to report
	flag := tellingFlags[command.Name()]
	if info, err := os.Stat(command.Name()); flag != "" && err == nil && info.IsDir() && !slices.Contains(arguments, flag) {
		warn(fmt.Sprintf("%[1]s is taken for the folder; write ./%[1]s for that, or `%[1]s %[2]s` for the command", command.Name(), flag))
		root.RemoveCommand(command)
	}
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
