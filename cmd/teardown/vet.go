package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/teardownlint/teardown/internal/gohost/hosted"
	"github.com/teardownlint/teardown/internal/input/config"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// isVetInvocation recognizes the three ways in which go vet calls its tool.
func isVetInvocation(arguments []string) bool {
	if len(arguments) == 1 && (arguments[0] == "-V=full" || arguments[0] == "-flags") {
		return true
	}
	return len(arguments) > 0 && filepath.Base(arguments[len(arguments)-1]) == "vet.cfg"
}

// runVetTool does not return.
func runVetTool(arguments []string) {
	last := arguments[len(arguments)-1]
	if last == "-V=full" {
		// vet keys its cache by this line, and would otherwise replay findings after a config has changed.
		configs, err := hosted.Configs(project.Settings{})
		encoded, _ := json.Marshal([]any{configs, fmt.Sprint(err)}) // plain data
		fmt.Printf("teardown version devel buildID=%x\n", sha256.Sum256(fmt.Append(encoded, cache.BinaryID())))
		os.Exit(exitClean)
	}
	flag.String("enable", "", "turn on `rules` that are off, or with preview all the preview rules")
	sources := project.Settings{Adjust: func(c *config.Config) error { return c.Select(enabledIn(arguments), nil) }}
	dir, _ := os.Getwd() // vet runs its tool in the package's folder
	settings, err := hosted.Governing(sources, dir)
	// A dependency's own config is not the user's to mend.
	if last == "-flags" || err != nil && isDependency(last) {
		settings, err = config.Default(), nil
	}
	exitOn(err)
	passes, err := hosted.Analyzers(sources, []*config.Config{settings})
	exitOn(err)
	unitchecker.Main(passes...)
}

// enabledIn reads -enable ahead of the other flags, since it decides which passes, and so which flags, there are.
func enabledIn(arguments []string) (names []string) {
	for i, argument := range arguments {
		name, value, joined := strings.Cut(argument, "=")
		if name != "-enable" && name != "--enable" {
			continue
		}
		if !joined {
			value = arguments[i+1] // the last argument is the unit's file
		}
		names = append(names, strings.Split(value, ",")...)
	}
	return names
}

func isDependency(unitPath string) bool {
	var unit unitchecker.Config
	text, err := os.ReadFile(unitPath)
	return err == nil && json.Unmarshal(text, &unit) == nil && unit.VetxOnly
}

func exitOn(err error) {
	if err != nil {
		warn("error: " + err.Error())
		os.Exit(exitTrouble)
	}
}
