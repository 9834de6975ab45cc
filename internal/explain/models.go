package explain

import (
	"cmp"
	"strings"

	"github.com/teardownlint/teardown/internal/model"
)

// Nothing is said of a function that has no effect on any resource.
const Nothing = "It acquires, releases and keeps nothing."

var (
	failures = map[model.Failure]string{
		model.FailsNull: "null", model.FailsNegative: "a negative value", model.FailsNonzero: "anything but 0", model.FailsZero: "0", model.FailsMinusOne: "-1",
		model.FailsStatus: "-1 and not 0",
	}
	outcomes  = map[model.Outcome]string{model.OnSuccess: " when it succeeds", model.OnFailure: " when it fails"}
	resources = map[model.Kind]string{model.Memory: "new memory", model.Library: "a loaded library"}
)

// OfC words a model of a C function. parameter names an argument, counted from 0, and may be nil.
func OfC(f model.CFunction, parameter func(index int) string) []string {
	s := sentences{parameter: parameter}
	resource := cmp.Or(resources[f.Kind], "a new "+string(cmp.Or(f.Kind, model.Handle)))
	if f.Contents != "" {
		resource += " (" + f.Contents + ")"
	}
	if f.Acquires == model.Result {
		s.say("It returns %s.", resource)
	} else {
		s.of(one(f.Acquires), "It sets %s to %s.", resource)
	}
	if f.LeavesUnset {
		s.say("When it fails, it leaves that unset.")
	}
	s.of(one(f.Initializes), "It initializes %s.")
	s.of(one(f.Attaches), "It attaches %s.")
	s.of(f.Parents, "That depends on %s, which must not be released first.")
	s.of(one(f.Detaches), "It detaches %s from what that depends on.")
	s.of(one(f.Borrows), "Its result points into %s, and dies with it.")
	s.of(one(f.Releases), pick(f.Counted, "It drops a reference to %s%s.", "It releases %s%s."), outcomes[f.On])
	s.of(one(f.Destroys), "It destroys %s%s, and leaves its storage.", outcomes[f.On])
	if f.Once {
		s.say("That must not be repeated.")
	}
	if f.Lingers {
		s.say("The library uses the storage until it has run again.")
	}
	if len(f.Members) > 0 {
		s.say("With it goes what `%s` points to.", strings.Join(f.Members, "` and `"))
	}
	if f.AcceptsNull {
		s.say("It accepts null.")
	}
	s.of(one(f.Retains), "It adds a reference to %s.")
	s.of(f.Keeps, "It keeps %s beyond the call%s.", outcomes[f.On])
	s.of(f.Writes, "It writes through %s.")
	s.of(f.Ignores, "It never reads through %s.")
	s.of(f.Buffers, "The size of %s is given by %s.", s.names(f.Size...))
	s.of(one(f.Format), "It takes %s as a printf format.")
	s.of(one(f.AtExit), "It registers %s to run at exit.")
	if f.Fails == model.FailsNever {
		s.say("It returns 0.")
	} else if f.Fails != "" {
		s.say("It returns %s when it fails.", failures[f.Fails])
	}
	if f.EndsLibrary {
		s.say("It shuts its library down.")
	}
	if f.NoReturn && f.On != "" {
		s.say("It returns only when it fails.")
	} else if f.NoReturn {
		s.say("It never returns.")
	}
	return s.lines
}

var repeats = map[model.Repeat]string{
	model.RepeatHarmless: "does no harm", model.RepeatFails: "only returns an error", model.RepeatHarmful: "is a bug",
}

// OfGo words a model of a Go function.
func OfGo(f model.GoFunction) []string {
	var s sentences
	if f.Acquires != "" {
		s.say("Its caller has to release the result.")
	}
	s.of(one(f.Releases), pick(f.Kind == model.Pooled, "It gives %s back to a pool.", "It closes %s."))
	if f.Repeat != "" {
		s.say("A second call %s.", repeats[f.Repeat])
	}
	s.of(one(f.Revives), "It makes %s usable again.")
	s.of(f.Ignores, "It accepts that %s is closed.")
	s.of(one(f.Wraps), "Its result reads or writes through %s.")
	if f.Buffers != "" {
		s.say("That holds back what is written until its %s.", f.Buffers)
	}
	s.of(one(f.Flushes), "It flushes %s.")
	s.of(one(f.Reads), "It takes the contents of %s.")
	if f.LendsTo != "" && f.Borrows != "" {
		s.of(one(f.LendsTo), "It calls %s with values that die with %s.", s.names(f.Borrows))
	} else {
		s.of(one(f.LendsTo), "It calls %s with values that die when that returns.")
		s.of(one(f.Borrows), "Its result is a view of %s, and dies with it%s.", pick(f.Until == model.UntilNext, " or at its next step", ""))
	}
	s.of(one(f.Advances), "It takes a step of %s.")
	s.of(one(f.Adopts), "It keeps %s, which is closed when its receiver is.")
	if f.AcceptsNil {
		s.say("It accepts a nil receiver.")
	}
	if f.NoReturn {
		s.say("It never returns.")
	}
	return s.lines
}

// OrNothing returns the sentences, or the one that says that there is nothing to say.
func OrNothing(lines []string) []string {
	if len(lines) == 0 {
		return []string{Nothing}
	}
	return lines
}
