package front

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
)

const commandsFile = "compile_commands.json"

// command is an entry of a compilation database.
type command struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// readCompileCommands takes each file's macros and include folders from
// the compilation database in the root or, failing that, in a folder just below.
func (l *loader) readCompileCommands() {
	database := commandsFile
	if !l.index.Has(database) {
		i := slices.IndexFunc(l.Files, func(file string) bool { return path.Base(file) == commandsFile && strings.Count(file, "/") == 1 })
		if i < 0 {
			return
		}
		database = l.Files[i]
	}
	var commands []command
	contents, _, err := l.index.Source(database)
	if err == nil {
		err = json.Unmarshal(contents.Text, &commands)
	}
	if err != nil {
		l.skips = append(l.skips, l.skippedFile(database, "not a usable compilation database: "+err.Error()))
		return
	}
	roots := []string{l.Root}
	if real, err := filepath.EvalSymlinks(l.Root); err == nil {
		roots = append(roots, real)
	}
	l.commands = map[string]expand.Config{}
	for _, c := range commands {
		if !filepath.IsAbs(c.Directory) {
			c.Directory = filepath.Join(filepath.Dir(l.index.Absolute(database)), c.Directory)
		}
		file, inside := c.relative(c.File, roots)
		if _, known := l.commands[file]; inside && !known {
			l.commands[file] = c.config(roots)
		}
	}
}

// relative returns a path of the command relative to the project's root.
func (c command) relative(name string, roots []string) (string, bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.Directory, name)
	}
	for _, root := range roots {
		if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative), true
		}
	}
	return "", false
}

func (c command) config(roots []string) expand.Config {
	arguments := c.Arguments
	if arguments == nil {
		arguments = splitCommand(c.Command)
	}
	var config expand.Config
	for i := 0; i < len(arguments); i++ {
		for _, flag := range [...]string{"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter"} {
			value, found := strings.CutPrefix(arguments[i], flag)
			if !found {
				continue
			}
			if value == "" && i+1 < len(arguments) {
				i++
				value = arguments[i]
			}
			if flag == "-D" {
				config.Defines = append(config.Defines, value)
			} else if flag == "-U" {
				config.Defines = append(config.Defines, "-"+value)
			} else if dir, inside := c.relative(value, roots); inside {
				config.Dirs = append(config.Dirs, dir)
			}
			break
		}
	}
	return config
}

// splitCommand splits a command line at blanks, minding quotes and backslashes.
func splitCommand(line string) []string {
	var (
		words []string
		word  []byte
		quote byte
	)
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(line):
			i++
			word = append(word, line[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > ' ':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
