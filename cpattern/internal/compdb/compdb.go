// Package compdb reads compile_commands.json: how the preprocessor is set up for each file of a project.
package compdb

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/index"
)

// Name is that of a database.
const Name = "compile_commands.json"

// Database is what could be used of a file, and what could not.
type Database struct {
	Commands map[string]expand.Config
	Problems []string
}

type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// reader reads one database.
type reader struct {
	files  *index.Index
	folder string // of the database
	mounts []mount
	places map[string]place
	// unused holds, for each reason, the entries or flags that it keeps from being used.
	unused map[string]map[string]bool
}

// Read reads the database at file. Of several entries for a file, the first counts.
func Read(files *index.Index, file string) (*Database, error) {
	contents, _, err := files.Source(file)
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	if err := json.Unmarshal(contents.Text, &items); err != nil {
		return nil, err
	}
	r := &reader{files: files, folder: path.Dir(file), places: map[string]place{}, unused: map[string]map[string]bool{}}
	entries := r.decode(items)
	r.findMounts(entries)
	database := &Database{Commands: map[string]expand.Config{}}
	for _, e := range entries {
		source := r.locate(e.File)
		_, known := database.Commands[source.path]
		switch {
		case files.Has(source.path) && !known:
			database.Commands[source.path] = r.command(e)
		case !source.exists && path.Ext(e.File) == ".c":
			r.note("entries for files that the project does not have", source.name)
		}
	}
	database.Problems = r.problems()
	return database, nil
}

// decode returns the entries that are whole, with absolute paths that have forward slashes.
func (r *reader) decode(items []json.RawMessage) []entry {
	var entries []entry
	for i, item := range items {
		var e entry
		if err := json.Unmarshal(item, &e); err != nil || e.File == "" || len(e.Arguments) == 0 && strings.TrimSpace(e.Command) == "" {
			r.note("entries without a valid `file` and `command` or `arguments`", strings.TrimSpace(fmt.Sprintf("number %d %s", i+1, e.File)))
			continue
		}
		e.Directory = join(slashed(r.files.Absolute(r.folder)), e.Directory)
		e.File = join(e.Directory, e.File)
		entries = append(entries, e)
	}
	return entries
}

func (r *reader) note(reason, what string) {
	if r.unused[reason] == nil {
		r.unused[reason] = map[string]bool{}
	}
	r.unused[reason][what] = true
}

// problems gives one line for each reason, since thousands of entries tend to share it.
func (r *reader) problems() []string {
	const mostNamed = 5
	var problems []string
	for _, reason := range slices.Sorted(maps.Keys(r.unused)) {
		names := slices.Sorted(maps.Keys(r.unused[reason]))
		problem := reason + " are not used: " + strings.Join(names[:min(len(names), mostNamed)], ", ")
		if len(names) > mostNamed {
			problem += fmt.Sprintf(" and %d more", len(names)-mostNamed)
		}
		problems = append(problems, problem)
	}
	return problems
}
