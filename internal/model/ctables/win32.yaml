# Win32 and Microsoft's C runtime. A close answers null with an error, not a crash. Zero is failure, except in the registry.
# VirtualFree may only decommit, so virtual memory is left out.

# Kernel objects. Files and snapshots fail with INVALID_HANDLE_VALUE, the others with null.
- {names: [CreateFile, CreateFileA, CreateFileW, CreateFile2, ReOpenFile, CreateNamedPipe, CreateNamedPipeA, CreateNamedPipeW, CreateToolhelp32Snapshot],
   acquires: result, fails: minus-one}
- {names: [CreateEvent, CreateEventA, CreateEventW, CreateMutex, CreateMutexA, CreateMutexW, CreateSemaphore, CreateSemaphoreA, CreateSemaphoreW,
    CreateWaitableTimer, CreateWaitableTimerA, CreateWaitableTimerW, CreateFileMapping, CreateFileMappingA, CreateFileMappingW, CreateJobObject, CreateJobObjectA,
    CreateJobObjectW, OpenEvent, OpenEventA, OpenEventW, OpenMutex, OpenMutexA, OpenMutexW, OpenFileMapping, OpenFileMappingA, OpenFileMappingW, OpenProcess,
    OpenThread, WSACreateEvent], acquires: result, fails: null-pointer}
- {names: [CreateThread, _beginthreadex], acquires: result, fails: null-pointer, keeps: [arg4], writes: [arg6]}
- {names: [OpenProcessToken], acquires: "*arg3", fails: zero}
- {names: [OpenThreadToken], acquires: "*arg4", fails: zero}
- {names: [CreatePipe], fails: zero, writes: [arg1, arg2]}
- {names: [FindFirstFile, FindFirstFileA, FindFirstFileW], acquires: result, fails: minus-one, writes: [arg2]}
- {names: [FindFirstFileEx, FindFirstFileExA, FindFirstFileExW], acquires: result, fails: minus-one, writes: [arg3]}
- {names: [CloseHandle, FindClose, WSACloseEvent], releases: arg1, fails: zero, accepts-null: true}
- {names: [_open_osfhandle], kind: descriptor, acquires: result, fails: negative, keeps: [arg1], on: success}
- {names: [SetStdHandle], fails: zero, keeps: [arg2]}

# An overlapped transfer goes on after the call, with its buffer.
- {names: [ReadFile], kind: handle, fails: zero, writes: [arg2, arg4], keeps: [arg5], buffers: [arg2], size: [arg3]}
- {names: [WriteFile], kind: handle, fails: zero, writes: [arg4], keeps: [arg5], buffers: [arg2], size: [arg3]}
- {names: [FindNextFile, FindNextFileA, FindNextFileW, GetFileSizeEx, GetFileInformationByHandle, GetExitCodeProcess, GetExitCodeThread],
   kind: handle, fails: zero, writes: [arg2]}
- {names: [SetFilePointerEx, ReleaseSemaphore], kind: handle, fails: zero, writes: [arg3]}
- {names: [SetEvent, ResetEvent, ReleaseMutex, FlushFileBuffers, SetEndOfFile, CancelIo, TerminateProcess, SetHandleInformation, DisconnectNamedPipe],
   kind: handle, fails: zero}
- {names: [WaitForSingleObject, WaitForSingleObjectEx, ResumeThread, GetFileType], kind: handle}

# A view outlives the handles that it was made from.
- {names: [MapViewOfFile], kind: mapping, acquires: result, fails: null-pointer}
- {names: [UnmapViewOfFile], kind: mapping, releases: arg1, fails: zero, on: success, accepts-null: true}

# Memory. A flag can ask for it zeroed.
- {names: [HeapAlloc], kind: memory, acquires: result, fails: null-pointer, buffers: [result], size: [arg3]}
- {names: [HeapReAlloc], kind: memory, acquires: result, fails: null-pointer, releases: arg3, on: success, accepts-null: true, buffers: [result], size: [arg4]}
- {names: [HeapFree], kind: memory, releases: arg3, accepts-null: true}
- {names: [LocalAlloc, GlobalAlloc], kind: memory, acquires: result, fails: null-pointer, buffers: [result], size: [arg2]}
- {names: [CoTaskMemAlloc, _aligned_malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [_strdup, _wcsdup, SysAllocString, SysAllocStringLen], kind: memory, acquires: result, fails: null-pointer}
- {names: [CommandLineToArgvW], kind: memory, acquires: result, fails: null-pointer, writes: [arg2]}
- {names: [LocalFree, GlobalFree, CoTaskMemFree, _aligned_free, SysFreeString], kind: memory, releases: arg1, accepts-null: true}
- {names: [ZeroMemory, RtlZeroMemory, SecureZeroMemory, RtlSecureZeroMemory, FillMemory], writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [CopyMemory, MoveMemory, RtlCopyMemory, RtlMoveMemory], writes: [arg1], buffers: [arg1, arg2], size: [arg3]}

# Libraries
- {names: [LoadLibrary, LoadLibraryA, LoadLibraryW, LoadLibraryEx, LoadLibraryExA, LoadLibraryExW], kind: library, acquires: result, fails: null-pointer}
- {names: [FreeLibrary], kind: library, releases: arg1, fails: zero, accepts-null: true, counted: true}
- {names: [GetProcAddress], kind: library, fails: null-pointer, borrows: arg1}

# The registry and services. A key or a service outlives what it was opened from.
- {names: [RegOpenKeyEx, RegOpenKeyExA, RegOpenKeyExW], acquires: "*arg5", fails: nonzero, writes: [arg5]}
- {names: [RegCreateKeyEx, RegCreateKeyExA, RegCreateKeyExW], acquires: "*arg8", fails: nonzero, writes: [arg8, arg9]}
- {names: [RegQueryValueEx, RegQueryValueExA, RegQueryValueExW], kind: handle, fails: nonzero, writes: [arg4, arg5, arg6]}
- {names: [RegSetValueEx, RegSetValueExA, RegSetValueExW], kind: handle, fails: nonzero, buffers: [arg5], size: [arg6]}
- {names: [RegCloseKey], releases: arg1, fails: nonzero, accepts-null: true}
- {names: [OpenSCManager, OpenSCManagerA, OpenSCManagerW, OpenService, OpenServiceA, OpenServiceW], acquires: result, fails: null-pointer}
- {names: [CloseServiceHandle], releases: arg1, fails: zero, accepts-null: true}

# Locks
- {names: [InitializeCriticalSection, InitializeCriticalSectionAndSpinCount, InitializeCriticalSectionEx], kind: lock, initializes: arg1}
- {names: [DeleteCriticalSection], kind: lock, destroys: arg1}
- {names: [EnterCriticalSection, TryEnterCriticalSection, LeaveCriticalSection, AcquireSRWLockExclusive, AcquireSRWLockShared, ReleaseSRWLockExclusive,
    ReleaseSRWLockShared], kind: lock}

- {names: [ExitProcess, ExitThread, FreeLibraryAndExitThread, _endthread, _endthreadex, __fastfail], no-return: true}
