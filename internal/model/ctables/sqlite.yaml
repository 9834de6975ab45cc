# SQLite. Anything but SQLITE_OK (0) is an error, and every release accepts null.

# A failed open still returns a connection, which has to be closed.
- {names: [sqlite3_open, sqlite3_open16, sqlite3_open_v2], acquires: "*arg2"}
# sqlite3_close refuses while statements or backups remain. sqlite3_close_v2 waits for
# them instead, as if each held a reference.
- {names: [sqlite3_close], releases: arg1, fails: nonzero, on: success, accepts-null: true}
- {names: [sqlite3_close_v2], releases: arg1, accepts-null: true, counted: true}

- {names: [sqlite3_prepare, sqlite3_prepare_v2, sqlite3_prepare16, sqlite3_prepare16_v2], acquires: "*arg4", fails: nonzero, parents: [arg1], writes: [arg4, arg5]}
- {names: [sqlite3_prepare_v3, sqlite3_prepare16_v3], acquires: "*arg5", fails: nonzero, parents: [arg1], writes: [arg5, arg6]}
- {names: [sqlite3_blob_open], acquires: "*arg7", fails: nonzero, parents: [arg1], writes: [arg7]}
- {names: [sqlite3_backup_init], acquires: result, fails: null-pointer, parents: [arg1, arg3]}
- {names: [sqlite3_finalize, sqlite3_blob_close, sqlite3_backup_finish], releases: arg1, fails: nonzero, accepts-null: true}

- {names: [sqlite3_malloc, sqlite3_malloc64], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [sqlite3_realloc, sqlite3_realloc64], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [sqlite3_expanded_sql], kind: memory, acquires: result, fails: null-pointer}
- {names: [sqlite3_mprintf], kind: memory, acquires: result, fails: null-pointer, format: arg1}
- {names: [sqlite3_free, sqlite3_free_table], kind: memory, releases: arg1, accepts-null: true}
- {names: [sqlite3_value_dup], acquires: result, fails: null-pointer}
- {names: [sqlite3_value_free], releases: arg1, accepts-null: true}

- {names: [sqlite3_errmsg, sqlite3_column_text, sqlite3_column_text16, sqlite3_column_blob, sqlite3_column_name, sqlite3_sql], borrows: arg1}
- {names: [sqlite3_exec], fails: nonzero, writes: [arg4, arg5], keeps: [arg4]}
- {names: [sqlite3_bind_text, sqlite3_bind_text16, sqlite3_bind_text64, sqlite3_bind_blob, sqlite3_bind_blob64], fails: nonzero, keeps: [arg3]}
- {names: [sqlite3_result_text, sqlite3_result_text64, sqlite3_result_blob, sqlite3_result_blob64], keeps: [arg2]}
- {names: [sqlite3_reset, sqlite3_clear_bindings, sqlite3_bind_int, sqlite3_bind_int64, sqlite3_bind_double, sqlite3_bind_null, sqlite3_busy_timeout], fails: nonzero}
- {names: [sqlite3_step, sqlite3_errcode, sqlite3_extended_errcode, sqlite3_changes, sqlite3_last_insert_rowid, sqlite3_get_autocommit, sqlite3_backup_step,
    sqlite3_column_count, sqlite3_column_type, sqlite3_column_int, sqlite3_column_int64, sqlite3_column_double, sqlite3_column_bytes]}
