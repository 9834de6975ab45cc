package front

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// generated is an expression with as few parentheses as C allows, and with all of them.
type generated struct {
	terse, explicit string
	level           int // how tightly it binds
}

const (
	assignmentLevel = iota + 1
	conditionalLevel
	firstBinaryLevel
	castLevel = firstBinaryLevel + iota + 10
	unaryLevel
	postfixLevel
)

var binaryLevels = []string{"||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"}

// combine fills a template with operands that must bind at least as tightly as their levels.
func combine(random *rand.Rand, depth, level int, template string, operandLevels ...int) generated {
	var terse, explicit []any
	for _, needed := range operandLevels {
		operand := generate(random, depth-1)
		if operand.level < needed {
			operand.terse = "(" + operand.terse + ")"
		}
		terse, explicit = append(terse, operand.terse), append(explicit, "("+operand.explicit+")")
	}
	return generated{fmt.Sprintf(template, terse...), fmt.Sprintf(template, explicit...), level}
}

func generate(random *rand.Rand, depth int) generated {
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	switch choice := random.IntN(12); {
	case depth == 0:
		name := oneOf("a", "b", "c")
		return generated{name, name, postfixLevel}
	case choice < 2:
		return combine(random, depth, postfixLevel, oneOf("%s++", "%s--", "%s->f", "%s.f", "%s[a]", "%s(a)"), postfixLevel)
	case choice < 4:
		return combine(random, depth, unaryLevel, oneOf("-", "!", "~", "*", "&")+" %s", castLevel)
	case choice == 4:
		return combine(random, depth, unaryLevel, oneOf("++", "--", "sizeof")+" %s", unaryLevel)
	case choice == 5:
		return combine(random, depth, castLevel, oneOf("(int)", "(T *)")+" %s", castLevel)
	case choice == 6:
		return combine(random, depth, conditionalLevel, "%s ? %s : %s", firstBinaryLevel, 0, conditionalLevel)
	case choice == 7:
		return combine(random, depth, assignmentLevel, "*%s "+oneOf("=", "+=")+" %s", castLevel, assignmentLevel)
	}
	rank := random.IntN(len(binaryLevels))
	operator := strings.ReplaceAll(oneOf(strings.Fields(binaryLevels[rank])...), "%", "%%")
	return combine(random, depth, firstBinaryLevel+rank, "%s "+operator+" %s", firstBinaryLevel+rank, firstBinaryLevel+rank+1)
}

func TestPrecedence(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var terse, explicit strings.Builder
	expressions := make([]string, 3000)
	for i := range expressions {
		e := generate(random, 1+i%4)
		expressions[i] = e.terse
		fmt.Fprintf(&terse, "int f(int a, int b, int c) { return %s; }\n", e.terse)
		fmt.Fprintf(&explicit, "int f(int a, int b, int c) { return %s; }\n", e.explicit)
	}
	got, want := loadCode(t, terse.String()), loadCode(t, explicit.String())
	for _, skip := range append(got.Skips, want.Skips...) {
		t.Fatalf("%s: %s", expressions[skip.Location.Line-1], skip.Reason)
	}
	failures := 0
	for i, expression := range expressions {
		var a, b strings.Builder
		ir.PrintFunction(&a, got.Files[0].Functions[i])
		ir.PrintFunction(&b, want.Files[0].Functions[i])
		if a.String() != b.String() {
			if t.Errorf("%s is read as\n%swant\n%s", expression, &a, &b); failures == 10 {
				return
			}
			failures++
		}
	}
}
