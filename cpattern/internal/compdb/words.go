package compdb

import "strings"

// maxResponseFiles is how many one command may read, which ends a file that names itself.
const maxResponseFiles = 64

// withResponses puts the words of each @file in its place. Like GCC, it looks for a nested one from the working folder too.
func (r *reader) withResponses(words []string, directory string, budget *int) []string {
	var all []string
	for _, word := range words {
		name, isResponse := strings.CutPrefix(word, "@")
		if !isResponse {
			all = append(all, word)
			continue
		}
		file := r.locate(join(directory, name))
		if *budget--; *budget < 0 {
			r.note("response files that are nested too deeply", "@"+file.name)
		} else if text, ok := r.text(file); ok {
			all = append(all, r.withResponses(split(text, isWindows(directory)), directory, budget)...)
		} else {
			r.note("response files that cannot be read in the project", "@"+file.name)
		}
	}
	return all
}

func (r *reader) text(file place) (string, bool) {
	if !file.exists {
		return "", false
	}
	contents, _, err := r.files.Source(file.path)
	if err != nil {
		return "", false
	}
	return string(contents.Text), true
}

// split cuts a command line into words, as a shell does or as Windows does.
func split(line string, windows bool) []string {
	var (
		words []string
		word  []byte
		quote byte
	)
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && isEscape(line[i+1:], quote, windows):
			i++
			word = append(word, line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && !windows):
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

// isEscape reports whether a backslash before rest takes away the meaning of its first byte.
func isEscape(rest string, quote byte, windows bool) bool {
	if windows {
		return strings.HasPrefix(strings.TrimLeft(rest, `\`), `"`)
	}
	return quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", rest[0]) >= 0
}
