// Package runs runs a teardown binary, and keeps what it printed so that nothing is run twice.
package runs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/trees"
	"github.com/teardownlint/teardown/internal/support/atomicfile"
)

// Runner is one binary, and the folder of its stored runs.
type Runner struct {
	// Flags are given to every run.
	Flags []string
	// Again runs what is stored once more.
	Again bool
	// Timeout bounds one run.
	Timeout time.Duration

	program, store string
}

// New finds the program, as a shell would. Its runs are kept in the farm, under the digest of its content.
func New(farm trees.Farm, program string) (Runner, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return Runner{}, fmt.Errorf("cannot run teardown: %w", err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Runner{}, err
	}
	path, err = filepath.Abs(path)
	return Runner{Timeout: 30 * time.Minute, program: path, store: filepath.Join(storeOf(farm), digest(content))}, err
}

func storeOf(farm trees.Farm) string { return filepath.Join(farm.Dir, ".runs") }

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// With returns a runner that gives more flags.
func (r Runner) With(flags ...string) Runner {
	r.Flags = slices.Concat(r.Flags, flags)
	return r
}

// Target says where in a tree to run. A C project needs none of it.
type Target struct {
	Module   string   `json:"module,omitempty"`
	Packages []string `json:"packages,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Apt lists the Debian packages that cgo needs.
	Apt []string `json:"apt,omitempty"`
}

// Output is what one run gave.
type Output struct {
	Status int             `json:"status"`
	CPU    float64         `json:"cpu"` // seconds of user and system time, children included
	Report json.RawMessage `json:"report"`
	// Complaint is the end of standard error.
	Complaint string `json:"-"`
}

// Run runs the binary in the tree. It is an error if no JSON comes of it.
func (r Runner) Run(ctx context.Context, tree string, target Target, env ...string) (Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("no answer in %s", r.Timeout))
	defer cancel()
	command := exec.CommandContext(ctx, r.program, slices.Concat(r.Flags, target.Packages)...)
	command.Dir = filepath.Join(tree, target.Module)
	command.Env = slices.Concat(trees.Environ(), env, []string{"PWD=" + command.Dir})
	if len(target.Tags) > 0 {
		command.Env = append(command.Env, "GOFLAGS="+os.Getenv("GOFLAGS")+" -tags="+strings.Join(target.Tags, ","))
	}
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Second
	err := command.Run()
	state := command.ProcessState
	if ctx.Err() != nil {
		return Output{}, context.Cause(ctx)
	} else if state == nil {
		return Output{}, err
	}
	said := strings.TrimSpace(stderr.String())
	out := Output{state.ExitCode(), (state.UserTime() + state.SystemTime()).Seconds(), stdout.Bytes(), said[max(0, len(said)-300):]}
	if !state.Exited() || !json.Valid(out.Report) {
		return out, fmt.Errorf("%s and no report: %s", state, out.Complaint)
	}
	return out, nil
}

// Failure is nil unless teardown said that it could not do the job.
func (o Output) Failure() error {
	if o.Status > 1 {
		return fmt.Errorf("exit status %d: %s", o.Status, o.Complaint)
	}
	return nil
}

// Slot is the file for the runs of one binary with the same flags on the same input.
type Slot struct {
	path  string
	again bool
}

// Slot returns the place of a run on the named tree. The input is all else that decides the result.
func (r Runner) Slot(group, name string, input ...any) Slot {
	key, err := json.Marshal([]any{r.Flags, input})
	if err != nil {
		panic(err) // callers give only plain data
	}
	return Slot{filepath.Join(r.store, group, name, digest(key)+".json"), r.Again}
}

// IsFilled reports whether Fill would run nothing.
func (s Slot) IsFilled() bool {
	_, err := os.Stat(s.path)
	return err == nil && !s.again
}

// Fill returns the slot's value, which it first computes and stores if there is none.
// A process that wants the same value waits for it.
func Fill[T any](s Slot, compute func() (T, error)) (value T, err error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o755); err != nil {
		return value, err
	}
	unlock, err := lockedfile.MutexAt(s.path + ".lock").Lock()
	if err != nil {
		return value, err
	}
	defer unlock()
	if s.IsFilled() {
		return read[T](s.path)
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	return value, atomicfile.Write(s.path, data)
}

// Stored returns what any binary, with any flags, has stored for the named tree.
func Stored[T any](farm trees.Farm, group, name string) ([]T, error) {
	binaries, _ := os.ReadDir(storeOf(farm)) // absent until the first run
	var values []T
	for _, binary := range binaries {
		dir := filepath.Join(storeOf(farm), binary.Name(), group, name)
		files, _ := os.ReadDir(dir) // absent unless this binary has run on the tree
		for _, file := range files {
			if filepath.Ext(file.Name()) == ".json" {
				value, err := read[T](filepath.Join(dir, file.Name()))
				if err != nil {
					return nil, err
				}
				values = append(values, value)
			}
		}
	}
	return values, nil
}

func read[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		err = fmt.Errorf("cannot read a stored run; delete %s: %w", path, err)
	}
	return value, err
}
