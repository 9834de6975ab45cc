package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/input/source"
	"github.com/teardownlint/teardown/internal/rules"
	"github.com/teardownlint/teardown/internal/support/golden"
)

func at(file string, line, from, to int) finding.Location {
	return finding.Location{File: file, Line: line, Column: from, EndLine: line, EndColumn: to}
}

func newReport(files map[string]string, issues ...finding.Issue) Report {
	return Report{
		Result: &finding.Result{Root: "/p", Issues: issues}, Version: "v1.2.3", Warn: func(string) {},
		Source: func(path string) *source.File {
			if text, ok := files[path]; ok {
				return &source.File{Text: []byte(text)}
			}
			return nil
		},
	}
}

func sampleReport() Report {
	const a, b = "/p/src/a.c", "/p/é 100%.c"
	release := finding.Step{Location: at(b, 2, 2, 15), Message: "`d->buf[0]` is freed"}
	fault := at(a, 3, 22, 34)
	report := newReport(map[string]string{
		a: "void stop(struct dev *d) {\n\tfail(d);\n\t/* 漢😀 */\t\tg(1); free(d->buf);\n}\n",
		b: "void fail(struct dev *d) {\r\n\tfree(d->buf);\r\n}\r\n",
	}, finding.Issue{Severity: rules.Error, Finding: finding.Finding{
		Rule: rules.CDoubleRelease, Message: "`d->buf` is freed twice", Location: fault, Function: "stop",
		Related: []finding.Step{release},
		Trace:   []finding.Step{{Location: at(a, 2, 2, 9), Message: "`stop` calls `fail`"}, release, {Location: fault, Message: "it is freed again"}},
		Advice:  "Clear `d->buf` after the first release.",
		Fix:     &finding.Fix{Message: "clear the field", Edits: []finding.Edit{{Location: at(b, 2, 15, 15), NewText: "\n\td->buf = NULL;"}}},
	}}, finding.Issue{Severity: rules.Warning, Finding: finding.Finding{
		Rule: rules.ELFIntegrity, Message: "the file is cut short", Location: finding.Location{File: "/p/lib.so"},
	}}, finding.Issue{Severity: rules.Note, Changed: &release, Finding: finding.Finding{
		Rule: rules.UseAfterClose, Message: "`f` is read after Close", Location: at("/elsewhere/f.go", 7, 3, 9),
		Related: []finding.Step{release}, Confidence: finding.Low,
	}})
	report.Files, report.Functions, report.Hidden = 1200, 1, finding.Hidden{Ignored: 2, Baselined: 3}
	report.Skips = []finding.Skip{
		{Kind: finding.SkippedPackage, Location: finding.Location{File: "/p/go"}, Name: "example.com/go", Reason: "no such\n  header"},
		{Kind: finding.SkippedFunction, Location: at(a, 1, 6, 10), Name: "stop", Reason: "syntax error"},
		{Kind: finding.ExcludedFile, Location: finding.Location{File: "/p/x.cpp"}, Reason: "C++"},
	}
	return report
}

func render(t *testing.T, report Report, format string) string {
	t.Helper()
	out, err := report.Render(format)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestSnapshots(t *testing.T) {
	report := sampleReport()
	for _, format := range []string{"text", "json", "github", "line", "gitlab"} {
		golden.Check(t, "testdata/report."+format, []byte(render(t, report, format)))
	}
	golden.Check(t, "testdata/summary.text", []byte(report.Summary(Brief)+"\n"+report.Summary(Stats)))
	report.Color = true
	golden.Check(t, "testdata/report.color", []byte(strings.ReplaceAll(render(t, report, "text"), "\x1b", `\e`)))

	// The rules have a snapshot of their own in docs/rules.md, so one stands for all here.
	var log map[string]any
	if err := json.Unmarshal([]byte(render(t, report, "sarif")), &log); err != nil {
		t.Fatal(err)
	}
	driver := log["runs"].([]any)[0].(map[string]any)["tool"].(map[string]any)["driver"].(map[string]any)
	driver["rules"] = driver["rules"].([]any)[:1]
	text, err := encodeJSON(log, 0)
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "testdata/report.sarif", text)
}

func TestCodeStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\r\n::error::x ##[error]y [link](1) {0} %0A \xff"
	path := "/p/::warning::" + hostile
	line := strings.NewReplacer("\r", "", "\n", "").Replace(hostile)
	for column := 1; column < len(line); column++ {
		step := finding.Step{Location: at(path, 1, column, column+1), Message: hostile}
		report := newReport(map[string]string{path: line}, finding.Issue{Severity: rules.Error, Finding: finding.Finding{
			Rule: rules.CDoubleRelease, Message: hostile, Location: step.Location, Advice: hostile,
			Related: []finding.Step{step}, Trace: []finding.Step{step},
		}})
		report.Skips = []finding.Skip{{Location: step.Location, Name: hostile, Reason: hostile}}
		outputs := map[string]string{"summary": report.Summary(Stats)}
		for _, format := range Formats {
			outputs[format] = render(t, report, format)
		}
		for format, output := range outputs {
			commands := 0
			for line := range strings.Lines(output) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands++
				}
			}
			if (commands == 1) != (format == "github") || commands > 1 ||
				strings.ContainsAny(output, "\x1b\u009b\r") || strings.Contains(output, "##[") {
				t.Fatalf("%s lets the code through:\n%q", format, output)
			}
		}
		if sarif := outputs["sarif"]; strings.Contains(sarif, "[link](1)") || strings.Contains(sarif, " {0} ") {
			t.Fatalf("SARIF has a link or a placeholder from the code:\n%s", sarif)
		}
		if !strings.Contains(outputs["github"], "%250A") {
			t.Fatalf("an annotation can gain a line: %s", outputs["github"])
		}
	}
}

func TestLongLinesAndPathsAreCut(t *testing.T) {
	found := finding.Finding{Rule: rules.CDoubleRelease, Location: at("/p/a.c", 1, 50_001, 50_008)}
	for i := range 500 {
		found.Trace = append(found.Trace, finding.Step{Location: at("/p/b.c", i+1, 1, 2), Message: fmt.Sprint("step ", i+1)})
	}
	padding := strings.Repeat("é", 25_000)
	text := render(t, newReport(map[string]string{"/p/a.c": padding + "free(p)" + padding}, finding.Issue{Finding: found}), "text")
	for _, want := range []string{"...éé", "éfree(p)é", " ^^^^^^^\n", "step 5\n", "490 more steps", "step 496\n"} {
		if !strings.Contains(text, want) || len(text) > 2000 {
			t.Fatalf("want %q in a short text:\n%s", want, text)
		}
	}
}

func TestAShortPathKeepsTheCause(t *testing.T) {
	found := finding.Finding{Rule: rules.CDoubleRelease, Location: at("/p/a.c", 1, 1, 2)}
	for i := range 30 {
		found.Trace = append(found.Trace, finding.Step{Location: at("/p/b.c", i+1, 1, 2), Message: fmt.Sprint("step ", i+1)})
	}
	found.Related = found.Trace[14:15]
	if text := render(t, newReport(nil, finding.Issue{Finding: found}), "text"); !strings.Contains(text, "step 15\n") || strings.Contains(text, "step 14\n") {
		t.Errorf("want the cause and not its neighbour:\n%s", text)
	}
}

func TestALongReportIsCountedByRule(t *testing.T) {
	issues := slices.Repeat([]finding.Issue{{Finding: finding.Finding{Rule: rules.KeepAlive}}}, longReport-1)
	if summary := newReport(nil, issues...).Summary(Brief); strings.Contains(summary, rules.KeepAlive) {
		t.Errorf("a short report is counted:\n%s", summary)
	}
	issues = append(issues, finding.Issue{Finding: finding.Finding{Rule: rules.Finalizer}})
	if summary := newReport(nil, issues...).Summary(Brief); !strings.HasPrefix(summary, "  9  keepalive\n  1  finalizer\n10 findings.") {
		t.Errorf("got:\n%s", summary)
	}
}

func TestSARIFKeepsTheMostSevereWithinLimits(t *testing.T) {
	var issues []finding.Issue
	for i := range 400 {
		issue := finding.Issue{Severity: rules.Note, Finding: finding.Finding{
			Rule: rules.CDoubleRelease, Message: fmt.Sprint(i), Location: at("/p/a.c", i+1, 1, 2),
			Trace: make([]finding.Step, 9), Related: make([]finding.Step, 9),
		}}
		if i == 399 {
			issue.Severity = rules.Error
		}
		issues = append(issues, issue)
	}
	for _, limits := range []sarifLimits{{3, 4, 2, 9, 1 << 20}, {1000, 4, 2, 9, 12_000}} {
		report, warning := newReport(nil, issues...), ""
		report.Warn = func(message string) { warning = message }
		text, err := report.sarif(limits)
		if err != nil {
			t.Fatal(err)
		}
		var log struct {
			Runs []struct {
				Results []struct {
					Level            string
					RelatedLocations []any
					CodeFlows        []struct{ ThreadFlows []struct{ Locations []any } }
				}
			}
		}
		if err := json.Unmarshal(text, &log); err != nil {
			t.Fatal(err)
		}
		results := log.Runs[0].Results
		if len(results) > limits.results || gzippedSize(text) > limits.gzippedBytes || results[0].Level != "error" ||
			len(results[0].RelatedLocations) != 2 || len(results[0].CodeFlows[0].ThreadFlows[0].Locations) != 4 {
			t.Errorf("%v: %d results, the first %+v", limits, len(results), results[0])
		}
		if !strings.Contains(warning, "most severe of 400") || !strings.Contains(string(text), warning) {
			t.Errorf("%v: the warning is %q", limits, warning)
		}
	}
}

func TestLineHashes(t *testing.T) {
	if got := lineHashes(nil); len(got) != 1 || got[0] != "c129715d7a2bc9a3:1" {
		t.Errorf("an empty file has %v", got)
	}
	line := strings.Repeat("x", 100)
	unix, windows := lineHashes([]byte(line+"\n"+line+"\ny\n")), lineHashes([]byte("\t"+line+"\r\n "+line+"\ry\r\n"))
	if fmt.Sprint(unix) != fmt.Sprint(windows) || unix[1] != strings.Replace(unix[0], ":1", ":2", 1) {
		t.Errorf("got %v and %v", unix, windows)
	}
}

func TestRulesPage(t *testing.T) {
	page := "# Rules\n\n<!-- Generated from internal/rules by `TEARDOWN_UPDATE=1 go test ./internal/output/render`. -->\n\n" +
		"All rules are on by default. `teardown explain RULE` prints the same text.\n\n" +
		"| Rule | Reads | Severity | Reports |\n| --- | --- | --- | --- |\n"
	languages := map[rules.Language]string{rules.C: "C", rules.Go: "Go", rules.ELF: "ELF", rules.AnySource: "C, Go"}
	for _, rule := range rules.All() {
		page += fmt.Sprintf("| [`%s`](#%[1]s) | %s | %s | %s |\n", rule.Name, languages[rule.Language], rule.Severity, rule.Summary)
	}
	for _, rule := range rules.All() {
		page += fmt.Sprintf("\n## %s\n\n*%s*\n\n%s", rule.Name, RuleFacts(rule), RuleMarkdown(rule))
	}
	golden.Check(t, "../../../docs/rules.md", []byte(page))
}
