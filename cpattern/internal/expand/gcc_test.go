package expand

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

var generatedCases = flag.Int("cases", 3000, "how many cases to generate for each comparison with gcc -E")

// Each exercises a rule of the standard's section on macro replacement, or a GNU extension.
var writtenCases = []string{
	// Rescanning, and names that must not be replaced again.
	"#define n 7\n#define twice(a) twice(n * (a))\n#undef n\n#define n 4\n#define alias twice\n#define cell cell[1]\n" +
		"#define opener alias(-\n#define apply(a) a(pair)\n#define pair 8,9\n#define same(a) a\n" +
		"twice(k+2) + twice(twice(cell)) % same(same(alias)(0) + same)(1);\nalias(n+(5,6)-pair) | opener 3) & apply\n(twice)^apply(apply);",
	"#define none() int\n#define same(x) x\n#define glue(x,y) x ## y\n#define text(x) # x\n" +
		"none() v[same()] = { same(1), glue(2,3), glue(4,), glue(,5), glue(,) }; { text(hello), text() };",
	"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)",
	"#define a b\n#define b c\n#define c a\na b c",
	"#define empty\n#define later(f) f empty\n#define again(...) __VA_ARGS__\n#define one() 1\nlater(one)() again(later(one)())",
	"#define flat (x)\n#define call(x) [x]\nflat(1) call call (2) call\n(3)",
	// # and ##
	"#define text(s) # s\n#define expanded(s) text(s)\n#define show(s, t) print(\"v\" # s \"= %d\", v ## s, v ## t)\n#define FILE(n) part ## n\n" +
		"show(1, 2); text(compare(\"a\\0b\", \"a\\n\", '\\4', '\"') /* gone */\n  == 0) expanded(FILE(2).h)",
	"#define glue(a, b) a ## b\n#define late(a, b) glue(a, b)\n#define UPDOWN \"up\"\n#define DOWN DOWN \", down\"\nglue(UP, DOWN) late(UP, DOWN)",
	"#define both # ## #\n#define text(a) # a\n#define between(a) text(a)\n#define join(c, d) between(c both d)\njoin(x, y)",
	"#define three(x,y,z) x ## y ## z\nthree(1,2,3) three(,4,5) three(6,,7) three(8,9,) three(10,,) three(,11,) three(,,12) three(,,)",
	"#define glue(a, b) a ## b\nglue(<<, =) glue(-, >) glue(1e, +) glue(L, \"s\") glue(., 5) glue(a b, c d)",
	// Variable arguments
	"#define log(...) put(err, __VA_ARGS__)\n#define list(...) put(#__VA_ARGS__)\n#define check(test, ...) ((test)?put(#test):put(__VA_ARGS__))\n" +
		"log(\"a\"); log(\"%d\", x); list(one, two,  and three.); check(x>y, \"%d\", x, y);",
	"#define F(...) f(0 __VA_OPT__(,) __VA_ARGS__)\n#define G(x, ...) f(0, x __VA_OPT__(,) __VA_ARGS__)\n#define S(n, ...) s n __VA_OPT__(= { __VA_ARGS__ })\n#define E\n" +
		"F(a,b,c) F() F(E) G(a,b,c) G(a,) G(a) S(p) S(q, 1, 2)",
	"#define H2(x, y, ...) __VA_OPT__(x ## y,) __VA_ARGS__\n#define H3(x, ...) #__VA_OPT__(x##x x##x)\n#define H4(x, ...) __VA_OPT__(a x ## x) ## b\n" +
		"#define H5(...) __VA_OPT__()/**/__VA_OPT__()\n#define H6(x) a ## x ## b\n#define H7(x) H6(x)\nH2(a, b, c, d) H3(, 0) H4(, 1) H7(H5())",
	"#define p(f, ...) q(f, ## __VA_ARGS__)\n#define named(f, rest...) q(f, ##rest)\n#define only(...) q(0, ## __VA_ARGS__)\n#define E\n" +
		"p(a) p(a,) p(a, b, c) p(a, E) p(a, p(b)) named(a) named(a, 1) only() only(1)",
	"#define pick(a, b, c, n, ...) n\n#define count(...) pick(__VA_ARGS__, 3, 2, 1, 0)\ncount(x) count(x, y) count((x, y), z, w)",
	// Lines, and conditions
	"#define glue(a, b) a ## b\n#define unique(a, b) glue(a, b)\nunique(v, __LINE__) unique(v, __COUNTER__) unique(v, __COUNTER__)",
	"#def\\\nine spl\\\nit(x) x +\\\n+ /* a\nb */ 1\nsp\\\nlit(\"a\\\nb\")",
	"#define A 2\n#undef B\n#if A == 1\none\n#elif defined B || !defined(A)\ntwo\n#elif A << 1 > 3 ? 1 : 0\nthree\n#else\nfour\n#endif",
	"#define call(a, b) a b\ncall(1,\n#if 0\n2\n#else\n3\n#endif\n)",
	"#if -1 > 0u && '\\377' < 0 && 0x10 == 020 && 0b11 == 3 && (0 && 1 / 0) == 0\nyes\n#endif",
}

func TestAgreesWithGCCOnWrittenCases(t *testing.T) {
	for _, code := range writtenCases {
		want, errors := runGCC(t, code)
		if errors != "" {
			t.Fatalf("gcc rejects\n%s\n%s", code, errors)
		}
		if got := expandCode(t, code); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", code, got, want)
		}
	}
}

func TestAgreesWithGCCOnGeneratedMacros(t *testing.T)     { compareGenerated(t, macroCase) }
func TestAgreesWithGCCOnGeneratedConditions(t *testing.T) { compareGenerated(t, conditionCase) }

// linesPerCase lets the line of an error tell which case GCC rejects.
const linesPerCase = 20

func compareGenerated(t *testing.T, generate func(*rand.Rand) string) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := make([]string, *generatedCases)
	var all strings.Builder
	for i := range cases {
		cases[i] = generate(random)
		all.WriteString(cases[i] + strings.Repeat("\n", linesPerCase-1-strings.Count(cases[i], "\n")) + "; NEXT\n")
	}
	output, errors := runGCC(t, all.String())
	rejected := map[int]bool{}
	for _, match := range regexp.MustCompile(`<stdin>:(\d+):(\d+:)? error`).FindAllStringSubmatch(errors, -1) {
		line, _ := strconv.Atoi(match[1])
		rejected[(line-1)/linesPerCase] = true
	}
	want, got := strings.Split(output, "NEXT"), strings.Split(expandCode(t, all.String()), "NEXT")
	if len(got) != len(cases)+1 || len(want) != len(got) || len(rejected) > len(cases)*2/3 {
		t.Fatalf("of %d cases, gcc gave %d and rejected %d, and we gave %d", len(cases), len(want)-1, len(rejected), len(got)-1)
	}
	differences := 0
	for i, code := range cases {
		if !rejected[i] && got[i] != want[i] {
			if differences++; differences <= 5 {
				t.Errorf("%s\n got: %s\nwant: %s", code, got[i], want[i])
			}
		}
	}
	t.Logf("%d cases compared, %d differ", len(cases)-len(rejected), differences)
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func macroCase(random *rand.Rand) string {
	var tokens func(params []string, depth int) string
	tokens = func(params []string, depth int) string {
		var text strings.Builder
		for range random.IntN(4) {
			text.WriteString(oneOf(random, " ", " ", ""))
			inner := func() string { return tokens(params, depth+1) }
			operand := func() string { return oneOf(random, append([]string{"A", "F", "x", "B"}, params...)...) }
			switch choice := random.IntN(12); {
			case choice < 3 && params != nil:
				text.WriteString(" " + oneOf(random, params...))
			case choice == 3 && params != nil:
				text.WriteString(" #" + oneOf(random, params...))
			case choice == 4 && params != nil:
				text.WriteString(" " + operand() + " ## " + operand())
			case choice == 5 && len(params) > 0 && params[len(params)-1] == "__VA_ARGS__" && depth == 0:
				text.WriteString(oneOf(random, " __VA_OPT__("+inner()+")", " (0, ## __VA_ARGS__)"))
			case choice < 8 && depth < 2:
				text.WriteString(oneOf(random, " F("+inner()+")", " G("+inner()+","+inner()+")", " V("+inner()+")", " V("+inner()+","+inner()+")", "("+inner()+")"))
			default:
				text.WriteString(oneOf(random, " A", " B", " AB", " F", " V", " x", " 1 ", "+ ", ";", ` "s\n"`))
			}
		}
		return text.String()
	}
	var code strings.Builder
	for _, macro := range []struct {
		name, head string
		params     []string
	}{
		{"A", "", nil}, {"B", "", nil}, {"AB", "", nil}, {"F", "(p)", []string{"p"}},
		{"G", "(p,q)", []string{"p", "q"}}, {"V", "(p,...)", []string{"p", "__VA_ARGS__"}},
	} {
		fmt.Fprintf(&code, "#undef %s\n#define %[1]s%s %s\n", macro.name, macro.head, tokens(macro.params, 0))
	}
	return code.String() + tokens(nil, 0) + " F(" + tokens(nil, 1) + ") V(" + tokens(nil, 1) + "," + tokens(nil, 1) + ")"
}

func conditionCase(random *rand.Rand) string {
	var expression func(depth int) string
	expression = func(depth int) string {
		switch choice := random.IntN(8); {
		case depth == 0 || choice == 0:
			return oneOf(random, "0", "1", "2", "7u", "255", "0xffffffffffffffff", "'a'", "N", "U", "defined N", "defined(U)", "TWICE(3)")
		case choice == 1:
			return oneOf(random, "! ", "- ", "~ ", "+ ") + expression(depth-1)
		case choice == 2:
			return "(" + expression(depth-1) + " ? " + expression(depth-1) + " : " + expression(depth-1) + ")"
		case choice == 3:
			return "(" + expression(depth-1) + oneOf(random, " << ", " >> ", " / ", " % ") + oneOf(random, "1", "3u", "5") + ")"
		}
		return expression(depth-1) + " " + oneOf(random, strings.Fields("+ - * & | ^ && || == != < <= > >=")...) + " " + expression(depth-1)
	}
	return "#undef U\n#define N -3\n#define TWICE(x) x + x\n#if " + expression(4) + "\nyes\n#else\nno\n#endif"
}

func runGCC(t *testing.T, code string) (tokens, errors string) {
	t.Helper()
	if version, err := exec.Command("gcc", "--version").Output(); err != nil || bytes.Contains(version, []byte("clang")) {
		t.Skip("GCC is not installed")
	}
	var stderr bytes.Buffer
	gcc := exec.Command("gcc", "-E", "-P", "-undef", "-w", "-std=gnu2x", "-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0", "-x", "c", "-")
	gcc.Stdin, gcc.Stderr = strings.NewReader(code+"\n"), &stderr
	output, _ := gcc.Output() // errors are judged by the caller
	lexed, err := new(lex.Lexer).Append(nil, output)
	if err != nil {
		t.Fatal(err)
	}
	return spelled(&Unit{Tokens: lexed}), stderr.String()
}
