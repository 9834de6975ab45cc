package cpattern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/engine"
	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/internal/model"
)

var errDamaged = errors.New("a temporary file could not be read back")

// run analyzes the project, and returns what use makes of that.
func run[T any](ctx context.Context, options Options, use func(*front.Project, *engine.Analysis) T) (T, error) {
	return load(options, func(o *Options, loader *front.Loader) (result T, err error) {
		project, err := loader.Load(ctx)
		if err != nil {
			return result, err
		}
		defer project.Close()
		err = o.analyze(ctx, project, func(analysis *engine.Analysis) { result = use(project, analysis) })
		return result, err
	})
}

// load returns what use makes of the project. If the cache turns out to be damaged, it starts again without.
func load[T any](options Options, use func(*Options, *front.Loader) (T, error)) (result T, err error) {
	for _, function := range options.Models {
		if err := function.Validate(); err != nil {
			return result, fmt.Errorf("model of %v: %w", function.Names, err)
		}
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Platform = cmp.Or(options.Platform, defaultPlatform)
	go model.BuiltinC() // parsed while the files are read
	attempt := func() (T, error) { return use(&options, front.NewLoader(options.reading())) }
	if result, err = attempt(); errors.Is(err, errDamaged) && options.CacheDir != "" {
		options.CacheDir = ""
		return attempt()
	}
	return result, err
}

func (o *Options) reading() front.Options {
	return front.Options{
		FS: o.FS, Root: o.Root, Files: o.Files, Defines: o.Defines, IncludeDirs: o.IncludeDirs,
		Platform: o.Platform, Jobs: o.Jobs, CacheDir: o.CacheDir, Progress: o.Progress, MayBorrow: o.MayBorrow,
	}
}

func (o *Options) analyzing(models []Model, isDamaged func() bool) engine.Options {
	return engine.Options{
		Options: link.Options{Platform: o.Platform, Models: api.NewTable(models)}, Jobs: o.Jobs, Progress: o.Progress,
		Custody: len(o.Preview) > 0, Doubts: o.Doubts, Limits: o.limits, Room: o.room,
		Cache: o.reading().Store(), Scope: fmt.Sprintf("%s %#v", o.reading().Scope(), models), IsDamaged: isDamaged,
	}
}

func (o *Options) analyze(ctx context.Context, project *front.Project, use func(*engine.Analysis)) (err error) {
	analysis, err := engine.Run(ctx, project.Files, o.analyzing(model.ExpandC(o.Models, functionNames(project.Files)), project.Damaged))
	if err != nil {
		return err
	}
	defer analysis.Close()
	defer func() {
		if analysis.Damaged() {
			_, err = recover(), errDamaged // what is lost reads as empty, which its reader may not have survived
		}
	}()
	use(analysis)
	return nil
}
