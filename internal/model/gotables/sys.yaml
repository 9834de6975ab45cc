# golang.org/x/sys
models:
- names: [golang.org/x/sys/unix.Close, golang.org/x/sys/windows.Close, golang.org/x/sys/windows.CloseHandle,
    golang.org/x/sys/windows.Closesocket, golang.org/x/sys/windows.FindClose, golang.org/x/sys/windows.RegCloseKey,
    golang.org/x/sys/windows.CloseServiceHandle, golang.org/x/sys/windows.FindVolumeClose]
  releases: arg1
  kind: descriptor
- {names: [golang.org/x/sys/windows.Token.Close], releases: receiver, kind: descriptor}
- {names: [golang.org/x/sys/unix.Dup2, golang.org/x/sys/unix.Dup3], revives: arg2}
- {names: [golang.org/x/sys/unix.Munmap], releases: arg1, kind: mapping, repeat: fails}
- {names: [golang.org/x/sys/unix.MunmapPtr, golang.org/x/sys/windows.UnmapViewOfFile], releases: arg1, kind: mapping}
- {names: [golang.org/x/sys/unix.MmapPtr, golang.org/x/sys/unix.MremapPtr], revives: arg3}
- {names: [golang.org/x/sys/unix.SysvShmDetach], releases: arg1, kind: mapping, repeat: fails}
- {names: [golang.org/x/sys/windows.LocalFree, golang.org/x/sys/windows.CoTaskMemFree], releases: arg1, kind: memory}
- {names: [golang.org/x/sys/unix.Exit, golang.org/x/sys/windows.Exit, golang.org/x/sys/windows.ExitProcess], no-return: true}
