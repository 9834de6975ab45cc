# The dynamic loader. Opening a loaded library again counts a reference to the same handle.
- {names: [dlopen, dlmopen], kind: library, acquires: result, fails: null-pointer}
- {names: [dlclose], kind: library, releases: arg1, fails: nonzero, on: success, counted: true}
- {names: [dlsym, dlvsym], kind: library, fails: null-pointer, borrows: arg1}
- {names: [dlinfo], kind: library, fails: negative, writes: [arg3]}
- {names: [dladdr], fails: zero, ignores: [arg1], writes: [arg2]}
