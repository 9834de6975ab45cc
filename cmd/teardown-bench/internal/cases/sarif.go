package cases

import (
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/teardownlint/teardown/cmd/teardown-bench/internal/runs"
)

// Finding is a result with its primary and related locations, relative to the tree.
type Finding struct {
	Rule, Message string
	Places        []runs.Place
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct{ URI string }
		Region           *struct{ StartLine int }
	}
}

// readSARIF reads the format that code scanning shows, where a cause inside a dependency stands at the project's own line.
func readSARIF(report []byte, tree, module string) ([]Finding, error) {
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID                      string
				Message                     struct{ Text string }
				Locations, RelatedLocations []sarifLocation
			}
		}
	}
	if err := json.Unmarshal(report, &log); err != nil || log.Runs == nil {
		return nil, errors.Join(errors.New("no SARIF on standard output"), err)
	}
	var findings []Finding
	for _, run := range log.Runs {
		for _, result := range run.Results {
			finding := Finding{Rule: result.RuleID, Message: result.Message.Text}
			for _, location := range slices.Concat(result.Locations, result.RelatedLocations) {
				if at := location.PhysicalLocation; at.Region != nil {
					file, err := treePath(at.ArtifactLocation.URI, tree, module)
					if err != nil {
						return nil, err
					}
					finding.Places = append(finding.Places, runs.Place{File: file, Line: at.Region.StartLine})
				}
			}
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

func treePath(uri, tree, module string) (string, error) {
	parsed, err := url.Parse(uri)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(parsed.Path) {
		return filepath.Rel(tree, parsed.Path)
	}
	if _, err := os.Stat(filepath.Join(tree, module, parsed.Path)); err == nil {
		return filepath.Join(module, parsed.Path), nil
	}
	return filepath.Clean(parsed.Path), nil
}
