package godriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Dir, ForTest                           string
	Standard, DepOnly                                  bool
	GoFiles, CFiles, CgoFiles, CompiledGoFiles         []string
	TestGoFiles, XTestGoFiles, IgnoredGoFiles, Imports []string
	HFiles, MFiles, SwigFiles, SwigCXXFiles            []string
	CgoCPPFLAGS, CgoCFLAGS, CgoPkgConfig               []string
	ImportMap                                          map[string]string
	Module                                             *struct{ GoVersion string }
	Error                                              *struct{ Err string }
}

const listedFields = "ImportPath,Dir,ForTest,Standard,DepOnly,GoFiles,CFiles,CgoFiles,TestGoFiles,XTestGoFiles," +
	"HFiles,MFiles,SwigFiles,SwigCXXFiles,CgoCPPFLAGS,CgoCFLAGS,CgoPkgConfig,IgnoredGoFiles,Imports,ImportMap,Module,Error"

// maxArgumentBytes keeps a command line under the limit of every system.
const maxArgumentBytes = 24 << 10

// goCommand runs go in one folder and one configuration.
type goCommand struct {
	dir   string
	env   []string
	flags []string
	vars  struct{ CC, CGO_CFLAGS, CGO_CPPFLAGS, GOARCH, GOFLAGS, GOMODCACHE, GOOS, GOVERSION, GOWORK, PKG_CONFIG string }
}

// buildFlags returns the flags of every go list, and a function that removes the files which one of them may name.
func buildFlags(options Options) (flags []string, cleanUp func(), err error) {
	flags, cleanUp = []string{"-buildvcs=false", "-pgo=off"}, func() {}
	if len(options.Tags) > 0 {
		flags = append(flags, "-tags="+strings.Join(options.Tags, ","))
	}
	if len(options.Hidden) == 0 && options.FS == nil {
		return flags, cleanUp, nil
	}
	dir, err := os.MkdirTemp("", "teardown-overlay-")
	if err != nil {
		return nil, nil, err
	}
	cleanUp = func() { _ = os.RemoveAll(dir) }
	overlay, err := writeOverlay(dir, options)
	if err != nil {
		cleanUp()
		return nil, nil, err
	}
	return append(flags, "-overlay="+overlay), cleanUp, nil
}

func newGoCommand(ctx context.Context, q *query, flags []string) (*goCommand, error) {
	// With PWD set, go names folders as the caller did, and not by where symbolic links lead.
	g := &goCommand{dir: q.dir, env: append(os.Environ(), "PWD="+q.dir), flags: slices.Clone(flags)}
	out, err := g.run(ctx, strings.Fields("env -json CC CGO_CFLAGS CGO_CPPFLAGS GOARCH GOFLAGS GOMODCACHE GOOS GOVERSION GOWORK PKG_CONFIG")...)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &g.vars); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	if strings.Contains(g.vars.GOFLAGS, "-mod=mod") {
		g.flags = append(g.flags, "-mod=readonly") // or go would edit go.mod
	}
	if !q.named && outsideWorkspace(g.vars.GOWORK, q.dir) {
		g.env = append(g.env, "GOWORK=off")
	}
	return g, nil
}

// outsideWorkspace reports whether a go.work file is in force that does not use the module.
func outsideWorkspace(workFile, module string) bool {
	data, err := os.ReadFile(workFile)
	if err != nil {
		return false
	}
	work, err := modfile.ParseWork(workFile, data, nil)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		return absolute(filepath.Dir(workFile), use.Path) == module
	})
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (g *goCommand) run(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Env = g.dir, g.env
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %s", args[0], cmp.Or(condense(stderr.String()), err.Error()))
	}
	return out, nil
}

// condense puts the start of a message from the go command on one line, without its progress reports.
func condense(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "go: downloading") && len(lines) < 2 {
			lines = append(lines, strings.TrimPrefix(line, "go: "))
		}
	}
	return strings.Join(lines, " ")
}

// list runs go list, as often as the length of the patterns demands.
func (g *goCommand) list(ctx context.Context, patterns []string, flags ...string) ([]*listedPackage, error) {
	var packages []*listedPackage
	for len(patterns) > 0 {
		count := 0
		for size := 0; count < len(patterns) && size < maxArgumentBytes; count++ {
			size += len(patterns[count]) + 1
		}
		out, err := g.run(ctx, slices.Concat([]string{"list", "-e"}, g.flags, flags, []string{"--"}, patterns[:count])...)
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
			listed := new(listedPackage)
			if err := decoder.Decode(listed); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("go list: %w", err)
			}
			packages = append(packages, listed)
		}
		patterns = patterns[count:]
	}
	return packages, nil
}
