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

// run analyzes the project, and returns what use makes of that. If the cache turns out to be damaged, it starts again without.
func run[T any](ctx context.Context, options Options, use func(*front.Project, *engine.Analysis) T) (result T, err error) {
	for _, function := range options.Models {
		if err := function.Validate(); err != nil {
			return result, fmt.Errorf("model of %v: %w", function.Names, err)
		}
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Platform = cmp.Or(options.Platform, defaultPlatform)
	if result, err = attempt(ctx, options, use); errors.Is(err, errDamaged) && options.CacheDir != "" {
		options.CacheDir = ""
		return attempt(ctx, options, use)
	}
	return result, err
}

func attempt[T any](ctx context.Context, options Options, use func(*front.Project, *engine.Analysis) T) (result T, err error) {
	go model.BuiltinC() // parsed while the files are read
	reading := front.Options{
		FS: options.FS, Root: options.Root, Files: options.Files, Defines: options.Defines, IncludeDirs: options.IncludeDirs,
		Platform: options.Platform, Jobs: options.Jobs, CacheDir: options.CacheDir, Progress: options.Progress, MayBorrow: options.MayBorrow,
	}
	project, err := front.Load(ctx, reading)
	if err != nil {
		return result, err
	}
	defer project.Close()
	models := model.ExpandC(options.Models, functionNames(project.Files))
	analysis, err := engine.Run(ctx, project.Files, engine.Options{
		Options: link.Options{Platform: options.Platform, Models: api.NewTable(models)}, Jobs: options.Jobs, Progress: options.Progress,
		Custody: len(options.Preview) > 0, Doubts: options.Doubts, Limits: options.limits, Room: options.room,
		Cache: reading.Store(), Scope: fmt.Sprintf("%s %#v", reading.Scope(), models), IsDamaged: project.Damaged,
	})
	if err != nil {
		return result, err
	}
	defer analysis.Close()
	defer func() {
		if analysis.Damaged() {
			_, err = recover(), errDamaged // what is lost reads as empty, which its reader may not have survived
		}
	}()
	return use(project, analysis), nil
}
