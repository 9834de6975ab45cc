package godriver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/internal/support/cache"
)

// cgoTool runs cgo by itself. The go command would go on to compile the package's C, which takes far longer and adds no type.
type cgoTool struct {
	command *goCommand
	options *Options
	store   *cache.Store
	keys    map[*listedPackage]cache.Key // of the packages that it can run on

	find sync.Once
	path string // empty if there is no such tool
}

func newCgoTool(command *goCommand, options *Options) *cgoTool {
	return &cgoTool{command: command, options: options, store: cache.Open(options.CacheDir), keys: map[*listedPackage]cache.Key{}}
}

// A compiler flag can run code, so a package with any flag but these is left to the go command, which vets them all.
var (
	plainFlag = regexp.MustCompile(`^-(?:I[^@-].*|[DU]\w+(?:=[^@-]*)?|std=[\w+]+|pthread|w|O\w?|g\w*|W[\w=+-]+|pedantic|ansi|m(?:arch=[\w-]+|(?:no-)?(?:sse|ssse|avx|bmi|aes|pclmul|popcnt|32|64)[\w.]*)` +
		`|f(?:no-)?(?:PI[CE]|pi[ce]|openmp|common|exceptions|strict-aliasing|stack-protector[\w-]*|stack-check|omit-frame-pointer|visibility=\w+|wrapv|(?:un)?signed-char))$`)
	pathFlags   = []string{"-I", "-isystem", "-include"}
	plainStart  = regexp.MustCompile(`^[\w./]`)
	libraryName = regexp.MustCompile(`^(?:--static|\w[\w+-]*(?:\.[\d.]*\d[\w+-]*)?)$`)
)

func arePlain(flags []string) bool {
	for i := 0; i < len(flags); i++ {
		if slices.Contains(pathFlags, flags[i]) && i+1 < len(flags) && plainStart.MatchString(flags[i+1]) {
			i++
		} else if !plainFlag.MatchString(flags[i]) {
			return false
		}
	}
	return true
}

// key covers what the go command's own cache would. It fails where cgo, which reads the disk, would not see the text.
func (c *cgoTool) key(p *listedPackage) (key cache.Key, ok bool) {
	hash := sha256.New()
	fmt.Fprintf(hash, "cgo %q %q %q\n", c.command.vars, []string{p.ImportPath, p.Dir}, [][]string{p.CgoCPPFLAGS, p.CgoCFLAGS, p.CgoPkgConfig})
	for _, name := range inDir(p.Dir, slices.Concat(p.CgoFiles, p.HFiles, p.CFiles)) {
		text, err := os.ReadFile(name)
		if err != nil || !c.options.FS.OnDisk(name) {
			return key, false
		}
		fmt.Fprintf(hash, "%q %d\n", name, len(text))
		hash.Write(text)
	}
	return cache.Key(hash.Sum(nil)), len(p.SwigFiles)+len(p.SwigCXXFiles)+len(p.MFiles) == 0 && !p.Standard
}

// recall gives the unit the output of an earlier run, if there is one. It comes before run.
func (c *cgoTool) recall(u *unit, p *listedPackage) {
	if key, ok := c.key(p); ok {
		c.keys[p] = key
		var output [][]byte
		if data, _ := c.store.Get(key); json.Unmarshal(data, &output) == nil && len(output) == len(p.CgoFiles)+1 {
			u.useCgoOutput(p, output)
		}
	}
}

// run gives the unit cgo's output, or leaves it as it is.
func (c *cgoTool) run(ctx context.Context, u *unit, p *listedPackage) {
	c.find.Do(func() {
		path, _ := c.command.run(ctx, "tool", "-n", "cgo")
		c.path = strings.TrimSpace(string(path))
	})
	key, ok := c.keys[p]
	flags, plain := c.compilerFlags(ctx, p)
	if !ok || !plain || c.path == "" {
		return
	}
	var output [][]byte
	if parts := mergeableParts(p); len(parts) > 1 {
		output = c.translate(ctx, p, flags, parts)
	}
	if output == nil { // preambles may clash, as when two define one static function
		output = c.translate(ctx, p, flags, nil)
	}
	if output == nil {
		return
	}
	data, _ := json.Marshal(output) // plain data cannot fail
	c.store.Put(key, data)
	u.useCgoOutput(p, output)
}

func mergeableParts(p *listedPackage) (parts []*cgoPart) {
	for _, path := range inDir(p.Dir, p.CgoFiles) {
		text, _ := os.ReadFile(path) // cgo names one that cannot be read
		if part := newCgoPart(path, text); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// To ask whether a name is a type, cgo compiles `name *__cgo_undefined__2;`. For any other name, gcc then searches
// all that it knows for a like spelling of the second, which takes ten milliseconds. This makes that a syntax error.
const quickProbe = "-D__cgo_undefined__2=const __cgo_probe"

// mergedName is one that the go command passes over, so no package has it.
const mergedName = "_merged.go"

// translate runs cgo, with the parts as one file. It returns the texts of cgoOutputNames, or nil.
func (c *cgoTool) translate(ctx context.Context, p *listedPackage, flags []string, parts []*cgoPart) (output [][]byte) {
	dir, err := os.MkdirTemp("", "teardown-cgo-")
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(dir) }()
	inputs := slices.DeleteFunc(inDir(p.Dir, p.CgoFiles), func(path string) bool {
		return slices.ContainsFunc(parts, func(part *cgoPart) bool { return part.path == path })
	})
	if len(parts) > 0 {
		if inputs = append(inputs, filepath.Join(dir, mergedName)); os.WriteFile(inputs[len(inputs)-1], mergeCgoParts(parts), 0o600) != nil {
			return nil
		}
	}
	arguments := []string{"-objdir", dir + string(filepath.Separator), "-importpath", plainPath(p.ImportPath), "--", "-I", dir, quickProbe}
	if c.process(ctx, p, c.path, slices.Concat(arguments, flags, inputs)).Run() != nil {
		return nil
	}
	merged, _ := os.ReadFile(filepath.Join(dir, translatedName(mergedName))) // without it, the parts' files are missed below
	split := map[string][]byte{}
	for i, text := range splitCgoOutput(merged, parts) {
		split[translatedName(filepath.Base(parts[i].path))] = text
	}
	for _, name := range cgoOutputNames(p) {
		text := split[name]
		if text == nil {
			if text, err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil
			}
		}
		output = append(output, text)
	}
	return output
}

func (c *cgoTool) compilerFlags(ctx context.Context, p *listedPackage) (flags []string, plain bool) {
	var ofLibraries []string
	if len(p.CgoPkgConfig) > 0 {
		if slices.ContainsFunc(p.CgoPkgConfig, func(name string) bool { return !libraryName.MatchString(name) }) {
			return nil, false
		}
		out, err := c.process(ctx, p, c.command.vars.PKG_CONFIG, append([]string{"--cflags"}, p.CgoPkgConfig...)).Output()
		if ofLibraries = strings.Fields(string(out)); err != nil || strings.ContainsAny(string(out), `\"'`) {
			return nil, false
		}
	}
	vars := &c.command.vars
	flags = slices.Concat(strings.Fields(vars.CGO_CPPFLAGS), p.CgoCPPFLAGS, ofLibraries, strings.Fields(vars.CGO_CFLAGS), p.CgoCFLAGS)
	return flags, arePlain(p.CgoCPPFLAGS) && arePlain(ofLibraries) && arePlain(p.CgoCFLAGS) && !strings.ContainsAny(vars.CGO_CPPFLAGS+vars.CGO_CFLAGS, `"'`)
}

func (c *cgoTool) process(ctx context.Context, p *listedPackage, program string, arguments []string) *exec.Cmd {
	vars := &c.command.vars
	process := exec.CommandContext(ctx, program, arguments...)
	process.Dir = p.Dir
	process.Env = append(slices.Clip(c.command.env), "PWD="+p.Dir, "CC="+vars.CC, "GOOS="+vars.GOOS, "GOARCH="+vars.GOARCH, "CGO_LDFLAGS=")
	return process
}

func cgoOutputNames(p *listedPackage) []string {
	names := []string{"_cgo_gotypes.go"}
	for _, name := range p.CgoFiles {
		names = append(names, translatedName(name))
	}
	return names
}

func translatedName(name string) string { return strings.TrimSuffix(name, ".go") + ".cgo1.go" }

// useCgoOutput names the files as if they were in a folder that the go command passes over.
func (u *unit) useCgoOutput(p *listedPackage, output [][]byte) {
	u.files, u.cgo, u.generated = inDir(u.dir, p.GoFiles), false, map[string][]byte{}
	for i, name := range inDir(filepath.Join(u.dir, "_obj"), cgoOutputNames(p)) {
		u.files, u.generated[name] = append(u.files, name), output[i]
	}
}
