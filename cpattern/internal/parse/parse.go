// Package parse is the third stage of reading C. It cuts an expanded file into top-level
// declarations, rewrites each into a normal form that has no extension, unknown macro or
// ambiguity left, and parses that with tree-sitter. So an error costs one declaration.
package parse

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/expand"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/support/treesitter"
)

// The limits. Passing one costs the function.
const (
	MaxBracketNest    = 1000
	MaxStatementNest  = 20_000    // which counts each `else if`
	MaxFunctionTokens = 1_000_000 // after expansion
	MaxVariants       = 12        // of one function, for #if arms that are not whole statements
)

const syntaxError = "a syntax error"

var tooManyTokens = fmt.Sprintf("more than the limit of %d tokens", MaxFunctionTokens)

// Failure is a function, or some of its variants, that could not be read.
type Failure struct {
	Name    string // may be empty
	At      lex.Token
	Reason  string
	Partial bool // another variant was read
	// Declaration says that it is no function. Its names are then unknown, like those of an absent header.
	Declaration bool

	unbalanced bool
}

// Error is a panic with which a reader of a Tree refuses it.
type Error struct {
	At     lex.Token
	Reason string
}

// Parser parses one unit after another, on one goroutine. It must be closed.
type Parser struct {
	assembler assembler
	reader    reader
	rewriter  rewriter
	visit     func(*Tree)
	failures  []Failure
	starts    []bool // where a declaration starts, by token
	covered   []bool // by arm
	// Where the latest declaration that failed, and the latest function that did not, start.
	lastFailed, lastFunction int
}

// NewParser returns a Parser.
func NewParser() *Parser {
	p := &Parser{}
	p.assembler = assembler{grammar: treesitter.NewParser(strings.Fields(kindNames)...), rewriter: &p.rewriter}
	return p
}

// Close frees the parser.
func (p *Parser) Close() { p.assembler.grammar.Close() }

// Parse calls visit with each declaration of unit, in order; the Tree lasts for that call.
// A panic in visit costs that declaration. Parse changes the unit's tokens.
func (p *Parser) Parse(unit *expand.Unit, visit func(*Tree)) []Failure {
	tokens := unit.Tokens
	linkMarkers(tokens)
	p.reader.start(unit)
	p.rewriter.names.Clear()
	p.visit, p.failures, p.lastFailed, p.lastFunction = visit, nil, -1, -1
	p.starts = append(p.starts[:0], make([]bool, len(tokens)+1)...)
	p.covered = append(p.covered[:0], make([]bool, len(unit.Arms))...)
	p.starts[0] = true
	within := []*cond.Facts{nil} // the arms around position i
	for i, t := range tokens {
		switch t.Kind {
		case lex.If:
			if unit.Arms[t.Index()].Follows && p.starts[i] && p.reader.budget >= 0 { // it only starts a declaration
				p.declaration(i, within[len(within)-1])
				p.starts[i] = false
			}
			within = append(within, unit.Arms[t.Index()].Facts)
			for arm := i; p.starts[i] && tokens[arm].Kind != lex.EndIf; arm = nextMarker(tokens[arm]) {
				p.starts[arm+1] = true
			}
		case lex.Else:
			within[len(within)-1] = unit.Arms[t.Index()].Facts
			p.starts[groupEnd(t)] = p.starts[groupEnd(t)] || p.starts[i]
		case lex.EndIf:
			within = within[:len(within)-1]
			p.starts[i+1] = p.starts[i+1] || p.starts[i]
		default:
			if p.starts[i] {
				p.declaration(i, within[len(within)-1])
			}
			if p.reader.budget < 0 {
				return append(p.failures, Failure{At: t, Reason: "the rest of the file has too many unbalanced brackets or #if arms"})
			}
		}
	}
	return p.failures
}

// declaration reads the declaration at start, and further variants until each arm in it has been read.
func (p *Parser) declaration(start int, facts *cond.Facts) {
	if t := p.reader.input[start]; t.Sym == lex.ConflictMarker || t.Sym == lex.Semicolon || t.Sym == lex.RBrace {
		if t.Sym == lex.RBrace {
			p.strayBrace(start)
		}
		p.starts[start+1] = true
		return
	}
	var (
		failure    *Failure
		failureEnd int
		parsed     bool
		wanted     []int32
	)
	for variant, assumed := 0, facts; ; variant++ {
		read, failed := p.variant(start, assumed)
		if failed == nil {
			p.starts[read.end], parsed = true, true
			if read.isFunction {
				p.lastFunction = start
			}
		} else if failure == nil {
			failure, failureEnd = failed, read.end
		}
		if failed != nil && !parsed {
			wanted = append(wanted, read.passedEmpty...)
		}
		if !read.isFunction && parsed {
			return
		}
		for _, arm := range read.taken {
			p.covered[arm] = true
		}
		var more bool
		if assumed, wanted, more = p.nextVariant(facts, append(wanted, read.passed...)); !more {
			break
		}
		if variant+1 == MaxVariants {
			if failure == nil {
				failure = read.failure(Error{read.tokens[0], fmt.Sprintf("#if arms that need more than the limit of %d variants", MaxVariants)})
			}
			break
		}
	}
	if failure != nil {
		if failure.Partial = parsed; !parsed {
			p.recoverFunctions(start, failureEnd, failure)
		}
		// The rows of a table that another file includes are no functions.
		if input := p.reader.input; input[start].Sym == lex.Comma || input[start].Sym == lex.LBrace && failureEnd < len(input) && input[failureEnd].Sym == lex.Comma {
			failure.Declaration = true
		}
		if !failure.Declaration {
			p.lastFailed = start
		}
		p.failures = append(p.failures, *failure)
		p.starts[failureEnd] = p.starts[failureEnd] || !parsed
	}
}

func (p *Parser) nextVariant(facts *cond.Facts, wanted []int32) (assumed *cond.Facts, rest []int32, more bool) {
	for i, arm := range wanted {
		if inArm := p.reader.arms[arm].Facts; !p.covered[arm] && facts.Admit(inArm) != cond.No {
			p.covered[arm] = true
			return facts.With(inArm), wanted[i+1:], true
		}
	}
	return nil, nil, false
}

// variant parses one variant: with #if arms as branches if it can, and else with one arm of each.
func (p *Parser) variant(start int, facts *cond.Facts) (*reading, *Failure) {
	read := p.reader.read(start, facts, true)
	err := p.parse(read, facts)
	if err != nil && read.merged {
		read = p.reader.read(start, facts, false)
		err = p.parse(read, facts)
	}
	if err != nil && read.isFunction && read.err == nil {
		// A missing brace and one too many further on make several functions look like one.
		if end := p.reader.resume(start); end < read.end && p.reader.input[end-1].Sym == lex.RBrace {
			read.end, err = end, &Error{read.tokens[0], err.Reason}
		}
	}
	if err != nil {
		return read, read.failure(*err)
	}
	return read, nil
}

func (p *Parser) parse(read *reading, facts *cond.Facts) (err *Error) {
	if read.err != nil || len(read.tokens) == 0 {
		return read.err
	}
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case Error:
			err = &reason
		default:
			err = &Error{read.tokens[0], InternalError(reason)}
		}
	}()
	w := &p.rewriter
	w.rewrite(read)
	if len(w.text) == 0 {
		return nil
	}
	nodes, ok := p.assembler.parse()
	if !ok {
		return &Error{read.tokens[0], syntaxError}
	}
	w.nodes, w.First, w.Last = nodes, read.tokens[0], read.tokens[len(read.tokens)-1]
	w.Likelihood, w.Varies = (*cond.Facts)(nil).Admit(facts), read.chose
	p.visit(&w.Tree)
	return nil
}

// InternalError describes a recovered panic, with what a bug report needs. Call it from the deferred function.
func InternalError(reason any) string {
	_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	place := "an unknown place"
	for line := range strings.Lines(below) {
		if _, file, found := strings.Cut(line, "/cpattern/"); found && line[0] == '\t' {
			place = strings.Fields(file)[0]
			break
		}
	}
	return fmt.Sprintf("an internal error (%v, at %s); please report it with this code and the output of `teardown --version`", reason, place)
}
