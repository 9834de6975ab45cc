package explain

import (
	"fmt"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/english"
)

// Draft is a guess at the functions that make and release one kind of object.
type Draft struct {
	Models []model.CFunction
	Calls  int
}

// Starter is a project's first config.
type Starter struct {
	// External is the list of that key, where the default does not cover the project.
	External []string
	Drafts   []Draft
}

// Text writes the config. Prose starts with ##, so that taking one # off every line turns all that it offers on.
func (s Starter) Text() string {
	text := "## https://github.com/teardownlint/teardown/blob/main/docs/configuration.md\nversion: 1\n"
	if s.External != nil {
		text += "\n## Other people's code: read, but not reported on.\nexternal: [" + strings.Join(s.External, ", ") + "]\n"
	}
	text += "\n## The preview rules find leaks, and locks that are left held.\n# rules:\n#   preview: on\n"
	if s.Drafts == nil {
		return text
	}
	text += "\n## These functions have no body here, so bugs in their use are missed. The models are guessed\n" +
		"## from the calls: check each against the library's manual before you take its # away.\n# c:\n#   models:\n"
	for _, draft := range s.Drafts {
		text += fmt.Sprintf("##    %s\n", english.Count(draft.Calls, "call"))
		for _, function := range draft.Models {
			text += indent(Entry(function), "# ")
		}
	}
	return text
}
