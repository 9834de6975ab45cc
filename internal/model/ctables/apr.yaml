# The Apache Portable Runtime. What is made in a pool ends with that pool, so its maker acquires nothing that it has to release.

- {names: [apr_palloc, apr_pcalloc, apr_pmemdup, apr_pstrdup, apr_pstrndup, apr_pstrmemdup, apr_pstrcat, apr_pvsprintf,
    apr_array_make, apr_array_copy, apr_table_make, apr_table_copy, apr_table_clone, apr_hash_make, apr_hash_copy, apr_brigade_create], keeps: [arg1]}
- {names: [apr_psprintf], keeps: [arg1], format: arg2}
- {names: [apr_file_open, apr_file_mktemp, apr_file_dup, apr_dir_open, apr_socket_create, apr_thread_mutex_create, apr_thread_cond_create, apr_thread_rwlock_create],
   fails: nonzero, writes: [arg1]}
# A cleanup is found by the address of its data.
- {names: [apr_pool_cleanup_kill], keeps: [arg1], ignores: [arg2]}
