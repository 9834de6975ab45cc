package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/life"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/trace"
	"github.com/teardownlint/teardown/internal/doubt"
	"github.com/teardownlint/teardown/internal/finding"
)

// frame is a place and the function that it is in.
type frame struct {
	trace.Place
	function *link.Function
	ref      trace.Ref // zero for the outermost
}

// chain is the calls that lead to an operation, outermost first. It stops above the
// wrappers and generic helpers that only pass the value on, so its last frame is the one to show.
type chain []frame

func (r *reporter) frame(ref trace.Ref) frame {
	function := r.Program.Function(ref.Function)
	places, replayed := r.Timeline.Places[function]
	if !replayed {
		places = r.Places(function)
	}
	return frame{Place: places[ref.Index], function: function, ref: ref}
}

func (r *reporter) follow(first frame, via ...trace.Ref) chain {
	c := chain{first}
	for _, ref := range via {
		c = append(c, r.frame(ref))
	}
	for ref := c.last().Inner; ref.Function != 0; ref = c.last().Inner {
		inner := r.frame(ref)
		generic := inner.function.Unit.Header || inner.Span == inner.function.Extent
		if c.last().Span.File != 0 && c.last().Exit.Function == 0 && (inner.Forwarded || generic) {
			break
		}
		c = append(c, inner)
	}
	if c[0].Span.File == 0 && len(c) > 1 {
		return c[1:]
	}
	return c
}

func (r *reporter) followPlace(function *link.Function, index int32) chain {
	return r.follow(r.frame(trace.Ref{Function: function.Key, Index: index}))
}

func (c chain) last() frame { return c[len(c)-1] }

// innermost goes on into the wrappers that the chain leaves out.
func (r *reporter) innermost(c chain) frame {
	f := c.last()
	for f.Inner.Function != 0 {
		f = r.frame(f.Inner)
	}
	return f
}

// failure returns the innermost frame that belongs to a callee which then fails, with that callee's return.
func (c chain) failure() (frame, trace.Ref, bool) {
	for i := len(c) - 2; i >= 0; i-- {
		if c[i].Exit.Function != 0 {
			return c[i+1], c[i].Exit, true
		}
	}
	return frame{}, trace.Ref{}, false
}

func nameOf(function *link.Function) string { return code(function.Name.String()) }

// writtenName is what the source calls the function: a macro, when that makes up the whole name.
func (r *reporter) writtenName(function *link.Function) string {
	if written := r.text(function.Span); written != "" && !strings.Contains(written, "(") {
		return code(written)
	}
	return nameOf(function)
}

var (
	addressOfFirstMember = regexp.MustCompile(`^&\(?(.+?)\)?->\w+$`)
	addressOf            = regexp.MustCompile(`^&(?:\(([^()]*)\)|(.*))$`)
	isVariable           = regexp.MustCompile("^`\\w+`$").MatchString
)

// subject returns how the source names the value, in the first of the chains that does.
func (r *reporter) subject(resource life.Resource, chains ...chain) string {
	for _, c := range chains {
		text := r.text(c.last().Subject)
		if match := addressOfFirstMember.FindStringSubmatch(text); match != nil && resource != life.Lock {
			return code(match[1])
		}
		if text != "" {
			return code(addressOf.ReplaceAllString(text, "$1$2"))
		}
	}
	return [...]string{
		life.Handle: "the object", life.Memory: "the memory", life.Descriptor: "the descriptor", life.Stream: "the stream",
		life.Lock: "the lock", life.Mapping: "the mapping", life.Library: "the library",
	}[resource]
}

// pastTense is what has been done to a resource that was released.
func pastTense(resource life.Resource) string {
	return [...]string{
		life.Handle: "released", life.Memory: "freed", life.Descriptor: "closed", life.Stream: "closed",
		life.Lock: "destroyed", life.Mapping: "unmapped", life.Library: "unloaded",
	}[resource]
}

// by names the function that does it, where that adds something.
func by(f frame) string {
	if f.Callee == 0 {
		return ""
	}
	return " by " + code(f.Callee.String())
}

// descend returns the steps down a chain, ending in the message.
func (r *reporter) descend(c chain, message string) []finding.Step {
	var steps []finding.Step
	for i, f := range c[:len(c)-1] {
		steps = append(steps, r.step(f.Span, fmt.Sprintf("%s calls %s", r.writtenName(f.function), nameOf(c[i+1].function))))
	}
	steps = append(steps, r.step(c.last().Span, message))
	// A change to a wrapper or a macro alone can cause the bug, so a commit that touches only those must see it.
	innermost := r.innermost(c)
	if innermost.Span != c.last().Span && innermost.Span != innermost.function.Extent {
		steps = append(steps, r.step(innermost.Span, fmt.Sprintf("that happens here, in %s", nameOf(innermost.function))))
	}
	if c.last().Macro {
		steps = append(steps, r.macroUse(c.last().Span))
	}
	return steps
}

func (r *reporter) branches(steps []trace.Step) []finding.Step {
	var out []finding.Step
	for _, step := range steps {
		switch {
		case step.Span.File == 0:
		case step.Label != 0:
			out = append(out, r.step(step.Span, "the path jumps to "+code(step.Label.String())))
		default:
			out = append(out, r.step(step.Span, code(r.text(step.Span))+" is "+outcomeOf(step)))
		}
	}
	return out
}

func outcomeOf(step trace.Step) string {
	outcomes := [...][2]string{trace.OfTruth: {"false", "true"}, trace.OfNumber: {"0", "not 0"}, trace.OfPointer: {"null", "not null"}}[step.Test]
	if step.Taken {
		return outcomes[1]
	}
	return outcomes[0]
}

// related returns the ends of the story's chains, other than the finding's own location.
func (r *reporter) related(s story) []finding.Step {
	var steps []finding.Step
	seen := map[ir.Span]bool{s.fault().Span: true}
	add := func(span ir.Span, message string) {
		if !seen[span] {
			seen[span] = true
			steps = append(steps, r.step(span, message))
		}
	}
	add(s.cause.last().Span, s.atCause)
	add(s.cause[0].Span, fmt.Sprintf("%s is reached through this call", nameOf(s.cause.last().function)))
	add(s.use[0].Span, fmt.Sprintf("%s is reached through this call", nameOf(s.use.last().function)))
	add(s.use.last().Span, s.atUse)
	if touch := r.firstTouch(s.use); touch != nil {
		add(touch.last().Span, "it is read here first")
	}
	return steps
}

// firstTouch returns where a callee reads through what it goes on to release, or nil.
func (r *reporter) firstTouch(release chain) chain {
	inner := release[0].Inner
	if inner.Function == 0 || len(release) < 2 {
		return nil
	}
	callee := r.Program.Function(inner.Function)
	if need := r.Outcome(callee).ReadBefore(inner.Index); need != nil {
		return r.followPlace(callee, need.Place)
	}
	return nil
}

// story is the parts of a finding that tells of a cause and a later operation.
type story struct {
	rule, message, advice string
	cause, use            chain
	atCause, atUse        string
	before, between       []finding.Step
	doubts                doubt.Set
	// inCallee says that the function which the use calls is wrong for whoever calls it.
	inCallee bool
	// blank says that the cause is no release, and twice that the use is one.
	blank, twice, errorPath bool
}

// fault returns the frame whose code has to change: as a rule, that which joins the cause and the misuse.
func (s story) fault() frame {
	if s.inCallee && len(s.use) > 1 {
		return s.use[1]
	}
	return s.use[0]
}

// releasesIn returns where a helper releases what it is given. If it runs twice, each is a misuse of the one fault.
func (r *reporter) releasesIn(helper *link.Function, rule string) (places []finding.Identity) {
	for _, need := range r.Outcome(helper).Needs {
		if need.Kind == life.Release || need.Kind == life.Destruction {
			deepest := r.followPlace(helper, need.Place).last()
			places = append(places, finding.Identity{Rule: rule, Location: r.Locate(deepest.Span), Function: deepest.function.Name.String()})
		}
	}
	return places
}

func (r *reporter) tell(s story) *draft {
	d := draft{
		cause: s.cause[0].Span, calls: [2]ir.Span{s.cause[0].Span, s.use[0].Span}, opener: s.cause[0].function, joiner: s.use[0].function, guess: r.guessOf(s),
		Finding: finding.Finding{
			Rule: s.rule, Message: s.message, Advice: s.advice,
			Location: r.Locate(s.fault().Span), Function: s.fault().function.Name.String(),
			Related: r.related(s), Causes: []finding.Location{r.Locate(s.cause[0].Span)},
		},
	}
	if deepest := s.use.last(); deepest.Span != s.fault().Span {
		d.Moved = &finding.Identity{Rule: s.rule, Location: r.Locate(deepest.Span), Function: deepest.function.Name.String()}
		if s.cause.last().function == deepest.function {
			d.Siblings = r.releasesIn(deepest.function, s.rule)
		}
	}
	d.Trace = append(s.before, r.descend(s.cause, s.atCause)...)
	if failed, exit, found := s.cause.failure(); found {
		d.cause = s.cause.last().Span
		d.Trace = append(d.Trace, r.step(r.frame(exit).Span, nameOf(failed.function)+" returns its failure"))
	}
	d.Trace = append(append(d.Trace, s.between...), r.descend(s.use, s.atUse)...)

	return r.add(d, s.doubts)
}
