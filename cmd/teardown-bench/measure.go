//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// job is one command, to be timed once in each round.
type job struct {
	name    string
	dir     string
	command []string
	env     []string
	// prepare runs before each run, untimed.
	prepare func() error
	// warmUp asks for an untimed first run, to fill a cache.
	warmUp bool
	// maxStatus is the highest exit status that means that the command did its work.
	maxStatus int
	// timeScale, if not 0, turns the time for a sample of the files into an estimate for all.
	timeScale float64

	samples []sample
	// lastLine is the end of the output, to show that the work was done.
	lastLine string
}

type sample struct {
	cpu, wall float64 // seconds
	memory    float64 // MiB
}

// measure interleaves the jobs, so that a change in the machine's speed touches all alike.
func measure(ctx context.Context, jobs []*job, rounds int, progress io.Writer) error {
	for _, j := range jobs {
		if _, err := exec.LookPath(j.command[0]); err != nil {
			return fmt.Errorf("install %s, or leave it out with --peers or --scenarios: %w", j.command[0], err)
		}
	}
	for _, j := range jobs {
		if j.warmUp {
			fmt.Fprintf(progress, "warm-up: %s\n", j.name)
			if _, err := j.run(ctx); err != nil {
				return err
			}
		}
	}
	for round := range rounds {
		for _, j := range jobs {
			s, err := j.run(ctx)
			if err != nil {
				return err
			}
			j.samples = append(j.samples, s)
			fmt.Fprintf(progress, "round %d of %d: %s: %.2f CPU s, %.2f s\n", round+1, rounds, j.name, s.cpu, s.wall)
		}
	}
	return nil
}

func (j *job) run(ctx context.Context) (sample, error) {
	if j.prepare != nil {
		if err := j.prepare(); err != nil {
			return sample{}, err
		}
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, j.command[0], j.command[1:]...)
	command.Dir, command.Stdout, command.Stderr = j.dir, &stdout, &stderr
	command.Env = append(command.Environ(), j.env...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Second
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	j.lastLine = lastLines(stdout.String()+stderr.String(), 1)
	state := command.ProcessState
	if state == nil || !state.Exited() || state.ExitCode() > j.maxStatus {
		return sample{}, fmt.Errorf("%s: %w\n%s", j.name, err, lastLines(stderr.String(), 10))
	}
	scale := max(j.timeScale, 1)
	return sample{
		cpu:    (state.UserTime() + state.SystemTime()).Seconds() * scale,
		wall:   wall.Seconds() * scale,
		memory: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}, ctx.Err()
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// sorted returns one measure of every round.
func (j *job) sorted(of func(sample) float64) []float64 {
	values := make([]float64, len(j.samples))
	for i, s := range j.samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	return values
}

func (j *job) median() sample {
	middle := func(of func(sample) float64) float64 {
		values := j.sorted(of)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		cpu:    middle(func(s sample) float64 { return s.cpu }),
		wall:   middle(func(s sample) float64 { return s.wall }),
		memory: middle(func(s sample) float64 { return s.memory }),
	}
}
