package names

// For leaks and held locks in Go. A function with such a word in its name...
var (
	// makes something that its caller has to release, if the result can be released
	GoOpens = goWords("open dial listen accept create new begin connect acquire temp query")
	// only builds its result
	GoBuilds = goWords("new")
	// makes what it is called on take hold of something
	GoConnects = goWords("open dial listen connect start")
	// returns a pipe of a child process, which closes it
	GoPipe = goWords("stdin stdout stderr")
	// returns what someone else owns, if it cannot fail
	GoLooksUp = goWords("get lookup find select pick choose current first last")
	// returns the next element of what it is called on
	GoSteps = goWords("next")
	// ends both directions of a stream that can be half closed
	GoAborts = goWords("reset")
	// may end what it is called on or given
	GoEnds = goWords(`close closer release free destroy dispose shutdown finalize commit rollback discard unmap munmap stop abort
		cancel end finish done unref dec decr cleanup clean teardown terminate kill quit disconnect recycle drain`)
	// may go on using what it is given
	GoKeeps = goWords("set add register with init start run serve reset attach push put append store use go async handle spawn")
	// puts what it is given in its receiver
	GoFiles = goWords("set add register put push store track")
	// returns the address of one end of a socket
	GoOwnAddress = goWords("addr multiaddr")
	// may return with a lock held on purpose
	GoLocks = goWords("lock rlock wlock locked acquire hold begin enter freeze pause")
	// may give back a lock that its caller took
	GoUnlocks = goWords("unlock runlock wunlock unlocks release")
)

// GoCleanupFunction names a result that is a function, which the caller has to call when it is done.
var GoCleanupFunction = goWords("close closer release free cleanup clean teardown unlock done stop finish")

// Whole names of methods. A type with one of them...
var (
	// is a resource
	GoReleasingMethods = []string{"Close", "Release", "Free", "Destroy", "Dispose", "Rollback", "Discard"}
	// is a stream, a cursor or a transaction, and so holds something from the start
	GoSessionMethods = []string{"Read", "Next", "Valid", "Commit"}
	// may go on working for others without being called
	GoServiceMethods = []string{"Shutdown", "Stop"}
	// can be given up instead of closed
	GoCancellingMethods = []string{"Cancel", "Abort"}
	// may be a resource
	GoStoppingMethods = []string{"Stop", "Shutdown", "Abort", "End", "Unref", "DecRef", "close", "release"}
)

// GoFormallyFailing are the methods of a connection, a file or rows that fail only once it is closed.
var GoFormallyFailing = []string{"SetDeadline", "SetReadDeadline", "SetWriteDeadline", "SyscallConn", "Columns", "ColumnTypes"}

// GoCgoAllocators are the functions of cgo that return new C memory.
var GoCgoAllocators = []string{"CString", "CBytes", "_CMalloc"}

// GoLockMethod is what a method of sync.Locker, or of its kin, does.
type GoLockMethod struct{ Takes, Shared bool }

// GoLockMethods holds those methods by name.
var GoLockMethods = map[string]GoLockMethod{
	"Lock": {Takes: true}, "TryLock": {Takes: true}, "Unlock": {},
	"RLock": {Takes: true, Shared: true}, "TryRLock": {Takes: true, Shared: true}, "RUnlock": {Shared: true},
}

// GoStatus names a type that says whether a call has failed.
var GoStatus = goWords("error err errno status code result")
