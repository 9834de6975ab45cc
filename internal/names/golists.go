package names

import "slices"

// Go functions and methods. One with such a word in its name...
var (
	// closes, wherever the word stands
	GoClose = goWords("close")
	// makes a closed value of an interface type usable again
	GoReviving = goWords("reset open reopen init start connect reconnect dial restart begin")
	// writes to its receiver
	GoWrite = goWords("write")
	// makes a wrapper write to what it wraps
	GoWriting = goWords("write encode flush close")
	// waits for input, which closing the handle ends
	GoReading = goWords("read accept recv next scan decode")
	// takes what a buffer holds
	GoTakesContents = goWords("read bytes")
	// makes a writer whose Close still writes
	GoEncoder = goWords("encrypt compress encode encoder")
	// sets a deadline
	GoDeadline = goWords("deadline")
	// accepts connections on a listener
	GoServe = goWords("serve")
	// removes a file
	GoRemove = goWords("remove")
	// is deferred as a matter of routine, and touches no handle
	GoRoutineDefer = goWords("unlock done")
	// may end the program
	GoDying = goWords("exit fatal fatalf die")
	// does its work only if it is given an error
	GoConditional = goWords("if on err error")
	// makes an error that is not nil
	GoErrorMaker = goWords("errorf error new wrap wrapf stack trace")
	// is about an error
	GoErrorWord = goWords("error err")
	// waits, in the packages for input and output
	GoBlockingIO = goWords("scan scanln read copy wait decode accept")
	// waits, in the packages for networks and processes
	GoBlockingNetwork = goWords("accept read serve do get post call run wait output shutdown dial handshake")
	// registers a cleanup
	GoCleanup = goWords("cleanup")
	// sets a hook
	GoHook = goWords("finalizer cleanup")
	// ends something, wherever the word stands
	GoFree = goWords("free destroy dispose")
	// ends its receiver, if it has no other parameter
	GoDelete = goWords("delete")
)

// Variables, fields and messages. One with such a word in its name...
var (
	// is an error variable that is never nil
	GoSentinel = goWords("err eof canceled exceeded")
	// says whether something is closed
	GoClosed = goWords("closed")
	// is the error that a closed handle gives
	GoClosedError = goWords("closed done ebadf")
	// complains that something has been ended
	GoClosedMessage = goWords("closed released freed destroyed")
	// is the type of a number that foreign code takes for an address
	GoAddress = goWords("ptr pointer")
	// says whether a handle is to be closed at all
	GoOwnershipFlag = goWords("own owns owned has should need needs must mapped")
)

// C functions that Go calls. One with such a word in its name...
var (
	// frees its argument
	GoCFrees = slices.Concat(GoFree, GoDelete)
	// may only drop a reference, or leave the memory in place
	GoCMayRelease = goWords("close release drop unref decref shutdown finalize fini finish cleanup del")
	// does not read through the pointers in a struct that it is given
	GoCIgnoresFields = slices.Concat(GoCFrees, goWords("init get clear"))
	// takes a reference
	GoCRetains = goWords("ref retain incref keep addref dup")
	// returns what does not depend on its argument
	GoCCopies = slices.Concat(GoCRetains, goWords("copy clone"))
	// returns a view of the same memory as its argument
	GoCViews = goWords("ref keep open")
	// makes an object, as opposed to looking one up
	GoCCreates = goWords("create new open init begin prepare alloc")
	// goes on using the bytes that it is given
	GoCNoCopy = goWords("mem memory nocopy")
	// returns a string that is part of its argument
	GoCText = goWords("get err error errmsg message text value")
	// returns a string that dies with the Go owner of its argument
	GoCGetter = goWords("get name")
	// keeps the pointer that it is given
	GoCRegisters = goWords("set register add listen connect subscribe async new create")
)

// The parts of the name of a hook that is told of a close.
var (
	goHasClosed  = goWords("closed disconnected")
	goClosing    = goWords("close disconnect")
	goAfterwards = goWords("post after did on handle notify")
	goBeforehand = goWords("pre before will and")
)

// GoStreamVerbs start the names of methods that need an open handle.
var GoStreamVerbs = goWords(`read write seek sync stat truncate accept send recv query exec get put set delete
	scan prepare begin ping publish encode decode next`)

// The last words of type names. C copies or takes over an ingredient, and goes on using a context.
// Any other parent it may also count references to.
var (
	GoIngredients = goWords("type config options opts params settings attr attrs attributes spec format flags name string")
	GoContexts    = goWords(`conn connection context ctx env environment db database session cluster client server device
		handle txn tx transaction repository repo document doc library instance runtime engine isolate vm file archive
		graph tree pool arena model module loop display`)
)

// Whole names of methods. A type with one of them...
var (
	// is read or written through an interface
	GoStreamMethods = []string{"Read", "Write", "ReadAt", "WriteAt", "Accept"}
	// is worth building SSA for
	GoHandleMethods = []string{"Read", "Write", "ReadAt", "WriteAt", "Flush"}
	// may be kept after it was read to its end
	GoDrainableMethods = []string{"Read", "Write", "Next"}
	// fetches its contents bit by bit
	GoLazyMethods = []string{"Next", "GetNext", "Recv", "Read"}
	// is a cursor, of no use once closed
	GoCursorMethods = []string{"Next", "Key"}
	// is closed in order to wake a goroutine
	GoWakingMethods = []string{"LocalAddr", "Accept", "Serve", "CloseWithError"}
	// still describes its output once it is closed
	GoDescribingMethods = []string{"Boundary"}
	// can be made to pass on what it holds
	GoFlushingMethods = []string{"Close", "Flush"}
	// may still work on what it is built on when it ends
	GoFinishingMethods = []string{"Close", "Flush", "Stop", "Shutdown"}
	// counts references
	GoRetainingMethods = []string{"Retain", "Ref", "IncRef", "AddRef", "Acquire"}
	// is ended by it. Delete is not among them, since it more often removes an entry.
	GoEndingMethods = []string{"Close", "Release", "Free", "Destroy", "Dispose"}
)

// GoLineWriters are the writers that pass on all that they hold at each line break.
var GoLineWriters = []string{"mime/quotedprintable.Writer"}

// GoRebuffering are the writers that take a bufio.Writer which they are given for their own buffer.
var GoRebuffering = []string{"bufio.Writer", "encoding/csv.Writer", "encoding/xml.Encoder", "archive/zip.Writer"}

// GoFlushingEncoders are the packages whose functions flush a bufio.Writer that they have written to.
var GoFlushingEncoders = []string{"image/jpeg", "image/gif"}

// GoCgoCopies are the functions of cgo that only copy their argument.
var GoCgoCopies = []string{"GoString", "GoStringN", "GoBytes", "CString", "CBytes"}

// GoContextUsers are the standard packages whose functions fail at once on a context that has been cancelled.
var GoContextUsers = []string{"database/sql", "net", "crypto/tls"}
