# Calls that raise an error or end the process, in libraries that have no table of their own.

# libpng and libjpeg: an error handler must not return.
- {names: [png_error, png_chunk_error, png_longjmp, ERREXIT, ERREXIT1, ERREXIT2, ERREXIT3, ERREXIT4, ERREXITS], no-return: true}
# PostgreSQL's server
- {names: [pg_unreachable, pg_re_throw, PG_RE_THROW, ReThrowError, proc_exit], no-return: true}
# Ruby
- {names: [rb_raise, rb_fatal, rb_bug, rb_sys_fail, rb_syserr_fail, rb_exc_raise, rb_jump_tag, rb_throw, rb_memerror, rb_notimplement, rb_exit], no-return: true}
# Perl
- {names: [croak, croak_sv, croak_xs_usage, Perl_croak, Perl_croak_nocontext], no-return: true}
# PHP, R, Tcl, OCaml, Guile and MATLAB
- {names: [zend_error_noreturn, zend_bailout, Rf_error, Rf_errorcall, Tcl_Panic, Tcl_Exit, caml_failwith, caml_invalid_argument, caml_raise, caml_raise_constant,
    caml_raise_with_arg, caml_raise_with_string, caml_raise_not_found, caml_raise_out_of_memory, scm_error, scm_misc_error, scm_syserror, scm_wrong_type_arg,
    scm_memory_error, scm_out_of_range, mexErrMsgTxt, mexErrMsgIdAndTxt], no-return: true}
# MPI, DPDK and Gnulib
- {names: [MPI_Abort, rte_exit, rte_panic, xalloc_die], no-return: true}
