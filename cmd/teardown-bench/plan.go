//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// plan is the jobs of one benchmark, and the pairs of them to compare.
type plan struct {
	opts    options
	scratch string
	tree    tree

	jobs   []*job
	ratios []ratio
	notes  []string
	// lines is the size of the tree that each cold teardown job reads.
	lines map[*job]int
}

type ratio struct {
	of, to  *job
	perLine bool
}

func newPlan(ctx context.Context, opts options, scratch string) (*plan, error) {
	p := &plan{opts: opts, scratch: scratch, lines: map[*job]int{}}
	var err error
	if p.tree, err = p.readTree(opts.tree); err != nil {
		return nil, err
	}
	// Every job then reads the copy, so that all see the same file system.
	if opts.runs("edit") {
		if p.tree, err = p.tree.copyTo(ctx, filepath.Join(scratch, "tree")); err != nil {
			return nil, err
		}
	}
	var cold, parse *job
	if opts.runs("cold") || opts.runs("uncached") || opts.base != "" || opts.runs("edit") && opts.lang == "c" {
		cold = p.addCold("teardown cold", p.tree)
		if parse, err = p.addBareParse(cold); err != nil {
			return nil, err
		}
	}
	if opts.runs("cold") {
		err = errors.Join(err, p.addCppcheck(cold), p.addSpatch(cold))
		p.addStaticcheck(cold)
	}
	if opts.runs("uncached") {
		uncached := p.addCold("teardown with --no-cache", p.tree)
		uncached.command = slices.Insert(uncached.command, 1, "--no-cache")
		p.compare(uncached, parse)
	}
	if opts.runs("unbuilt") {
		if unbuilt := p.addUnbuilt("teardown with no build cache", opts.teardown); opts.old != "" {
			p.compare(unbuilt, p.addUnbuilt("the old one with no build cache", opts.old))
		}
	}
	if opts.base != "" {
		err = errors.Join(err, p.addBase(cold))
	}
	if opts.runs("cores") {
		err = errors.Join(err, p.addCores())
	}
	if opts.runs("edit") {
		err = errors.Join(err, p.addEdit(cold, parse))
	}
	return p, err
}

func (p *plan) readTree(root string) (tree, error) {
	t, err := readTree(root, p.opts.lang)
	p.notes = append(p.notes, fmt.Sprintf("%s: %d files, %d lines", root, len(t.files), countLines(t.files)))
	return t, err
}

func (p *plan) add(j *job) *job {
	if j.dir == "" {
		j.dir = p.tree.root
	}
	p.jobs = append(p.jobs, j)
	return j
}

func (p *plan) compare(of, to *job) {
	if of != nil && to != nil {
		p.ratios = append(p.ratios, ratio{of: of, to: to})
	}
}

// withCache gives j a cache folder of its own, named by an environment variable.
func (p *plan) withCache(j *job, variable string, keep bool) *job {
	dir := filepath.Join(p.scratch, "cache"+strconv.Itoa(len(p.jobs)))
	j.env = append(j.env, variable+"="+dir)
	if !keep {
		j.prepare = func() error { return os.RemoveAll(dir) }
	}
	return p.add(j)
}

func (p *plan) teardownJob(name string) *job {
	command := []string{p.opts.teardown, "--lang", p.opts.lang}
	if p.opts.lang == "go" {
		command = append(command, p.opts.packages...)
	}
	return &job{name: name, command: command, maxStatus: 1}
}

func (p *plan) addCold(name string, t tree) *job {
	j := p.teardownJob(name)
	// Cold is about the linter's cache. Go's build cache is warm, as a developer's is.
	j.dir, j.warmUp = t.root, p.opts.lang == "go"
	p.lines[j] = countLines(t.files)
	return p.withCache(j, "TEARDOWN_CACHE", false)
}

func (p *plan) addUnbuilt(name, program string) *job {
	j := p.teardownJob(name)
	dir := filepath.Join(p.scratch, "unbuilt")
	j.command[0], j.env = program, []string{"TEARDOWN_CACHE=" + filepath.Join(dir, "teardown"), "GOCACHE=" + filepath.Join(dir, "go")}
	j.prepare = func() error { return os.RemoveAll(dir) }
	return p.add(j)
}

func (p *plan) addBase(cold *job) error {
	base, err := p.readTree(p.opts.base)
	p.ratios = append(p.ratios, ratio{of: cold, to: p.addCold("teardown cold on the base", base), perLine: true})
	return err
}

// addCores pins the whole process: --jobs 1 would leave the garbage collector a second core.
func (p *plan) addCores() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < 2 {
		return errors.New("the cores scenario needs two cores")
	}
	var cpus []string
	for cpu := 0; len(cpus) < 2; cpu++ {
		if allowed.IsSet(cpu) {
			cpus = append(cpus, strconv.Itoa(cpu))
		}
	}
	pinned := func(name, list string) *job {
		j := p.teardownJob(name)
		j.command = append([]string{"taskset", "--cpu-list", list}, j.command...)
		j.warmUp = p.opts.lang == "go" && len(p.jobs) == 0
		return p.withCache(j, "TEARDOWN_CACHE", false)
	}
	p.compare(pinned("teardown on one core", cpus[0]), pinned("teardown on two cores", cpus[0]+","+cpus[1]))
	return nil
}

// addEdit gives each tool an edit of its own before each run, so that none profits from what another compiled.
func (p *plan) addEdit(cold, parse *job) error {
	editor, err := newEditor(p.tree, p.opts.lang, p.opts.edit)
	if err != nil {
		return err
	}
	p.notes = append(p.notes, fmt.Sprintf("edited: %s (%d lines)", editor.file.path, editor.file.lines))
	warm := p.teardownJob("teardown after an edit")
	if p.opts.lang == "c" {
		warm.command = append(warm.command, "--hook", "--", editor.file.path)
	}
	warm.prepare, warm.warmUp = editor.edit, true
	p.withCache(warm, "TEARDOWN_CACHE", true)
	p.compare(warm, cold)
	p.compare(warm, parse)
	if p.opts.hasPeer("vet") {
		command := append([]string{"go", "vet"}, p.opts.packages...)
		p.compare(warm, p.add(&job{name: "go vet after an edit", command: command, maxStatus: 1, prepare: editor.edit, warmUp: true}))
	}
	return nil
}
