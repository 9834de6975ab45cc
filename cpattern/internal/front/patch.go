package front

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/ircache"
	"github.com/teardownlint/teardown/internal/finding"
)

// State is a project as one run has read it. A later one can start from there, and read only what it needs.
type State struct {
	ircache.State
	SetUp uint64
	// These are as Project.Files. IDs are places among all files. One is Alone if no other holds its code, nor it another's.
	IDs     []int32
	Digests []uint64
	Alone   []bool
	Skips   []finding.Skip
}

// State waits until the cache is written. It returns nil if the project is not kept there.
func (p *Project) State() *State {
	p.saving.Wait()
	return p.state
}

// digestOfSetUp sums up all that the reading depends on, but for the options and the text of C.
func (l *Loader) digestOfSetUp() uint64 {
	digest, commands := xxhash.New(), ir.Name(0)
	for _, file := range l.Files {
		_, _ = digest.WriteString(file) // a hash takes all
		_, _ = digest.WriteString("\x00")
	}
	for file, config := range l.commands {
		commands += cond.Mix(ir.Hash(file), ir.Name(jobDigest(expand.Job{Config: config})))
	}
	for file := range l.borrowed {
		commands += ir.Hash(file)
	}
	_, _ = fmt.Fprint(digest, uint64(commands), l.skips)
	return digest.Sum64()
}

func (l *Loader) stateOf(project *Project, all []*ircache.Record) *State {
	if !l.Store().Writable() {
		return nil
	}
	inlined := l.inlined()
	state, chosen := &State{SetUp: l.setUp, Skips: project.Skips}, make([]*ircache.Record, len(project.Files))
	for i, file := range project.Files {
		r := l.records[file.Path.String()]
		id, _ := l.index.ID(r.Path)
		chosen[i], state.IDs, state.Digests = r, append(state.IDs, int32(id)), append(state.Digests, file.Digest)
		state.Alone = append(state.Alone, path.Ext(r.Path) == ".c" && len(r.Inlined) == 0 && !inlined[r.Path] && l.hostOf(r.Path) == "" && !l.borrowed[r.Path])
	}
	kept := l.cache.State(all, chosen)
	if kept == nil {
		return nil
	}
	state.State = *kept
	return state
}

// Patch is a project that differs from a State only in the code of a few .c files. It must be closed.
type Patch struct {
	*ircache.Files
	// Paths and Digests are those of Project.Files.
	Paths   []string
	Digests []uint64
	// Fresh are the indexes there of the files that have been read again.
	Fresh    []int
	Skips    []finding.Skip
	Warnings []finding.Warning

	fresh map[int]*ir.File
	pick  func(index int) *ircache.Record
}

// mostFresh keeps a patch well below the cost of loading all.
const mostFresh = 12

// Patch reads again the wanted files and those that have been edited. It returns nil if one of them
// is refused, by its index in Project.Files, or if more than the code in them has changed.
func (l *Loader) Patch(ctx context.Context, state *State, wanted []string, refuses func(index int) bool) *Patch {
	if state.SetUp != l.setUp || len(wanted) > mostFresh {
		return nil
	}
	p := &Patch{Digests: slices.Clone(state.Digests), Warnings: l.warnings, Skips: slices.Clone(state.Skips), fresh: map[int]*ir.File{}}
	var jobs []expand.Job
	admit := func(id int32) bool {
		index, found := slices.BinarySearch(state.IDs, id)
		if found && !slices.Contains(p.Fresh, index) {
			p.Fresh, jobs = append(p.Fresh, index), append(jobs, expand.Job{Path: l.Files[id], Config: l.config(l.Files[id])})
		}
		return found && state.Alone[index] && !refuses(index) && len(jobs) <= mostFresh
	}
	for _, file := range wanted {
		if id, found := l.index.ID(file); !found || !admit(int32(id)) {
			return nil
		}
	}
	if edited, sameInterfaces := l.tree.Edited(&state.State, l.Jobs); !sameInterfaces || slices.ContainsFunc(edited, func(id int32) bool { return !admit(id) }) {
		return nil
	}

	defer l.closeWorkers()
	part := l.tree.OpenPart(&state.State)
	l.cache, p.Files, p.pick = part, part.Files, func(index int) *ircache.Record { return part.Pick(&state.State, index) }
	records, err := l.run(ctx, jobs)
	for i, index := range p.Fresh {
		if err != nil || !p.replace(index, records[i], l.index.Absolute(jobs[i].Path)) {
			p.Close()
			return nil
		}
	}
	for _, id := range state.IDs {
		p.Paths = append(p.Paths, l.Files[id])
	}
	p.Skips = sorted(p.Skips)
	return p
}

func (p *Patch) replace(index int, now *ircache.Record, absolute string) bool {
	before := p.pick(index)
	if before == nil || now.File == nil || len(now.Inlined) > 0 || !slices.Equal(now.Includes, before.Includes) || len(now.File.Functions) != len(before.File.Functions) {
		return false
	}
	p.fresh[index], p.Digests[index] = now.File, now.File.Digest
	p.Skips = append(slices.DeleteFunc(p.Skips, func(skip finding.Skip) bool { return skip.Location.File == absolute }), now.Skips...)
	return true
}

// File returns one of Project.Files.
func (p *Patch) File(index int) *ir.File {
	if file := p.fresh[index]; file != nil {
		return file
	}
	return p.Before(index)
}

// Before returns a file as the state had it. If that is lost, it is empty and the patch is Damaged.
func (p *Patch) Before(index int) *ir.File {
	if r := p.pick(index); r != nil {
		return r.File
	}
	return &ir.File{}
}
