package ignore

import (
	"strings"
	"testing"

	"github.com/teardownlint/teardown/internal/input/source"
)

func nearMissesOf(name, text string) []NearMiss {
	return NearMisses(name, &source.File{Text: []byte(text)})
}

func TestNearMissesAreNamed(t *testing.T) {
	for attempt := range strings.Lines(`teardown ignore c-double-release why
teardown ignore c-double-free why
teardown ignore keepalive why
teardown ignore
teardown: ignore doubleclose why
teardown : ignore doubleclose why
Teardown:Ignore c-double-release why
TEARDOWN:IGNORE c-double-release why
teardown-ignore why
teardown_ignore c-double-release why
teardown.ignore c-double-release why
teardown::ignore c-double-release why
teardown;ignore c-double-release why
teardown:disable c-double-release why
teardown disable useafterclose why
teardown-disable-next-line c-double-release why
teardown:ignore-next-line c-double-release why
teardown:ignore=c-double-release why
teardown:ignore: c-double-release why
teardown:ignore(c-double-release) why
teardown:ignroe c-double-release why
teardown:ignored c-double-release why
taerdown:ignore c-double-release why
teardwon:ignore c-double-release why
tear-down:ignore c-double-release why
@teardown:ignore c-double-release why
`) {
		attempt = strings.TrimSpace(attempt)
		for text, line := range map[string]int{"f(); /* " + attempt + " */\ng();": 1, "//" + attempt + "\n\nf();": 3, "/*\r\n * " + attempt + "\r\n */\r\nf();": 4} {
			if got := nearMissesOf("a.c", text); len(got) != 1 || got[0].Line != line {
				t.Errorf("%q: got %+v", text, got)
			}
		}
	}
}

func TestNearMissesInOtherPlaces(t *testing.T) {
	for text, line := range map[string]int{
		"f() // it is safe, " + marker + " doubleclose why":                          1,
		"package p\n/*\n// Teardown:ignore c-double-release\nf();\n*/\nimport \"C\"": 4,
		"package p\n// f(); /* teardown ignore c-double-release */\nimport \"C\"":    2,
	} {
		if got := nearMissesOf("a.go", text); len(got) != 1 || got[0].Line != line {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestProseIsNoNearMiss(t *testing.T) {
	for prose := range strings.Lines(marker + ` c-double-release a real one
Teardown: ignore errors from close
teardown ignores this
teardown ignore list
teardown_ignore is a flag
Teardown: disable keepalive
teardown: skip the cache
teardown disabled
during teardown, ignore the rest
shutdown:ignore it
nolint:teardown
write ` + marker + ` RULE to silence it
teardown
`) {
		prose = strings.TrimSpace(prose)
		for _, text := range []string{"f(); /* " + prose + " */", "// " + prose + "\nf();"} {
			if got := nearMissesOf("a.c", text); len(got) > 0 {
				t.Errorf("%q: got %+v", text, got)
			}
		}
	}
	if got := nearMissesOf("a.c", `f("// teardown ignore c-double-release"); /*/`); got != nil {
		t.Errorf("in a string: got %+v", got)
	}
}
