package front

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/ircache"
)

// longestTurn is how many jobs in a row a worker takes, at most.
const longestTurn = 16

// run does the jobs in parallel, and returns a record for each.
// An expander is faster on a file that opens as its last one did, so it is given them in that order.
func (l *Loader) run(ctx context.Context, jobs []expand.Job) ([]*ircache.Record, error) {
	for len(l.workers) < min(l.Jobs, len(jobs)) {
		l.workers = append(l.workers, &worker{Loader: l})
	}
	records, openings := make([]*ircache.Record, len(jobs)), make([]string, len(jobs))
	l.share(ctx, len(jobs), func(_ *worker, i int) {
		var isCurrent bool
		if records[i], isCurrent = l.cache.Find(jobs[i].Path, jobDigest(jobs[i])); isCurrent {
			l.progress.step()
		} else {
			openings[i] = l.openingOf(cmp.Or(jobs[i].Host, jobs[i].Path))
		}
	})
	var stale []int
	for i, opening := range openings {
		if opening != "" {
			stale = append(stale, i)
		}
	}
	slices.SortFunc(stale, func(a, b int) int { return cmp.Or(strings.Compare(openings[a], openings[b]), a-b) })
	l.share(ctx, len(stale), func(w *worker, i int) {
		records[stale[i]] = w.do(jobs[stale[i]], records[stale[i]])
		l.progress.step()
	})
	return records, ctx.Err()
}

// share calls work for each index below count. A worker takes neighbours, but fewer as the end nears.
func (l *Loader) share(ctx context.Context, count int, work func(w *worker, index int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for _, w := range l.workers {
		group.Go(func() {
			for end := 0; end < count; {
				turn := max(1, min(longestTurn, (count-int(next.Load()))/(longestTurn*len(l.workers))))
				end = int(next.Add(int64(turn)))
				for i := end - turn; i < min(end, count) && ctx.Err() == nil; i++ {
					work(w, i)
				}
			}
		})
	}
	group.Wait()
}

// openingBytes hold the includes of most files.
const openingBytes = 8 << 10

// openingOf returns roughly a file's first directives, and then its path.
func (l *Loader) openingOf(file string) string {
	if known, found := l.openings.Load(file); found {
		return known.(string)
	}
	var opening strings.Builder
	if source, _, err := l.index.Source(file); err == nil { // the job will meet the error again
		for line := range bytes.Lines(source.Text[:min(len(source.Text), openingBytes)]) {
			if line[0] == '#' {
				opening.Write(line)
			}
		}
	}
	opening.WriteString(file)
	l.openings.Store(file, opening.String())
	return opening.String()
}
