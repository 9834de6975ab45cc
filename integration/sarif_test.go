//go:build integration && linux

package integration

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func multitool(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("Sarif.Multitool")
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		t.Fatalf("%v (.ci/run installs it)", err)
	}
	return path
}

func schemaError(t *testing.T, log string) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(filepath.Dir(multitool(t)), "sarif-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

// multitoolConfig turns on GitHub's rules, and turns off the one that fetches the log's URLs.
func multitoolConfig() string {
	config := "<Properties>\n"
	for _, rule := range []struct{ name, level string }{
		{"SARIF2006.UrisShouldBeReachable", "Disabled"},
		{"GH1001.ProvideRequiredLocationProperties", "Error"},
		{"GH1002.InlineThreadFlowLocations", "Error"},
		{"GH1003.ProvideRequiredRegionProperties", "Error"},
		{"GH1004.ReviewArraysThatExceedConfigurableDefaults", "Error"},
		{"GH1005.LocationsMustBeRelativeUrisOrFilePaths", "Error"},
		{"GH1006.ProvideCheckoutPath", "Error"},
		{"GH1007.ProvideFullyFormattedMessageStrings", "Error"},
	} {
		config += fmt.Sprintf("<Properties Key='%s.Options'><Property Key='RuleEnabled' Value='%s'/></Properties>\n", rule.name, rule.level)
	}
	return config + "</Properties>\n"
}

type sarifLog struct {
	Runs []struct {
		Tool struct {
			Driver struct {
				Rules []struct{ Properties struct{ Tags []string } }
			}
		}
		ColumnKind string
		Results    []struct {
			RuleID, Level       string
			Message             struct{ Arguments []string }
			PartialFingerprints map[string]string
			CodeFlows           []any
		}
	}
}

func decodeSARIF(t *testing.T, text string) sarifLog {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(text), &log); err != nil || len(log.Runs) != 1 {
		t.Fatalf("want one run: %v\n%s", err, text)
	}
	return log
}

// multitoolErrors reads the validator's report, since it exits with 0 whatever it finds.
func multitoolErrors(t *testing.T, log string) []string {
	t.Helper()
	dir := in(t, t.TempDir(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	dir.write(files{"log.sarif": log, "github.xml": multitoolConfig()})
	dir.run(multitool(t), "validate", "log.sarif", "--rule-kind", "Sarif;Ghas", "--config", "github.xml", "--output", "report.sarif")
	var problems []string
	for _, result := range decodeSARIF(t, strings.TrimPrefix(dir.read("report.sarif"), "\ufeff")).Runs[0].Results {
		if result.Level == "error" {
			problems = append(problems, fmt.Sprint(result.RuleID, result.Message.Arguments))
		}
	}
	return problems
}

func checkSARIF(t *testing.T, text string, wantRules ...string) {
	t.Helper()
	if err := schemaError(t, text); err != nil {
		t.Error(err)
	}
	if problems := multitoolErrors(t, text); problems != nil {
		t.Errorf("the Multitool found:\n%s", strings.Join(problems, "\n"))
	}
	// What GitHub requires and the Multitool lets through.
	run := decodeSARIF(t, text).Runs[0]
	var gotRules []string
	for _, result := range run.Results {
		gotRules = append(gotRules, result.RuleID)
		if len(result.PartialFingerprints) == 0 || run.ColumnKind != "utf16CodeUnits" {
			t.Errorf("%s: fingerprints %v, columns %q", result.RuleID, result.PartialFingerprints, run.ColumnKind)
		}
		// A binary has neither lines nor a path of steps.
		if result.RuleID != "elf-integrity" && (result.PartialFingerprints["primaryLocationLineHash"] == "" || len(result.CodeFlows) == 0) {
			t.Errorf("%s has no line hash or no code flow", result.RuleID)
		}
	}
	for _, rule := range run.Tool.Driver.Rules {
		if len(rule.Properties.Tags) > 20 {
			t.Errorf("too many tags: %v", rule.Properties.Tags)
		}
	}
	if slices.Sort(gotRules); !slices.Equal(gotRules, wantRules) || run.Results == nil {
		t.Errorf("got results for %v, want %v", gotRules, wantRules)
	}
}

func sarifOf(project shell, targets ...string) string {
	project.t.Helper()
	project.run(teardown(project.t), append([]string{"--fail-on", "never", "--format", "sarif", "--output", "out.sarif"}, targets...)...)
	return project.read("out.sarif")
}

func TestSARIFMeetsTheSchemaAndGitHubsRules(t *testing.T) {
	awkwardPath := files{"näive dir/job #1.c": cBug["native/job.c"]}
	project := newProject(t, cLibrary, awkwardPath, cTable, cFreeingDestructor, goLibrary, goBug, files{"libcut.so": "\x7fELF\x02\x01"})
	log := sarifOf(project, ".", "libcut.so")
	checkSARIF(t, log, "c-destructor-order", "c-double-release", "elf-integrity", "useafterclose")
	contains(t, log, "n%C3%A4ive%20dir/job%20%231.c")
}

func TestSARIFOfACleanProject(t *testing.T) {
	checkSARIF(t, sarifOf(newProject(t, cLibrary, cFix, goLibrary, goFix)))
}

func TestSARIFValidatorsRejectBadFiles(t *testing.T) {
	good := sarifOf(newProject(t, goLibrary, goBug))
	if schemaError(t, replace(t, good, `"startLine"`, `"firstLine"`)) == nil {
		t.Error("the schema accepted an unknown property")
	}
	// This is valid SARIF, which only GitHub's rules reject.
	remote := replace(t, good, `"save.go"`, `"ftp://example.com/save.go"`)
	if err := schemaError(t, remote); err != nil {
		t.Error(err)
	}
	contains(t, strings.Join(multitoolErrors(t, remote), "\n"), "GH1005")
}
