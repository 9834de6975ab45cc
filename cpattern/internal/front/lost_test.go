package front

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
)

const twoFunctions = "\nstatic void first(char *p)\n{\n\tfree(p);\n}\n\nint\nsecond(int n)\n{\n\treturn n;\n}\n"

func has(project *Project, name string) bool {
	return slices.ContainsFunc(project.Files[0].Functions, func(f *ir.Function) bool { return f.Name.String() == name })
}

func isCounted(project *Project) bool {
	return slices.ContainsFunc(project.Skips, func(skip finding.Skip) bool { return skip.Kind.IsFailure() })
}

// Each declaration loses each of its tokens in turn.
func TestFunctionsAfterABrokenDeclarationAreRead(t *testing.T) {
	token := regexp.MustCompile(`\w+|\S`)
	for _, declaration := range []string{
		"static struct point { int x, y; } origin = { 0, 0 };",
		"struct point {\n\tint x;\n\tint (*get)(void);\n};",
		"typedef struct { int x; } point;",
		"typedef int (*getter)(int n);",
		"enum colour { RED, GREEN = 2 };",
		"int limit = 3, other = LIMIT;",
		"extern int count;",
		"static const char *names[] = {\n\t\"a\",\n\t\"b\",\n};",
		"const char *name = \"a\", letter = 'b';",
		"int prototype(int n, char *text);",
		"int old(n);",
		"DEFINE_LIST(items) = { 0 };",
		"MODULE_NAME(\"a\");",
		"API asm(\"nop\");",
		"struct ops ops = { .open = OPEN(1), .flags = A | B };",
		"int (*table[2])(void) = { 0 };",
		"_Static_assert(sizeof(int) == 4, \"size\");",
		"static int before(int n)\n{\n\tif (n) {\n\t\tn++;\n\t}\n\treturn n;\n}",
	} {
		for _, at := range token.FindAllStringIndex(declaration, -1) {
			broken := declaration[:at[0]] + declaration[at[1]:]
			if project := loadCode(t, broken+twoFunctions); !has(project, "first") || !has(project, "second") {
				t.Errorf("%q: got\n%s", broken, describe(project))
			}
		}
	}
}

func TestAFunctionThatIsLostIsCounted(t *testing.T) {
	for _, code := range []string{
		"#if 0" + twoFunctions,
		"#if 1\n#else" + twoFunctions,
		"#ifdef __cplusplus\nextern \"C\" {" + twoFunctions,
		"#ifndef A_H\n#define A_H\n#if 0" + twoFunctions + "#endif\n",
		"#if 0\nDEFINE_FUNCTIONS(a)\n",
		"WRAP(" + twoFunctions + ")\n",
		"/* open" + twoFunctions,
		"#define A 1 /* open" + twoFunctions,
		"#if 0\n/* open\n#endif" + twoFunctions,
		"#define F(x) x\nint a = F(1;" + twoFunctions,
		"void first(char *p)\n\tfree(p);\n\tfree(p);\n}\n",
		"void first(char *p) free(p); }\n",
		"void first(char *p)\n{\n\tif (p)\n\t\tfree(p);\n}\n\tfree(p);\n}\n",
		"int a = 1\nvoid first(void)\n{\n\treturn +;\n}\n",
	} {
		if project := loadCode(t, code); !isCounted(project) {
			t.Errorf("%q: got\n%s", code, describe(project))
		}
	}
}

func TestNoSkipWhereNoFunctionIsLost(t *testing.T) {
	for _, code := range []string{
		"#endif" + twoFunctions,
		"#else" + twoFunctions,
		"#ifdef" + twoFunctions + "#endif\n",
		"#ifdef OPTION" + twoFunctions,
		"#if 0\nvoid old(void) {}\n#endif\n#if 1" + twoFunctions,
		"int a = 1" + twoFunctions,
		"int a = 1 " + strings.ReplaceAll(twoFunctions, "\n", " "),
		"int a = 1\n#ifdef OPTION\nint b;\n#else" + twoFunctions + "#endif\n",
		"extern \"C\" {" + twoFunctions + "\tint a;\n}\n",
		twoFunctions + "}\n",
	} {
		if project := loadCode(t, code); isCounted(project) || !has(project, "first") || !has(project, "second") {
			t.Errorf("%q: got\n%s", code, describe(project))
		}
	}
}
