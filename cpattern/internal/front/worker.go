package front

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/ircache"
	"github.com/teardownlint/teardown/cpattern/internal/lower"
	"github.com/teardownlint/teardown/cpattern/internal/parse"
	"github.com/teardownlint/teardown/internal/finding"
)

// worker holds what one goroutine reuses from file to file.
type worker struct {
	*Loader
	expander *expand.Expander
	parser   *parse.Parser
	lowerer  *lower.Lowerer
	encoder  ircache.Encoder

	expanding, parsing time.Duration
}

func (l *Loader) closeWorkers() {
	for _, w := range l.workers {
		w.close()
	}
	l.workers = nil
	l.openings.Clear()
}

func (w *worker) close() {
	if w.parser != nil {
		w.parser.Close()
	}
	w.expander, w.parser, w.lowerer = nil, nil, nil
}

func jobDigest(job expand.Job) uint64 {
	digest := cond.Mix(ir.Hash(job.Host), ir.Hash(job.Platform))
	for _, list := range [...][]string{job.Defines, job.QuoteDirs, job.Dirs, job.LateDirs, job.Forced} {
		digest = cond.Mix(digest, ir.Hash(strings.Join(list, "\x00"))+1)
	}
	return uint64(digest)
}

// do is given the cache's record of the file, if it has one that is out of date.
func (w *worker) do(job expand.Job, previous *ircache.Record) (record *ircache.Record) {
	clock := time.Now()
	charge := func(account *time.Duration) {
		now := time.Now()
		*account, clock = *account+now.Sub(clock), now
	}
	defer func() {
		if reason := recover(); reason != nil {
			record = &ircache.Record{Path: job.Path, Skips: []finding.Skip{w.skippedFile(job.Path, parse.InternalError(reason))}}
			w.close() // its state cannot be trusted
		}
	}()
	if w.parser == nil {
		w.expander, w.parser, w.lowerer = expand.New(w.index), parse.NewParser(), &lower.Lowerer{}
	}
	unit, err := w.expander.Expand(job)
	record = &ircache.Record{Path: job.Path, Job: jobDigest(job)}
	var draft *ir.Draft
	charge(&w.expanding)
	defer charge(&w.parsing)
	switch extension := path.Ext(job.Path); {
	case extension == ".go" && len(unit.Tokens) == 0 && len(unit.Includes) == 0: // the Go engine names one that cannot be read
	case err != nil:
		if refused := (*fs.PathError)(nil); errors.As(err, &refused) {
			err = refused.Err
		}
		record.Skips = []finding.Skip{w.skippedFile(job.Path, err.Error())}
	case unit.CPlusPlus:
		record.Skips = []finding.Skip{w.cPlusPlus(job.Path)}
	default:
		record.Includes = unit.Includes
		for _, inlined := range unit.Files[1:] {
			record.Inlined = append(record.Inlined, inlined.Path)
		}
		// A changed header seldom changes what a file expands to.
		if digest := unit.Digest(); previous == nil || previous.File == nil || previous.File.Digest != digest {
			draft, record.Skips = w.lower(unit)
			draft.Digest, draft.Header = digest, extension != ".c" && extension != ".go"
		} else if record.File, record.Skips = previous.File, previous.Skips; w.FS == nil {
			draft = previous.File.Draft()
		}
	}
	w.cache.Add(&w.encoder, record, draft, unit)
	return record
}

func (w *worker) lower(unit *expand.Unit) (*ir.Draft, []finding.Skip) {
	if w.onParse != nil {
		w.onParse(unit.Files[0].Path)
	}
	file, failures := w.lowerer.File(w.parser, unit)
	for _, loss := range unit.Losses {
		failures = append(failures, parse.Failure{Name: loss.Function, At: loss.At, Reason: loss.Reason})
	}
	var skips []finding.Skip
	for _, failure := range failures {
		if failure.Declaration {
			continue
		}
		in := unit.Files[failure.At.File]
		skip := finding.Skip{Kind: finding.SkippedFunction, Name: failure.Name, Reason: failure.Reason}
		if failure.Partial {
			skip.Kind, skip.Reason = finding.PartialFunction, "in some configuration, "+failure.Reason
		}
		skip.Location.File = w.index.Absolute(in.Path)
		skip.Location.Line, skip.Location.Column = in.Source.Position(int(failure.At.Start))
		skip.Location.EndLine, skip.Location.EndColumn = in.Source.Position(int(failure.At.End))
		skips = append(skips, skip)
	}
	return file, skips
}

func (l *Loader) skippedFile(file, reason string) finding.Skip {
	return finding.Skip{Kind: finding.SkippedFile, Location: finding.Location{File: l.index.Absolute(file)}, Reason: reason}
}

// stages divides the wall time. The stages are interleaved, so it goes by the workers' own clocks.
func (l *Loader) stages(elapsed time.Duration) []finding.Stage {
	var expanding, parsing time.Duration
	for _, w := range l.workers {
		expanding, parsing = expanding+w.expanding, parsing+w.parsing
	}
	count := time.Duration(max(len(l.workers), 1))
	stages := []finding.Stage{{Name: "index and expand", Elapsed: expanding / count}, {Name: "parse and lower", Elapsed: parsing / count}}
	rest := elapsed - stages[0].Elapsed - stages[1].Elapsed
	if l.CacheDir == "" {
		stages[1].Elapsed += rest
		return stages
	}
	return append(stages, finding.Stage{Name: "IR cache", Elapsed: rest})
}

// progress counts files. The total is an estimate, since includes lead to more files and to fewer.
type progress struct {
	report finding.Progress
	total  int
	done   atomic.Int64
}

const progressStage = "reading C"

func (p *progress) start(report finding.Progress, total int) { p.report, p.total = report, total }

func (p *progress) step() {
	if p.report != nil {
		p.report(progressStage, min(int(p.done.Add(1)), p.total), p.total)
	}
}

func (p *progress) finish() {
	if p.report != nil && p.total > 0 {
		p.report(progressStage, p.total, p.total)
	}
}
