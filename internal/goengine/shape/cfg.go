package shape

import (
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/teardownlint/teardown/internal/names"
)

// Forever is the last use of a value that may be used at any time.
const Forever = math.MaxInt32

// Function is what can be read off a function without following its paths.
type Function struct {
	Slots    map[ssa.Value]int
	LastUse  []int32     // by slot
	Order    []int32     // by block: its place in reverse postorder
	Watched  []ssa.Value // values that can decide a later branch or the outcome
	Choices  []bool      // by slot: a variable that may hold one handle or another
	Writes   []bool      // by captured variable
	Excuses  bool        // it or its caller tests errors for being a particular one
	Recovers bool
	Reports  bool      // what it recovers is passed on, as to a log
	StandsAt token.Pos // for a closure that cgo wrote around a call, the start of that call
	blocks   []Block
	helper   *Helper
}

// Block is what can be read off one block.
type Block struct {
	ready    bool
	Live     []int // slots of the watched values
	Controls []Control
}

// Control is a branch that every path to a block takes.
type Control struct {
	Test     *ssa.If
	Taken    bool
	ElseEnds bool // the other way fails at once
}

// Info returns the shape of a function.
func (p *Package) Info(function *ssa.Function) *Function {
	if info := p.infos[function]; info != nil {
		return info
	}
	info := &Function{
		Slots: map[ssa.Value]int{}, Order: reversePostorder(function),
		Writes: make([]bool, len(function.FreeVars)), blocks: make([]Block, len(function.Blocks)),
	}
	p.infos[function], info.StandsAt = info, cgoWrapperPos(function)
	info.Excuses = p.isExcusedByCaller(function)
	for _, parameter := range function.Params {
		info.add(parameter)
	}
	for i, variable := range function.FreeVars {
		info.add(variable)
		info.Writes[i] = function.Synthetic == "" && p.isWritten(variable)
	}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if value, ok := instruction.(ssa.Value); ok {
				info.add(value)
			}
			info.note(instruction)
		}
	}
	return info
}

func (info *Function) add(value ssa.Value) {
	info.Slots[value] = len(info.LastUse)
	last, watched := int32(-1), false
	for _, user := range *value.Referrers() {
		last = max(last, info.Order[user.Block().Index])
		switch user := user.(type) {
		case *ssa.If, *ssa.Return:
			watched = true
		case *ssa.Phi:
			watched = watched || IsReference(value.Type()) || IsBasic(value.Type(), types.IsBoolean)
		case *ssa.BinOp:
			watched = watched || user.Op == token.EQL || user.Op == token.NEQ || user.Op == token.LSS
		case *ssa.Defer, *ssa.MakeClosure:
			last = Forever
		}
	}
	choice := false
	switch value := value.(type) {
	case *ssa.Alloc:
		element := Pointee(value.Type())
		choice = isClosable(element)
		watched = choice || IsError(element) || IsBasic(element, types.IsBoolean) || Pointee(element) != nil || IsInterface(element)
	case *ssa.Phi:
		choice, watched = isClosable(value.Type()), watched || IsReference(value.Type())
	case *ssa.Extract:
		watched = watched || FeedsClose(value, 0) // it is nil on a path that only logs the error
	}
	info.LastUse, info.Choices = append(info.LastUse, last), append(info.Choices, choice)
	if watched {
		info.Watched = append(info.Watched, value)
	}
}

func (info *Function) note(instruction ssa.Instruction) {
	switch instruction := instruction.(type) {
	case *ssa.UnOp:
		info.Excuses = info.Excuses || isClosedError(instruction)
	case *ssa.Call:
		switch callee := instruction.Call.Value.(type) {
		case *ssa.Builtin:
			info.Recovers = info.Recovers || callee.Name() == "recover"
			info.Reports = info.Reports || callee.Name() == "recover" && slices.ContainsFunc(*instruction.Referrers(), func(user ssa.Instruction) bool {
				_, compares := user.(*ssa.BinOp)
				return !compares
			})
		case *ssa.Function:
			tests := callee.Signature.Results().Len() == 1 && IsBasic(instruction.Type(), types.IsBoolean)
			info.Excuses = info.Excuses || tests && (callee.Name() == "Contains" || names.GoClosed.In(callee.Name()))
		}
	}
}

// isWritten reports whether a closure may assign a variable that it captures.
func (p *Package) isWritten(variable *ssa.FreeVar) bool {
	return slices.ContainsFunc(*variable.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.FieldAddr:
			return false
		case *ssa.MakeClosure:
			return p.Info(user.Fn.(*ssa.Function)).Writes[slices.Index(user.Bindings, ssa.Value(variable))]
		}
		_, isStruct := StructAt(variable.Type())
		return !isStruct
	})
}

func reversePostorder(function *ssa.Function) []int32 {
	order := make([]int32, len(function.Blocks))
	next := int32(len(order))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		order[block.Index] = -1
		for _, successor := range slices.Backward(block.Succs) {
			if order[successor.Index] == 0 {
				visit(successor)
			}
		}
		order[block.Index] = next
		next--
	}
	if len(order) > 0 {
		visit(function.Blocks[0])
	}
	return order
}

// Of returns the shape of one of the function's blocks.
func (info *Function) Of(block *ssa.BasicBlock) *Block {
	result := &info.blocks[block.Index]
	if result.ready {
		return result
	}
	result.ready = true
	if len(block.Preds) > 1 {
		for _, value := range info.Watched {
			defined, inBlock := value.(ssa.Instruction)
			_, isPhi := value.(*ssa.Phi)
			available := !inBlock || defined.Block().Dominates(block) && (isPhi || defined.Block() != block)
			if slot := info.Slots[value]; available && info.LastUse[slot] >= info.Order[block.Index] {
				result.Live = append(result.Live, slot)
			}
		}
	}
	parent := block.Idom()
	if parent == nil {
		return result
	}
	result.Controls = info.Of(parent).Controls
	test, branches := parent.Instrs[len(parent.Instrs)-1].(*ssa.If)
	entries := 0
	for _, predecessor := range block.Preds {
		if !block.Dominates(predecessor) {
			entries++
		}
	}
	if branches && entries == 1 && !LeavesLoop(block) {
		taken, other := true, parent.Succs[1]
		if other == block {
			taken, other = false, parent.Succs[0]
		}
		result.Controls = append(slices.Clip(result.Controls), Control{test, taken, EndingOf(other) != GoesOn})
	}
	return result
}

// IsInLoop reports whether a block lies between the head of a loop and its end.
func IsInLoop(block *ssa.BasicBlock) bool { return loopHead(block) != nil }

// loopHead returns the head of the innermost loop around a block, or nil.
func loopHead(block *ssa.BasicBlock) *ssa.BasicBlock {
	for head := block; head != nil; head = head.Idom() {
		if LeavesLoop(head) {
			head = head.Idom() // that loop is over
		} else if slices.ContainsFunc(head.Preds, head.Dominates) {
			return head
		}
	}
	return nil
}

// LeavesLoop reports whether a block is the one that follows a loop.
func LeavesLoop(block *ssa.BasicBlock) bool {
	return strings.HasSuffix(block.Comment, ".done") && (block.Comment == "for.done" || strings.HasPrefix(block.Comment, "range"))
}

// TestsCounterAfterLoop reports whether a block is entered on a comparison of the counter of a loop that has ended, and that held another block.
func TestsCounterAfterLoop(block, inLoop *ssa.BasicBlock) bool {
	if len(block.Preds) != 1 {
		return false
	}
	before := block.Preds[0]
	test, ok := before.Instrs[len(before.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	comparison, ok := test.Cond.(*ssa.BinOp)
	if !ok {
		return false
	}
	counter, ok := comparison.X.(*ssa.Phi)
	return ok && IsBasic(counter.Type(), types.IsInteger) && counter.Block() != before && counter.Block().Dominates(inLoop) && IsInLoop(inLoop) && !IsInLoop(before)
}
