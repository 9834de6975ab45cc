package render

import (
	"fmt"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/teardownlint/teardown/internal/rules"
)

const (
	homepage  = "https://github.com/teardownlint/teardown"
	proseWrap = 80
)

// RuleMarkdown is a rule's part of the manual, and its help in SARIF.
func RuleMarkdown(rule rules.Rule) string {
	return fmt.Sprintf("%s\n\n%s\n\n%s\n\nReported:\n\n```%s\n%s```\n\nCorrect:\n\n```%[4]s\n%[6]s```\n",
		rule.Summary, rule.Why, rule.Advice, rule.Syntax(), rule.Bad, rule.Good)
}

// RuleText is the same for a terminal.
func RuleText(rule rules.Rule) string {
	return fmt.Sprintf("%s (%s)\n\n%s\n%s\n%s\nReported:\n\n%s\nCorrect:\n\n%s",
		rule.Name, RuleFacts(rule), wrap(rule.Summary), wrap(rule.Why), wrap(rule.Advice), indent(rule.Bad), indent(rule.Good))
}

// RuleFacts lists a rule's default severity and its weaknesses.
func RuleFacts(rule rules.Rule) string {
	facts := []string{string(rule.Severity)}
	if rule.Preview {
		facts = append(facts, "preview: off unless enabled")
	}
	for _, number := range rule.CWE {
		facts = append(facts, fmt.Sprintf("CWE-%d", number))
	}
	return strings.Join(facts, ", ")
}

func wrap(paragraph string) string {
	text, line := "", ""
	for word := range strings.FieldsSeq(paragraph) {
		if line != "" && len(line)+len(word) > proseWrap {
			text, line = text+strings.TrimSpace(line)+"\n", ""
		}
		line += word + " "
	}
	return text + strings.TrimSpace(line) + "\n"
}

func indent(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		if line != "\n" {
			out.WriteString("    ")
		}
		out.WriteString(strings.ReplaceAll(line, "\t", "    "))
	}
	return out.String()
}

// RulePage is the address of a rule's part of the manual.
func RulePage(name string) string {
	if rules.IsPattern(name) {
		return homepage + "/blob/main/docs/c-patterns.md"
	}
	return homepage + "/blob/main/docs/rules.md#" + name
}

func sarifRule(rule rules.Rule) *sarif.ReportingDescriptor {
	text := func(text string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(text)
	}
	properties := sarif.NewPropertyBag().Add("precision", "high").Add("problem.severity", problemSeverities[rule.Severity])
	properties.Tags = []string{"correctness"}
	for _, number := range rule.CWE {
		properties.Tags = append(properties.Tags, fmt.Sprintf("external/cwe/cwe-%03d", number))
	}
	// The plain text leaves out the examples, whose braces a viewer could take for placeholders.
	help := text(rule.Why + "\n\n" + rule.Advice).WithMarkdown(RuleMarkdown(rule))
	if rules.IsPattern(rule.Name) {
		help.Markdown = nil
	}
	return sarif.NewReportingDescriptor().WithID(rule.Name).
		WithShortDescription(text(rule.Summary)).WithFullDescription(text(rule.Summary + " " + rule.Why)).
		WithHelp(help).WithHelpURI(RulePage(rule.Name)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(string(rule.Severity))).
		WithProperties(properties)
}

var problemSeverities = map[rules.Severity]string{rules.Error: "error", rules.Warning: "warning", rules.Note: "recommendation"}
