package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
)

// settingFiles bear on an analysis, though they are not source.
var settingFiles = strings.Fields(".teardown.yml .teardown.yaml .gitignore go.mod go.work compile_commands.json")

// stamp changes when a file does. That of a missing file is zero.
type stamp struct {
	modified time.Time
	size     int64
}

// watcher notices changes to the files that an analysis has read, and to their folders, where new ones appear.
type watcher struct {
	inputs []string // of the last run that had any
	stamps map[string]stamp
}

// sees reports whether anything has changed since the last look, or since the run for what is new to it.
func (w *watcher) sees(last result) (changed bool) {
	if last.Outcome != nil {
		w.inputs = last.Inputs
	} else if last.err == nil {
		w.inputs = nil
	}
	stamps := make(map[string]stamp, len(w.stamps))
	look := func(path string) {
		if _, seen := stamps[path]; seen || path == "" {
			return
		}
		var now stamp
		if info, err := os.Stat(path); err == nil {
			now = stamp{info.ModTime(), info.Size()}
		}
		before, known := w.stamps[path]
		stamps[path] = now
		changed = changed || known && now != before || !known && last.Outcome != nil && now.modified.After(last.Started)
	}
	for _, path := range w.inputs {
		if project.IsSource(path) || slices.Contains(settingFiles, filepath.Base(path)) {
			look(path)
		}
		look(filepath.Dir(path))
	}
	// A config that does not load leaves no inputs.
	for path := range last.documents {
		look(config.Find(filepath.Dir(path)))
	}
	w.stamps = stamps
	return changed
}
