# ISO C with the GNU and BSD additions, as glibc behaves.

# Allocation
- {names: [malloc, __builtin_malloc, valloc, pvalloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [calloc, __builtin_calloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [aligned_alloc, __builtin_aligned_alloc, memalign], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg2]}
- {names: [posix_memalign], kind: memory, acquires: "*arg1", fails: nonzero, leaves-unset: true, contents: uninitialized, buffers: ["*arg1"], size: [arg3]}
- {names: [realloc, __builtin_realloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [reallocarray], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2, arg3]}
- {names: [recallocarray], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg3, arg4]}
- {names: [reallocf], kind: memory, acquires: result, fails: null-pointer, releases: arg1, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [free, __builtin_free, free_sized, free_aligned_sized, freezero], kind: memory, releases: arg1, accepts-null: true}
- {names: [alloca, __builtin_alloca], buffers: [result], size: [arg1]}
- {names: [malloc_usable_size]}
- {names: [strdup, strndup, wcsdup, __builtin_strdup, __builtin_strndup, canonicalize_file_name, get_current_dir_name, tempnam, backtrace_symbols], kind: memory, acquires: result, fails: null-pointer}
- {names: [asprintf], kind: memory, acquires: "*arg1", fails: negative, leaves-unset: true, format: arg2}
- {names: [vasprintf], kind: memory, acquires: "*arg1", fails: negative, leaves-unset: true}

# Memory
- {names: [memset, __builtin_memset, __builtin___memset_chk, memset_explicit], borrows: arg1, writes: [arg1], buffers: [arg1], size: [arg3]}
- {names: [bzero, __builtin_bzero, explicit_bzero], writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [memset_s], writes: [arg1], buffers: [arg1], size: [arg4]}
- {names: [memcpy, memmove, mempcpy, __builtin_memcpy, __builtin_memmove, __builtin_mempcpy, __builtin___memcpy_chk, __builtin___memmove_chk],
   borrows: arg1, writes: [arg1], buffers: [arg1, arg2], size: [arg3]}
- {names: [memccpy], fails: null-pointer, borrows: arg1, writes: [arg1], buffers: [arg1], size: [arg4]}
- {names: [bcopy, __builtin_bcopy], writes: [arg2], buffers: [arg1, arg2], size: [arg3]}
- {names: [memcmp, bcmp, __builtin_memcmp, __builtin_bcmp, timingsafe_bcmp, timingsafe_memcmp], buffers: [arg1, arg2], size: [arg3]}
- {names: [memchr, memrchr, __builtin_memchr], fails: null-pointer, borrows: arg1, buffers: [arg1], size: [arg3]}
- {names: [memmem], fails: null-pointer, borrows: arg1, buffers: [arg1], size: [arg2]}
- {names: [qsort], writes: [arg1], buffers: [arg1], size: [arg2, arg3]}
- {names: [qsort_r], writes: [arg1, arg5], buffers: [arg1], size: [arg2, arg3]}
- {names: [bsearch], fails: null-pointer, borrows: arg2, buffers: [arg2], size: [arg3, arg4]}
- {names: [arc4random_buf], writes: [arg1], buffers: [arg1], size: [arg2]}

# Strings
- {names: [strlen, strnlen, strspn, strcspn, __builtin_strlen, __builtin_strspn, __builtin_strcspn, wcslen, wcsnlen, wcsspn, wcscspn], measures: true}
- names: [strcmp, strcasecmp, strcoll, strverscmp, __builtin_strcmp, __builtin_strcasecmp, wcscmp, wcsncmp, wcscasecmp, wcsncasecmp, wcscoll, wcswidth, wmemcmp,
    atoi, atol, atoll, atof, mblen, getenv, secure_getenv, system, setlocale]
- {names: [strncmp, strncasecmp, __builtin_strncmp, __builtin_strncasecmp], buffers: [arg1, arg2], size: [arg3]}
- {names: [strchr, strrchr, strstr, strcasestr, strnstr, strpbrk, index, rindex, __builtin_strchr, __builtin_strrchr, __builtin_strstr, __builtin_strpbrk,
    wcschr, wcsrchr, wcsstr, wcspbrk, wmemchr], fails: null-pointer, borrows: arg1}
- {names: [strchrnul, rawmemchr], borrows: arg1}
- {names: [strcpy, stpcpy, strcat, strncat, __builtin_strcpy, __builtin_stpcpy, __builtin_strcat, __builtin_strncat,
    wcscpy, wcpcpy, wcsncpy, wcscat, wcsncat, wmemcpy, wmemmove, wmemset], borrows: arg1, writes: [arg1]}
- {names: [strncpy, stpncpy, __builtin_strncpy, __builtin_stpncpy], borrows: arg1, writes: [arg1], buffers: [arg1], size: [arg3]}
- {names: [strlcpy, strlcat, strxfrm, wcstombs], writes: [arg1], buffers: [arg1], size: [arg3]}
- {names: [strtok], fails: null-pointer, borrows: arg1, writes: [arg1]}
- {names: [strtok_r, wcstok], fails: null-pointer, borrows: arg1, writes: [arg1, arg3]}
- {names: [strsep], fails: null-pointer, writes: [arg1]}
- {names: [strtol, strtoll, strtoul, strtoull, strtoimax, strtoumax, strtod, strtof, strtold, wcstol, wcstoll, wcstoul, wcstoull, wcstod,
    strtol_l, strtoll_l, strtoul_l, strtoull_l, strtod_l, strtof_l], writes: [arg2], borrows: arg1, borrower: "*arg2"}
- {names: [mbstowcs, mbtowc, wctomb], writes: [arg1]}
- {names: [abs, labs, llabs]}
- {names: [strerror_r], writes: [arg2], buffers: [arg2], size: [arg3]}

# Formatted output
- {names: [printf, __builtin_printf, warn, warnx], format: arg1}
- {names: [fprintf, __builtin_fprintf], kind: stream, format: arg2}
- {names: [sprintf, __builtin_sprintf], writes: [arg1], format: arg2, prints: true}
- {names: [snprintf, __builtin_snprintf], writes: [arg1], buffers: [arg1], size: [arg2], format: arg3, prints: true}
- {names: [syslog], format: arg2}
- {names: [err, errx], format: arg2, no-return: true}
- {names: [errc], format: arg3, no-return: true}
- {names: [verr, verrx, verrc], no-return: true}
- {names: [vprintf, vwarn, vwarnx, vsyslog, puts, __builtin_puts, perror, psignal]}
- {names: [vfprintf], kind: stream}
- {names: [vsprintf], writes: [arg1]}
- {names: [vsnprintf, __builtin_vsnprintf], writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [openlog], keeps: [arg1]}

# Formatted input. Whichever of the first 16 targets a call has may be written.
- {names: [sscanf, fscanf], writes: [arg3, arg4, arg5, arg6, arg7, arg8, arg9, arg10, arg11, arg12, arg13, arg14, arg15, arg16, arg17, arg18]}

# Streams
- {names: [fopen, fopen64, tmpfile, tmpfile64, popen, setmntent], kind: stream, acquires: result, fails: null-pointer}
- {names: [fdopen], kind: stream, acquires: result, fails: null-pointer, keeps: [arg1], on: success}
- {names: [fmemopen], kind: stream, acquires: result, fails: null-pointer, keeps: [arg1], parents: [arg1]}
- {names: [fopencookie], kind: stream, acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [open_memstream, open_wmemstream], kind: stream, acquires: result, fails: null-pointer, writes: [arg1, arg2], keeps: [arg1, arg2]}
- {names: [fclose], kind: stream, releases: arg1, fails: nonzero}
- {names: [pclose], kind: stream, releases: arg1}
- {names: [endmntent], kind: stream, releases: arg1, accepts-null: true}
- {names: [freopen, freopen64], fails: null-pointer, keeps: [arg3]}
- {names: [fflush, fflush_unlocked], kind: stream, fails: nonzero, accepts-null: true}
- {names: [fseek, fseeko, fseeko64, fsetpos], kind: stream, fails: nonzero}
- {names: [feof, ferror, clearerr, fileno, ftell, ftello, ftello64, rewind, fgetc, getc, fgetwc, getwc, fwide, setlinebuf, flockfile, ftrylockfile, funlockfile,
    feof_unlocked, ferror_unlocked, clearerr_unlocked, fileno_unlocked, fgetc_unlocked, getc_unlocked, getmntent], kind: stream}
- {names: [fputs, fputc, putc, ungetc, fputws, fputwc, putwc, fputs_unlocked, fputc_unlocked, putc_unlocked, __builtin_fputs, __builtin_fputc]}
- {names: [fgetpos], kind: stream, fails: nonzero, writes: [arg2]}
- {names: [setbuf, setbuffer, setvbuf], kind: stream, keeps: [arg2], attaches: arg1, parents: [arg2]}
- {names: [fread, fread_unlocked], measures: true, writes: [arg1], buffers: [arg1], size: [arg2, arg3]}
- {names: [fwrite, fwrite_unlocked, __builtin_fwrite], measures: true, buffers: [arg1], size: [arg2, arg3]}
- {names: [fgets, fgets_unlocked], fails: null-pointer, borrows: arg1, writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [getline, getdelim], fails: negative, reuses: "*arg1", writes: [arg1, arg2]}
- {names: [remove, rename], fails: negative}

# Time
- {names: [time, mktime, timegm, timespec_get], writes: [arg1]}
- {names: [localtime, gmtime, ctime, asctime]}
- {names: [localtime_r, gmtime_r, ctime_r, asctime_r], fails: null-pointer, borrows: arg2, writes: [arg2]}
- {names: [strftime, strftime_l], writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [strptime], fails: null-pointer, borrows: arg1, writes: [arg3]}

# Leaving the program
- {names: [atexit], fails: nonzero, at-exit: arg1}
- {names: [on_exit, __cxa_atexit], fails: nonzero, at-exit: arg1, keeps: [arg2]}
- {names: [exit, _exit, _Exit, quick_exit, abort, longjmp, _longjmp, siglongjmp, thrd_exit, unreachable, __assert_fail, __assert_perror_fail, __assert_rtn,
    __assert, __stack_chk_fail, __builtin_abort, __builtin_exit, __builtin__exit, __builtin_trap, __builtin_unreachable, __builtin_longjmp], no-return: true}

# What the built-in macros of these names call when a variable goes out of scope
- {names: [_cleanup_free_], kind: memory, releases: "*arg1", accepts-null: true}
- {names: [_cleanup_close_], kind: descriptor, releases: "*arg1"}
- {names: [_cleanup_fclose_, _cleanup_closedir_], kind: stream, releases: "*arg1", accepts-null: true}

# Compiler hints that take a pointer and do not follow it
- {names: [__builtin_prefetch, __builtin_object_size, __builtin_dynamic_object_size, __builtin_constant_p], ignores: [arg1]}

# C11 threads. The value of thrd_success differs between systems, so no result is classed.
- {names: [mtx_init, cnd_init], kind: lock, initializes: arg1}
- {names: [mtx_destroy, cnd_destroy], kind: lock, destroys: arg1}
- {names: [mtx_lock, mtx_trylock, mtx_timedlock, mtx_unlock, cnd_signal, cnd_broadcast, cnd_wait, cnd_timedwait], kind: lock}
