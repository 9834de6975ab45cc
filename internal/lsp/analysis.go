package lsp

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/input/source"
)

// change is what has made an analysis stale.
type change uint8

const (
	textChanged change = iota
	diskChanged
)

// analysis keeps the findings of one language up to date, so that a slow Go package does not hold up C.
type analysis struct {
	server *server
	isGo   bool
	wake   chan struct{}
	// projects serve again while the same files are open and the disk is as it was. Only the worker uses them.
	projects []*project.Project
	files    []string

	mutex      sync.Mutex
	cancel     context.CancelFunc // of the run that an edit makes pointless
	isUncached bool               // the cache may lag behind the disk
	// settled is closed while the result is that of the present text.
	settled chan struct{}
	edits   int
	result  result
}

// result is one finished run.
type result struct {
	*check.Outcome // nil if nothing is open, or the run has failed
	documents      map[string]document
	err            error
}

func newAnalysis(s *server, isGo bool) *analysis {
	a := &analysis{server: s, isGo: isGo, wake: make(chan struct{}, 1), cancel: func() {}, settled: make(chan struct{})}
	close(a.settled)
	return a
}

func (a *analysis) invalidate(what change) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.cancel()
	a.edits++
	a.isUncached = a.isUncached || what == diskChanged
	select {
	case <-a.settled:
		a.settled = make(chan struct{})
	default:
	}
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *analysis) latest() result {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.result
}

// current waits for the result of the present text.
func (a *analysis) current(ctx context.Context) (result, error) {
	a.mutex.Lock()
	settled := a.settled
	a.mutex.Unlock()
	select {
	case <-settled:
		return a.latest(), nil
	case <-ctx.Done():
		return result{}, ctx.Err()
	}
}

func (a *analysis) work(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.wake:
			a.refresh(ctx)
		}
	}
}

func (a *analysis) refresh(ctx context.Context) {
	stale, cancel := context.WithCancel(ctx)
	defer cancel()
	a.mutex.Lock()
	edits, isUncached := a.edits, a.isUncached
	a.cancel, a.isUncached = cancel, false
	a.mutex.Unlock()

	next := result{documents: a.server.openDocuments()}
	overlay := overlayOf(next.documents)
	// A run on unsaved text saves nothing. That on the disk fills the cache, so typing must not cut it short.
	if isUncached {
		a.projects = nil
		next.Outcome, next.err = a.run(ctx, next.documents, nil)
	}
	if !isUncached || overlay != nil {
		next.Outcome, next.err = a.run(stale, next.documents, overlay)
	}

	a.mutex.Lock()
	previous, isCurrent := a.result, edits == a.edits && ctx.Err() == nil
	if isCurrent {
		a.result = next
		select {
		case <-a.settled:
		default:
			close(a.settled)
		}
	}
	a.mutex.Unlock()
	if isCurrent {
		a.server.publish(ctx, a, previous, next)
	}
}

// overlayOf holds the documents whose text is not the disk's.
func overlayOf(documents map[string]document) *source.FS {
	changes := map[string]source.Change{}
	for path, open := range documents {
		if saved, err := source.Read(path); err != nil || !bytes.Equal(saved.Text, open.text) {
			changes[path] = source.Text(open.text)
		}
	}
	return source.Overlay(changes)
}

func (a *analysis) handles(path string) bool { return project.IsGo(path) == a.isGo }

func (a *analysis) options() check.Options {
	options := a.server.Check
	options.Go, options.Bystanders = options.Go && a.isGo, true
	return options
}

// resolve makes projects of the files as a hook does: opening somebody else's code is no reason to report on it.
func (a *analysis) resolve(files []string, overlay *source.FS) ([]*project.Project, error) {
	return project.Resolve(files, project.Options{Settings: a.server.Settings, FS: overlay, Hook: true, IsBinary: func(string) bool { return false }})
}

func (a *analysis) run(ctx context.Context, documents map[string]document, overlay *source.FS) (*check.Outcome, error) {
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(documents)), func(path string) bool { return !a.handles(path) || !overlay.IsRegular(path) })
	if len(files) == 0 {
		return nil, nil
	}
	if a.projects == nil || !slices.Equal(files, a.files) {
		projects, err := a.resolve(files, overlay)
		if a.projects, a.files = projects, files; err != nil {
			return nil, err
		}
	}
	// The last result goes on reading its own projects, and their overlay.
	for i, p := range a.projects {
		a.projects[i] = p.Again(overlay)
	}
	return check.Run(ctx, slices.Clone(a.projects), a.options())
}

// A look at the disk takes place this often, or less so in a tree where it would take more than its share of the time.
const (
	watchInterval = 500 * time.Millisecond
	watchShare    = 50
)

// watch polls the disk, since many clients do not report changes there.
func (a *analysis) watch(ctx context.Context) {
	var w watcher
	for pause := watchInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		started := time.Now()
		if w.sees(a.latest()) {
			a.invalidate(diskChanged)
		}
		pause = max(watchInterval, watchShare*time.Since(started))
	}
}
