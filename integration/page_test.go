//go:build integration && linux

package integration

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePageFiltersAndKeepsCodeAsText(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	content := files{
		".teardown.yml": `c:
  patterns:
    - {id: no-gets, match: gets(...)}
    - {id: hostile, match: puts($text), message: "<script>message()</script> $text"}
`,
		"<script>name()<img src=x onerror=name()>.c": "void twice(char *p)\n{\n\tputs(\"<script>code()</script>\");\n\tfree(p);\n\tfree(p);\n}\n",
	}
	for _, name := range strings.Split("abcdefghij", "") {
		content["many/"+name+".c"] = "static void many(char *p)\n{\n" + strings.Repeat("\tgets(p);\n", 500) + "}\n"
	}
	project := newProject(t, content)
	for range 2 { // an earlier page may be replaced
		project.expect(1, teardown(t), "--format", "html", "-o", "report.html")
	}
	project.run("node", filepath.Join(checkout(t).dir, "integration/testdata/page.js"), browser, filepath.Join(project.dir, "report.html"))
}
