package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern"
	"github.com/teardownlint/teardown/internal/gohost/godriver"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
)

// Explain describes what the engines infer about each function of the given name.
func Explain(ctx context.Context, projects []*project.Project, options Options, name string) (string, error) {
	var parts []string
	for _, p := range projects {
		r, settings := newRun(p, options, nil), p.ConfigOf(p.Targets[0].Path)
		if err := r.discover(ctx); err != nil {
			return "", err
		}
		if options.C && slices.ContainsFunc(r.listing.Files, r.holdsC) {
			text, err := cpattern.Explain(ctx, r.cOptions(settings), name)
			if err != nil {
				return "", err
			}
			parts = append(parts, text)
		}
		onDisk, patterns := r.goOptions()
		onDisk.Dir, onDisk.Patterns = patterns.Dir, patterns.Patterns
		onDisk.Models, onDisk.CModels = settings.Go.Models, settings.C.Models
		if options.Go && len(onDisk.Files)+len(onDisk.Patterns) > 0 {
			if tagSets := settings.Go.Tags; len(tagSets) > 0 {
				onDisk.Tags = config.Strings(tagSets[0])
			}
			text, err := godriver.Explain(ctx, onDisk, name)
			if err != nil {
				return "", err
			}
			parts = append(parts, text)
		}
	}
	parts = slices.DeleteFunc(parts, func(text string) bool { return text == "" })
	if len(parts) == 0 {
		return "", fmt.Errorf("no function named %q was analyzed; --stats on a normal run lists what is skipped", name)
	}
	return strings.Join(parts, "\n"), nil
}
