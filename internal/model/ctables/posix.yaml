# POSIX with the Linux additions. A kind on a function that acquires and releases
# nothing says that its first argument is a resource of that kind, in use.

# Descriptors
- {names: [open, open64, creat, creat64, openat, openat64, dup, socket, shm_open, memfd_create, posix_openpt, epoll_create, epoll_create1, eventfd, timerfd_create,
    inotify_init, inotify_init1, fanotify_init, pidfd_open, pidfd_getfd, fsopen, fspick, fsmount, open_tree, kqueue], kind: descriptor, acquires: result, fails: negative}
- {names: [mkstemp, mkstemp64, mkostemp, mkstemps, mkostemps], kind: descriptor, acquires: result, fails: negative, writes: [arg1]}
- {names: [accept, accept4], kind: descriptor, acquires: result, fails: negative, writes: [arg2, arg3]}
- {names: [pipe, pipe2], fails: status, writes: [arg1]}
- {names: [socketpair], fails: status, writes: [arg4]}
# Linux frees the descriptor even when close fails.
- {names: [close, closesocket], kind: descriptor, releases: arg1, fails: negative}
# The new descriptor is usually a closed one, which comes back to life.
- {names: [dup2, dup3], kind: descriptor, fails: negative, keeps: [arg2]}
- {names: [read, pread, pread64, recv], kind: descriptor, fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [recvfrom], kind: descriptor, fails: negative, writes: [arg2, arg5, arg6], buffers: [arg2], size: [arg3]}
- {names: [write, pwrite, pwrite64, send, sendto], kind: descriptor, fails: negative, buffers: [arg2], size: [arg3]}
- {names: [bind, connect], kind: descriptor, fails: status, buffers: [arg2], size: [arg3]}
- {names: [setsockopt], kind: descriptor, fails: status, buffers: [arg4], size: [arg5]}
- {names: [getsockopt], kind: descriptor, fails: status, writes: [arg4, arg5]}
- {names: [getsockname, getpeername], kind: descriptor, fails: status, writes: [arg2, arg3]}
- {names: [recvmsg, recvmmsg, sendmmsg, epoll_wait, epoll_pwait], kind: descriptor, fails: negative, writes: [arg2]}
- {names: [fstat, fstat64, fstatfs, fstatvfs, tcgetattr, eventfd_read, timerfd_gettime], kind: descriptor, fails: status, writes: [arg2]}
- {names: [sendfile, sendfile64], kind: descriptor, fails: negative, writes: [arg3]}
- {names: [fstatat, fstatat64], kind: descriptor, fails: status, writes: [arg3]}
- {names: [ioctl, fcntl, fcntl64], kind: descriptor, fails: negative, writes: [arg3], keeps: [arg3]}
- {names: [timerfd_settime], kind: descriptor, fails: status, writes: [arg4]}
- {names: [readlinkat, fgetxattr], kind: descriptor, fails: negative, writes: [arg3], buffers: [arg3], size: [arg4]}
- {names: [fsetxattr], kind: descriptor, fails: status, buffers: [arg3], size: [arg4]}
- {names: [splice, copy_file_range], kind: descriptor, fails: negative, writes: [arg2, arg4]}
- {names: [epoll_ctl], kind: descriptor, fails: status, keeps: [arg4]}
- {names: [readv, preadv, preadv2, writev, pwritev, pwritev2, sendmsg, lseek, lseek64, tcgetpgrp, inotify_add_watch], kind: descriptor, fails: negative}
- {names: [listen, shutdown, fsync, fdatasync, syncfs, sync_file_range, ftruncate, ftruncate64, fallocate, flock, lockf,
    fchmod, fchown, fchdir, futimens, futimes, fchmodat, fchownat, faccessat, mkdirat, mknodat, mkfifoat, unlinkat, renameat, renameat2, linkat, utimensat,
    fremovexattr, tcsetattr, tcflush, tcdrain, tcflow, tcsendbreak, tcsetpgrp, grantpt, unlockpt, setns, eventfd_write,
    inotify_rm_watch], kind: descriptor, fails: status}
- {names: [posix_fadvise, posix_fallocate], kind: descriptor, fails: nonzero}
- {names: [ttyname_r, ptsname_r], kind: descriptor, fails: nonzero, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [isatty, ttyname, ptsname, fpathconf, vdprintf], kind: descriptor}
- {names: [dprintf], kind: descriptor, format: arg2}
- {names: [poll, ppoll], fails: negative, writes: [arg1]}
- {names: [select], fails: negative, writes: [arg2, arg3, arg4, arg5]}
- {names: [pselect], fails: negative, writes: [arg2, arg3, arg4]}

# Paths
- {names: [access, chdir, chroot, chmod, chown, lchown, mkdir, mkfifo, mknod, rmdir, unlink, link, symlink, symlinkat, truncate, utime, utimes, mount, umount, umount2,
    shm_unlink, sem_unlink, mq_unlink, removexattr, setenv, unsetenv, initgroups, setgroups], fails: status}
- {names: [execv, execve, execvp, execvpe, execl, execle, execlp], fails: minus-one, no-return: true, on: success}
- {names: [stat, stat64, lstat, lstat64, statfs, statvfs], fails: status, writes: [arg2]}
- {names: [statx], fails: status, writes: [arg5]}
- {names: [readlink], fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [getxattr, lgetxattr], fails: negative, writes: [arg3], buffers: [arg3], size: [arg4]}
- {names: [setxattr, lsetxattr], fails: status, buffers: [arg3], size: [arg4]}
- {names: [basename, dirname], borrows: arg1, writes: [arg1]}
- {names: [mkdtemp], fails: null-pointer, borrows: arg1, writes: [arg1]}
# These two return the caller's buffer, or new memory when given none.
- {names: [realpath], fails: null-pointer, writes: [arg2], allocates-without: arg2}
- {names: [getgroups], fails: negative, writes: [arg2]}
- {names: [getcwd], fails: null-pointer, allocates-without: arg1, writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [putenv], fails: nonzero, keeps: [arg1]}
- {names: [fnmatch, pathconf, ftok, getpwnam, getgrnam, gethostbyname, getservbyname, getprotobyname, if_nametoindex, inet_addr]}

# Directories
- {names: [opendir], kind: stream, acquires: result, fails: null-pointer}
- {names: [fdopendir], kind: stream, acquires: result, fails: null-pointer, keeps: [arg1], on: success}
- {names: [closedir], kind: stream, releases: arg1, fails: negative}
- {names: [readdir, readdir64], kind: stream, fails: null-pointer, borrows: arg1}
- {names: [readdir_r], kind: stream, fails: nonzero, writes: [arg2, arg3]}
- {names: [dirfd, rewinddir, seekdir, telldir], kind: stream}
- {names: [scandir, scandir64], kind: memory, acquires: "*arg2", fails: negative, leaves-unset: true}
- {names: [fts_open], acquires: result, fails: null-pointer}
- {names: [fts_read, fts_children], fails: null-pointer, borrows: arg1}
- {names: [fts_close], releases: arg1, fails: negative}
# A failed glob or wordexp may leave a partial result that has to be freed.
- {names: [glob, glob64], initializes: arg4}
- {names: [globfree, globfree64], destroys: arg1, members: [gl_pathv]}
- {names: [wordexp], initializes: arg2}
- {names: [wordfree], destroys: arg1, members: [we_wordv]}

# Mappings
- {names: [mmap, mmap64], kind: mapping, acquires: result, fails: minus-one, ignores: [arg1]}
- {names: [shmat], kind: mapping, acquires: result, fails: minus-one, ignores: [arg2]}
- {names: [mremap], kind: mapping, acquires: result, fails: minus-one, keeps: [arg1], ignores: [arg1, arg5]}
- {names: [munmap, shmdt], kind: mapping, releases: arg1, fails: negative, on: success, accepts-null: true}
- {names: [msync, mprotect, madvise, mlock, munlock], fails: negative}

# Names and addresses
- {names: [getaddrinfo], acquires: "*arg4", fails: nonzero, leaves-unset: true}
- {names: [freeaddrinfo], releases: arg1, accepts-null: true, members: [ai_addr, ai_canonname, ai_next]}
- {names: [getifaddrs], acquires: "*arg1", fails: negative}
- {names: [freeifaddrs], releases: arg1, accepts-null: true, members: [ifa_next, ifa_name, ifa_addr, ifa_netmask, ifa_data]}
- {names: [if_nameindex], acquires: result, fails: null-pointer}
- {names: [if_freenameindex], releases: arg1, members: [if_name]}
- {names: [getnameinfo], fails: nonzero, writes: [arg3, arg5], buffers: [arg1], size: [arg2]}
- {names: [inet_ntop], fails: null-pointer, borrows: arg3, writes: [arg3], buffers: [arg3], size: [arg4]}
- {names: [inet_pton], writes: [arg3]}
- {names: [inet_aton], fails: zero, writes: [arg2]}
- {names: [if_indextoname], fails: null-pointer, borrows: arg2, writes: [arg2]}
- {names: [gethostname, getdomainname, getrandom, getentropy], fails: negative, writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [getpwnam_r, getpwuid_r, getgrnam_r, getgrgid_r], fails: nonzero, writes: [arg2, arg3, arg5], buffers: [arg3], size: [arg4]}

# Regular expressions, character sets and locales
- {names: [regcomp], initializes: arg1, fails: nonzero}
- {names: [regfree], destroys: arg1}
- {names: [regexec], kind: handle, writes: [arg4]}
- {names: [regerror], ignores: [arg2], writes: [arg3], buffers: [arg3], size: [arg4]}
- {names: [iconv_open, catopen], acquires: result, fails: minus-one}
- {names: [iconv_close, catclose], releases: arg1, fails: negative, on: success}
- {names: [iconv], kind: handle, writes: [arg2, arg3, arg4, arg5]}
- {names: [catgets], kind: handle}
- {names: [newlocale], acquires: result, fails: null-pointer, releases: arg3, on: success, accepts-null: true}
- {names: [duplocale], acquires: result, fails: null-pointer}
- {names: [freelocale], releases: arg1}
- {names: [uselocale], keeps: [arg1]}
- {names: [nl_langinfo_l], borrows: arg2}
- {names: [strerror_l, strcoll_l, strcasecmp_l, strncasecmp_l, tolower_l, toupper_l]}

# Processes, signals and clocks
- {names: [wait, gettimeofday, uname, sysinfo, sigemptyset, sigfillset, sigaddset, sigdelset], fails: negative, writes: [arg1]}
- {names: [waitpid, clock_gettime, clock_getres, nanosleep, getrlimit, getrusage], fails: negative, writes: [arg2]}
- {names: [sigaction, sigprocmask, setitimer], fails: negative, writes: [arg3]}
- {names: [setrlimit, sigismember, clock_settime], fails: negative}
- {names: [sched_getaffinity], fails: negative, writes: [arg3], buffers: [arg3], size: [arg2]}
- {names: [sched_setaffinity], fails: negative, buffers: [arg3], size: [arg2]}
- {names: [timer_create], acquires: "*arg3", fails: negative, keeps: [arg2]}
- {names: [timer_delete], releases: arg1, fails: negative}
- {names: [timer_settime], kind: handle, fails: negative, writes: [arg4]}
- {names: [timer_gettime], kind: handle, fails: negative, writes: [arg2]}
- {names: [posix_spawn_file_actions_init, posix_spawnattr_init], initializes: arg1, fails: nonzero}
- {names: [posix_spawn_file_actions_destroy, posix_spawnattr_destroy], destroys: arg1}
- {names: [posix_spawn_file_actions_addclose, posix_spawn_file_actions_adddup2, posix_spawn_file_actions_addopen, posix_spawnattr_setflags,
    posix_spawnattr_setsigmask, posix_spawnattr_setsigdefault, posix_spawnattr_setpgroup], kind: handle, fails: nonzero}
- {names: [posix_spawn, posix_spawnp], fails: nonzero, writes: [arg1]}

# Semaphores and message queues
- {names: [sem_init], kind: lock, initializes: arg1, fails: negative}
- {names: [sem_destroy], kind: lock, destroys: arg1, fails: negative}
# SEM_FAILED is null on Linux and -1 on macOS, so the result is not classed.
- {names: [sem_open], acquires: result}
- {names: [sem_close], releases: arg1, fails: negative, counted: true}
- {names: [sem_wait, sem_trywait, sem_timedwait, sem_post], kind: lock, fails: negative}
- {names: [sem_getvalue], kind: lock, fails: negative, writes: [arg2]}
- {names: [mq_open], kind: descriptor, acquires: result, fails: negative}
- {names: [mq_close], kind: descriptor, releases: arg1, fails: negative}
- {names: [mq_send, mq_timedsend], kind: descriptor, fails: negative, buffers: [arg2], size: [arg3]}
- {names: [mq_receive, mq_timedreceive], kind: descriptor, fails: negative, writes: [arg2, arg4], buffers: [arg2], size: [arg3]}
