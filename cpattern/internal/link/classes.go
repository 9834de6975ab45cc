package link

import (
	"cmp"
	"slices"

	"github.com/teardownlint/teardown/cpattern/internal/api"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
)

// Class is all that a function pointer can hold: what is stored in it, or in any pointer that is copied or passed to it.
type Class struct {
	Functions []*Function
	// Models are those of the library functions that it can hold.
	Models []*api.Function
	// Open says that it may also hold a function that is out of sight.
	Open bool
	// Passed says that some target arrives as an argument, so that each caller may have one of its own.
	Passed bool

	modelKeys []ir.Name
	digest    ir.Name
}

// Size returns how many functions are known to be in the class.
func (c *Class) Size() int { return len(c.Functions) + len(c.Models) }

// maxFollowed is the largest class whose members are summarized before the callers of the pointer.
const maxFollowed = 64

// IsFollowed reports whether a call can be given the effects that the members share.
func (c *Class) IsFollowed() bool { return !c.Open && c.Size() > 0 && c.Size() <= maxFollowed }

var unknownClass = &Class{Open: true}

// ClassOf returns what the callee of a call through a pointer can be.
func (s *Scope) ClassOf(callee ir.ExprID) *Class {
	slot, _ := s.Holder(callee)
	return s.Function.Class(slot)
}

// Class returns what a slot that the function calls through can hold.
func (f *Function) Class(slot Slot) *Class {
	if i := slices.IndexFunc(f.dispatches, func(d dispatch) bool { return d.slot == slot }); i >= 0 {
		return f.dispatches[i].class
	}
	return unknownClass
}

// dispatch is a pointer that a function calls through.
type dispatch struct {
	slot  Slot
	class *Class
}

// classifier follows pointers back to where they are given their functions.
type classifier struct {
	*Program
	bindings map[Slot][]Binding
	sources  map[Slot][]Slot
	taken    map[ir.Name]bool
	classes  map[Slot]*Class
	served   map[servedClass]*Class
}

type servedClass struct {
	*Class
	to *Unit
}

func newClassifier(p *Program, surveys []*Survey) *classifier {
	c := &classifier{
		Program: p, bindings: map[Slot][]Binding{}, sources: map[Slot][]Slot{}, taken: map[ir.Name]bool{},
		classes: map[Slot]*Class{}, served: map[servedClass]*Class{},
	}
	for _, survey := range surveys {
		for _, binding := range survey.Bindings {
			c.bindings[binding.Slot] = append(c.bindings[binding.Slot], binding)
			c.taken[binding.Target] = true
		}
		for _, flow := range survey.Flows {
			c.sources[flow.To] = append(c.sources[flow.To], flow.From)
		}
	}
	return c
}

// classFor leaves out the functions that cannot be linked with the unit, such as a test's mocks.
func (c *classifier) classFor(from *Unit, slot Slot) *Class {
	if c.classes[slot] == nil {
		c.classes[slot] = c.gather(slot)
	}
	whole := c.classes[slot]
	if len(whole.Functions) > maxFollowed || !slices.ContainsFunc(whole.Functions, func(f *Function) bool { return !c.serves(f.Unit, from) }) {
		return whole
	}
	key := servedClass{whole, from}
	if c.served[key] == nil {
		served := *whole
		served.Functions = slices.DeleteFunc(slices.Clone(whole.Functions), func(target *Function) bool {
			return !c.serves(target.Unit, from)
		})
		c.served[key] = &served
	}
	return c.served[key]
}

func (c *classifier) gather(start Slot) *Class {
	class, seen := &Class{}, map[Slot]bool{start: true}
	var targets []ir.Name
	for queue := []Slot{start}; len(queue) > 0; queue = queue[1:] {
		slot := queue[0]
		if target := c.defaultOf(slot); target != 0 {
			targets = append(targets, target)
			continue
		}
		for _, binding := range c.bindings[slot] {
			targets = append(targets, binding.Target)
		}
		for _, source := range c.sources[slot] {
			if !seen[source] {
				seen[source], queue = true, append(queue, source)
			}
		}
		owner := c.Function(slot.Record)
		isParameter := owner != nil && slot.Name < ir.Name(len(owner.Params))
		class.Passed = class.Passed || isParameter
		// What nothing in sight sets is set from outside, and so are the parameters of a function that is called through a pointer.
		class.Open = class.Open || len(c.bindings[slot])+len(c.sources[slot]) == 0 || isParameter && c.taken[owner.Key]
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		class.digest = Combine(class.digest, target)
		if function := c.Function(target); function != nil {
			class.Functions = append(class.Functions, function)
		} else if model := c.ModelOfKey(target); model != nil {
			class.Models, class.modelKeys = append(class.Models, model), append(class.modelKeys, target)
		} else {
			class.Open = true
		}
	}
	slices.SortFunc(class.Functions, func(a, b *Function) int { return cmp.Compare(a.Order, b.Order) })
	class.digest += bit(class.Open)
	return class
}

// defaultOf returns the function that an allocator's hook stands for, or 0. Whatever replaces it must do the same job.
func (c *classifier) defaultOf(slot Slot) (target ir.Name) {
	rivalled := false
	for _, binding := range c.bindings[slot] {
		switch {
		case !binding.Default:
		case c.Function(binding.Target) == nil:
			return binding.Target
		default:
			rivalled = rivalled || target != 0 && target != binding.Target
			target = binding.Target
		}
	}
	if rivalled {
		return 0
	}
	return target
}

// CallsParameter reports whether the function itself calls through the parameter with that index.
func (f *Function) CallsParameter(index int) bool { return f.calledParameters.Has(index) }
