// Package golangci registers teardown's Go rules as a module plugin of golangci-lint v2,
// under the name "teardown". It is imported for that effect only, and needs no cgo.
package golangci

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/teardownlint/teardown/internal/gohost/hosted"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/cache"
)

func init() { register.Plugin("teardown", newPlugin) }

// settings apply over .teardown.yml. golangci-lint lower-cases map keys and splits
// them at dots, so names of rules and functions appear only in lists.
type settings struct {
	Config        string             `json:"config"`
	Enable        []string           `json:"enable"`
	Disable       []string           `json:"disable"`
	MinConfidence config.Confidence  `json:"min-confidence"`
	Models        []model.GoFunction `json:"models"`
}

type plugin struct{ settings settings }

func newPlugin(raw any) (register.LinterPlugin, error) {
	decoded, err := register.DecodeSettings[settings](raw)
	return plugin{decoded}, err
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	if err := p.settings.validate(); err != nil {
		return nil, err
	}
	sources := project.Settings{ConfigPath: p.settings.Config, Adjust: p.settings.applyTo}
	configs, err := hosted.Configs(sources)
	if err != nil {
		return nil, err
	}
	passes, err := hosted.Analyzers(sources, configs)
	if err != nil {
		return nil, err
	}
	for _, pass := range passes {
		foldRelated(pass)
	}
	return keyCacheBy(configs, buildID(), passes)
}

func (s settings) validate() error {
	if s.MinConfidence != "" {
		if err := s.MinConfidence.Validate(); err != nil {
			return err
		}
	}
	for i, function := range s.Models {
		if err := function.Validate(); err != nil {
			return fmt.Errorf("model %d: %w", i+1, err)
		}
	}
	return nil
}

func (s settings) applyTo(file *config.Config) error {
	file.MinConfidence = cmp.Or(s.MinConfidence, file.MinConfidence)
	file.Go.Models = append(file.Go.Models, s.Models...)
	return file.Select(s.Enable, s.Disable)
}

// foldRelated moves the causes into the message. golangci-lint would make an issue
// of each, which the //nolint on the finding's line does not silence.
func foldRelated(analyzer *analysis.Analyzer) {
	run := analyzer.Run
	analyzer.Run = func(pass *analysis.Pass) (any, error) {
		folding := *pass
		folding.Report = func(diagnostic analysis.Diagnostic) {
			var causes []string
			for _, related := range diagnostic.Related {
				at := pass.Fset.Position(related.Pos)
				causes = append(causes, fmt.Sprintf("%s:%d: %s", filepath.Base(at.Filename), at.Line, related.Message))
			}
			if causes != nil {
				diagnostic.Message += " (" + strings.Join(causes, "; ") + ")"
			}
			diagnostic.Related = nil
			pass.Report(diagnostic)
		}
		return run(&folding)
	}
}

// buildID changes with the plugin's code, also in a checkout, which has no version.
var buildID = cache.BinaryID

// keyCacheBy makes an edit of .teardown.yml, or a new plugin, take effect. golangci-lint knows nothing of that file,
// and may go by its own version alone. It caches issues under the names of all the analyzers, and facts under the name of theirs.
func keyCacheBy(configs []*config.Config, build string, passes []*analysis.Analyzer) ([]*analysis.Analyzer, error) {
	text, err := json.Marshal(configs)
	if err != nil {
		return nil, err
	}
	suffix := fmt.Sprintf("_%.8x", sha256.Sum256(append(text, build...)))
	for _, pass := range passes {
		for _, required := range pass.Requires {
			if len(required.FactTypes) > 0 && !strings.HasSuffix(required.Name, suffix) {
				required.Name += suffix
			}
		}
	}
	return append(passes, &analysis.Analyzer{
		Name: "teardownconfig" + suffix,
		Doc:  "put teardown's config and version into golangci-lint's cache key",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}), nil
}
