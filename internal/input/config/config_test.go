package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/teardownlint/teardown/internal/rules"
)

const sample = `# Größe
version: 1
rules:
  keepalive: off
  doubleclose: note
exclude: ["*.pb.go", build/]
c:
  defines: [NDEBUG, "MAX(a,b)=a"]
  link-units: [[lib], [tools/*.c]]
  models:
    - names: [pool_put]
      releases: arg2
go:
  tags: [[], [integration, linux]]
`

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	config, err := parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestSample(t *testing.T) {
	config := mustParse(t, sample)
	if config.Enabled("keepalive") || !config.Enabled("finalizer") {
		t.Errorf("rules: %v", config.Rules)
	}
	if config.Severity("doubleclose") != rules.Note || config.Severity("useafterclose") != rules.Error {
		t.Errorf("severities: %v", config.Rules)
	}
	if len(config.Go.Tags) != 2 || config.C.Models[0].Releases != "arg2" || len(config.External) != 3 || !config.Gitignore {
		t.Errorf("got %+v", config)
	}
}

func TestEmptyFilesGiveTheDefaults(t *testing.T) {
	for _, text := range []string{"", "\n", "# nothing\n", "---\n", "rules:\nc:\n", "version: 1\n---\n", "external:\nfail-on:\n"} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, Default()) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestEncodings(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, content := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"lone CR":      strings.ReplaceAll(sample, "\n", "\r"),
		"Latin-1":      strings.ReplaceAll(sample, "öß", "\xf6\xdf"),
		"UTF-16":       string(wide),
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, ".teardown.yml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Load(Find(dir))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got.Path = ""; !reflect.DeepEqual(got, mustParse(t, sample)) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func aliasBomb() string {
	many := func(item string) string { return strings.Repeat(item+", ", 2000) }
	return "c:\n  link-units: [&a [" + many("x") + "], " + many("*a") + "]\n"
}

var badConfigs = []struct{ text, want string }{
	{"\nexclud: [a]", `f:2: unknown key "exclud"; did you mean "exclude"?`},
	{"c:\n  include_dirs: [a]", `f:2: unknown key "include_dirs"; did you mean "include-dirs"?`},
	{"rules:\n  use-after-close: off", `f:2: unknown rule "use-after-close"; did you mean "useafterclose"?`},
	{"rules:\n  keepalive: warn", `f:2: unknown severity "warn"; the nearest is`},
	{"c:\n  models:\n    - names: [f]\n      release: arg1", `f:4: unknown key "release"; did you mean "releases"?`},
	{"c:\n  models:\n    - names: [f]\n      releases: arg0", `f:3: `},
	{"c:\n  models:\n    - names: [f]\n      releases: *arg1", "needs quotes"},
	{"exclude: [*.go]", "needs quotes"},
	{"go:\n  models:\n    - names: [Close]", `f:3: "Close" is not a name like`},
	{"go:\n  tags: [a, b]", `f:2: an item of "tags" must be a list`},
	{"go:\n  tags: [[-toolexec=x]]", `f:2: "-toolexec=x" is not a build tag`},
	{"exclude: build", `f:1: "exclude" must be a list`},
	{"exclude:\n  -\n", `f:2: "exclude" has an empty item`},
	{"exclude: ['[a']", "not a valid pattern"},
	{"exclude: ['!a']", "negation"},
	{"exclude: ['" + strings.Repeat("{a,a}", 40) + "']", "wildcards"},
	{"gitignore: maybe", `f:1: "gitignore" must be true or false`},
	{"c: {defines: [-DX]}", "NAME=VALUE"},
	{"c: {include-dirs: [/usr/include]}", "relative"},
	{"c: {platform: macos}", "darwin"},
	{"version: 2\nnew-key: 1", "f:1: this release of teardown reads version 1"},
	{"version: 1\nversion: 1", `f:2: mapping key "version" already defined`},
	{"version: 1\n---\nversion: 1", "second"},
	{"- a", "f:1: the config must be a mapping"},
	{"c:\n\tdefines: []", "f:2: "},
	{"c: &a {link-units: *a}", "must be a list"},
	{aliasBomb(), "once its aliases are expanded"},
	{strings.Repeat("[", 100_000), "depth"},
	{strings.Repeat("#", maxFileSize+1), "larger than 1 MiB"},
}

func TestErrors(t *testing.T) {
	for _, c := range badConfigs {
		if _, err := parse("f", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestSelect(t *testing.T) {
	for _, c := range []struct{ enable, disable, want string }{
		{"", "", "false true true"},
		{"keepalive", "finalizer", "true false true"},
		{"doubleclose", "all", "false false true"},
		{"all", "doubleclose", "true true false"},
		{"keepalive", "keepalive", `"keepalive" is both enabled and disabled`},
		{"keepaliv", "", `unknown rule "keepaliv"; did you mean "keepalive"?`},
	} {
		config := mustParse(t, sample)
		err := config.Select(strings.Fields(c.enable), strings.Fields(c.disable))
		got := fmt.Sprint(config.Enabled("keepalive"), config.Enabled("finalizer"), config.Enabled("doubleclose"))
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("enable %q, disable %q: got %s, want %s", c.enable, c.disable, got, c.want)
		}
		if config.Enabled("doubleclose") && config.Severity("doubleclose") != rules.Note {
			t.Errorf("enable %q lost the config's severity", c.enable)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern Pattern
		path    string
		want    bool
	}{
		{"vendor", "a/vendor", true},
		{"vendor/", "a/vendor", true},
		{"vendor", "a/vendors", false},
		{"/vendor", "a/vendor", false},
		{"./vendor", "vendor", true},
		{"./vendor", "a/vendor", false},
		{"*.pb.go", "a/b/c.pb.go", true},
		{"a/*.c", "a/b/c.c", false},
		{"a/**/*.{c,h}", "a/b/c.h", true},
	} {
		if got := (Patterns{c.pattern}).Match(c.path); got != c.want {
			t.Errorf("%q on %q: got %v", c.pattern, c.path, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for _, c := range badConfigs {
		if len(c.text) < 1000 {
			f.Add(c.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		config, err := parse("f", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		valid := []validator{config.Version, config.MinConfidence, config.FailOn}
		for name := range config.Rules {
			valid = append(valid, name, Setting(config.Severity(string(name))))
		}
		for _, pattern := range config.Exclude {
			valid = append(valid, pattern)
		}
		for _, model := range config.C.Models {
			valid = append(valid, model)
		}
		for _, value := range valid {
			if err := value.Validate(); err != nil {
				t.Fatalf("accepted a bad value: %v", err)
			}
		}
		config.Exclude.Match("some/file.c")
	})
}
