package render

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/gate/baseline"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/rules"
)

// sarifLimits bound a log. Past one, the least severe results or the middle steps go.
type sarifLimits struct{ results, steps, related, notifications, gzippedBytes int }

// githubLimits are what code scanning accepts, or shows where that is less and the rest would be of no use.
var githubLimits = sarifLimits{results: 25_000, steps: 1000, related: 100, notifications: 1000, gzippedBytes: 10_000_000}

// shownResults is how many of a run's results GitHub shows, though it accepts more.
const shownResults = 5000

// escapeMessage keeps code from reading as a SARIF placeholder or link.
var escapeMessage = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\`, `\\`)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewMessage().WithText(escapeMessage.Replace(Printable(text)))
}

func (r Report) sarif(limits sarifLimits) ([]byte, error) {
	for keep := min(len(r.Issues), limits.results); ; keep = keep * 3 / 4 {
		writer := sarifWriter{Report: r, limits: limits, hashes: map[string][]string{}, occurrences: map[string]int{}}
		notice := ""
		if keep < len(r.Issues) {
			notice = fmt.Sprintf("to stay within GitHub's limits, the SARIF log holds only the %d most severe of %d findings", keep, len(r.Issues))
		}
		if keep > shownResults {
			notice = cmp.Or(notice, fmt.Sprintf("the SARIF log holds %d findings", keep)) + "; GitHub code scanning shows only the 5,000 most severe"
		}
		log, err := encodeJSON(sarif.NewReport().AddRun(writer.run(mostSevere(r.Issues, keep), notice)), keep)
		if err != nil || keep == 0 || len(log) <= limits.gzippedBytes || gzippedSize(log) <= limits.gzippedBytes {
			if notice != "" {
				r.Warn(notice)
			}
			return log, err
		}
	}
}

func gzippedSize(data []byte) int {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(data) // a bytes.Buffer does not fail
	_ = writer.Close()
	return out.Len()
}

func mostSevere(issues []finding.Issue, keep int) []finding.Issue {
	if keep == len(issues) {
		return issues
	}
	issues = slices.Clone(issues)
	slices.SortStableFunc(issues, func(a, b finding.Issue) int {
		return cmp.Or(b.Severity.Compare(a.Severity), cmp.Compare(a.Confidence, b.Confidence))
	})
	return issues[:keep]
}

type sarifWriter struct {
	Report
	limits      sarifLimits
	rules       []string
	hashes      map[string][]string // by file
	occurrences map[string]int      // by identity
}

func (w sarifWriter) run(issues []finding.Issue, notice string) *sarif.Run {
	run := sarif.NewRunWithInformationURI("teardown", homepage).WithColumnKind("utf16CodeUnits")
	run.NewlineSequences = []string{"\r\n", "\n", "\r"}
	run.Tool.Driver.Version = &w.Version
	if semantic, ok := strings.CutPrefix(w.Version, "v"); ok {
		run.Tool.Driver.Version, run.Tool.Driver.SemanticVersion = &semantic, &semantic
	}
	w.rules = rules.Names()
	for _, issue := range issues {
		if !slices.Contains(w.rules, issue.Rule) {
			w.rules = append(w.rules, issue.Rule) // one of the project's own patterns
		}
	}
	run.Tool.Driver.Rules = convert(w.rules, func(name string) *sarif.ReportingDescriptor {
		rule, _ := rules.Lookup(name)
		return sarifRule(rule)
	})
	run.Results = convert(issues, w.result)
	for i, fingerprint := range w.formerFingerprints(issues) {
		run.Results[i].PartialFingerprints["teardown/v1"] = fingerprint
	}
	run.Invocations = []*sarif.Invocation{w.invocation(notice)}
	return run
}

func (w sarifWriter) result(issue finding.Issue) *sarif.Result {
	result := sarif.NewResult().WithRuleID(issue.Rule).WithRuleIndex(slices.Index(w.rules, issue.Rule)).
		WithLevel(string(issue.Severity))
	primary := w.annotated(issue)
	result.Locations = []*sarif.Location{w.location(0, finding.Step{Location: primary})}
	result.PartialFingerprints = w.fingerprints(issue, primary)

	related := issue.Related
	if primary != issue.Location {
		related = append([]finding.Step{{Location: issue.Location, Message: "the faulty operation"}}, related...)
	}
	// Viewers show a related location only where the message links to it.
	text := sentence(*sarifMessage(issue.Message).Text)
	for i, step := range w.inProject(related[:min(len(related), w.limits.related)], primary) {
		result.RelatedLocations = append(result.RelatedLocations, w.location(i+1, step))
		text += fmt.Sprintf("\n[%s](%d)", *sarifMessage(cmp.Or(step.Message, "see here")).Text, i+1)
	}
	if issue.Advice != "" {
		text += "\n" + *sarifMessage(issue.Advice).Text
	}
	result.Message = sarif.NewMessage().WithText(text)

	if len(issue.Trace) > 0 {
		result.CodeFlows = []*sarif.CodeFlow{w.codeFlow(w.inProject(issue.Trace, primary))}
	}
	if issue.Fix != nil && len(issue.Fix.Edits) > 0 {
		result.Fixes = []*sarif.Fix{w.fix(issue.Fix)}
	}
	if issue.Confidence == finding.Low {
		result.Properties = sarif.NewPropertyBag().Add("confidence", "low")
	}
	return result
}

// inProject shows a step in a dependency at the place in the project before it,
// since GitHub can reject a log that points outside the repository.
func (w sarifWriter) inProject(steps []finding.Step, place finding.Location) []finding.Step {
	if !project.Contains(w.Root, place.File) {
		return steps
	}
	return convert(steps, func(step finding.Step) finding.Step {
		if at := step.Location; !project.Contains(w.Root, at.File) {
			name := filepath.Base(filepath.Dir(at.File)) + "/" + filepath.Base(at.File)
			return finding.Step{Location: place, Message: fmt.Sprintf("%s (in %s:%d)", step.Message, name, at.Line)}
		}
		place = step.Location
		return step
	})
}

func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// fingerprint numbers the findings that share a key.
func (w sarifWriter) fingerprint(version string, identity finding.Identity, message string) string {
	key := baseline.KeyAs(identity, message, w.Root, w.Source).String()
	w.occurrences[version+key]++
	digest := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x:%d", digest[:8], w.occurrences[version+key])
}

// formerFingerprints gives each finding that the first release showed the fingerprint that it had then.
// Those that it let another stand for are numbered after them.
func (w sarifWriter) formerFingerprints(issues []finding.Issue) []string {
	order, repeats, seen := make([]int, len(issues)), make([]int, len(issues)), map[finding.Identity]int{}
	for i, issue := range issues {
		order[i], repeats[i] = i, seen[issue.FormerIdentity()]
		seen[issue.FormerIdentity()]++
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(repeats[a]-repeats[b], issues[a].FormerIdentity().Location.Compare(issues[b].FormerIdentity().Location))
	})
	fingerprints := make([]string, len(issues))
	for _, i := range order {
		fingerprints[i] = w.fingerprint("v1", issues[i].FormerIdentity(), issues[i].Message)
	}
	return fingerprints
}

func (w sarifWriter) fingerprints(issue finding.Issue, at finding.Location) map[string]string {
	fingerprints := map[string]string{"teardown/v2": w.fingerprint("v2", issue.Identity(), issue.Message)}
	if at.Line < 1 {
		return fingerprints
	}
	if file := w.Source(at.File); file != nil && w.hashes[at.File] == nil {
		w.hashes[at.File] = lineHashes(file.Text)
	}
	if hashes := w.hashes[at.File]; at.Line <= len(hashes) {
		fingerprints["primaryLocationLineHash"] = hashes[at.Line-1]
	}
	return fingerprints
}

func (w sarifWriter) codeFlow(trace []finding.Step) *sarif.CodeFlow {
	if half := w.limits.steps / 2; len(trace) > w.limits.steps {
		trace = slices.Concat(trace[:half], trace[len(trace)-half:])
	}
	thread := sarif.NewThreadFlow()
	for i, step := range trace {
		thread.AddLocation(sarif.NewThreadFlowLocation().WithExecutionOrder(i + 1).WithLocation(w.location(-1, step)))
	}
	return sarif.NewCodeFlow().AddThreadFlow(thread)
}

func (w sarifWriter) fix(fix *finding.Fix) *sarif.Fix {
	out := sarif.NewFix().WithDescription(sarifMessage(cmp.Or(fix.Message, "Apply the fix")))
	changes := map[string]*sarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		file := edit.Location.File
		if changes[file] == nil {
			changes[file] = sarif.NewArtifactChange().WithArtifactLocation(w.artifact(file))
			out.AddArtifactChange(changes[file])
		}
		changes[file].AddReplacement(sarif.NewReplacement().WithDeletedRegion(w.region(edit.Location)).
			WithInsertedContent(sarif.NewArtifactContent().WithText(edit.NewText)))
	}
	return out
}

// location takes -1 for no id.
func (w sarifWriter) location(id int, step finding.Step) *sarif.Location {
	location := sarif.NewLocation().WithID(id).WithPhysicalLocation(
		sarif.NewPhysicalLocation().WithArtifactLocation(w.artifact(step.Location.File)).WithRegion(w.region(step.Location)))
	if step.Message != "" {
		location.Message = sarifMessage(step.Message)
	}
	return location
}

func (w sarifWriter) region(at finding.Location) *sarif.Region {
	at = w.inUTF16(at)
	return sarif.NewRegion().WithStartLine(at.Line).WithStartColumn(at.Column).WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)
}

func (w sarifWriter) artifact(file string) *sarif.ArtifactLocation {
	path := w.path(file)
	uri := strings.Join(convert(strings.Split(path, "/"), url.PathEscape), "/")
	if filepath.IsAbs(filepath.FromSlash(path)) {
		return sarif.NewArtifactLocation().WithURI("file:///" + strings.TrimPrefix(uri, "/"))
	}
	return sarif.NewArtifactLocation().WithURI(strings.ReplaceAll(uri, ":", "%3A")) // or it would end a scheme
}

func (w sarifWriter) invocation(notice string) *sarif.Invocation {
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(w.Failures) == 0)
	notify := func(level, text string) *sarif.Notification {
		notification := sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(text))
		invocation.AddToolExecutionNotification(notification)
		return notification
	}
	for _, failure := range w.Failures {
		notify(sarif.LevelError, failure)
	}
	if notice != "" {
		notify(sarif.LevelWarning, notice)
	}
	for _, warning := range w.Warnings[:min(len(w.Warnings), w.limits.notifications)] {
		notification := notify(sarif.LevelWarning, warning.Message)
		if project.Contains(w.Root, warning.Location.File) {
			notification.AddLocation(w.location(0, finding.Step{Location: warning.Location}))
		}
	}
	for i, skip := range w.Skips {
		if i == w.limits.notifications {
			notify(sarif.LevelWarning, fmt.Sprintf("%d more parts of the code were not analyzed in full; --stats lists them", len(w.Skips)-i))
			break
		}
		level := sarif.LevelNote
		if skip.Kind.IsFailure() {
			level = sarif.LevelWarning
		}
		notification := notify(level, w.path(skip.Location.File)+": "+DescribeSkip(skip))
		notification.Properties = sarif.NewPropertyBag().Add("kind", skipKinds[skip.Kind].id)
		if skip.Location.File != "" {
			notification.AddLocation(w.location(0, finding.Step{Location: skip.Location}))
		}
	}
	return invocation
}
