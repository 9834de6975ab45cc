# GLib and GObject. The allocators abort rather than fail, except for the g_try_ ones.
# Passing null to an unref function logs a critical warning, so it does not count as accepted.

# Memory
- {names: [g_malloc, g_slice_alloc], kind: memory, acquires: result, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [g_malloc0, g_slice_alloc0], kind: memory, acquires: result, contents: zeroed, buffers: [result], size: [arg1]}
- {names: [g_malloc_n], kind: memory, acquires: result, contents: uninitialized, buffers: [result], size: [arg1, arg2]}
- {names: [g_try_malloc_n], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1, arg2]}
- {names: [g_try_malloc0_n], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [g_malloc0_n], kind: memory, acquires: result, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [g_try_malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [g_try_malloc0], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1]}
- {names: [g_new, g_slice_new], kind: memory, acquires: result, contents: uninitialized}
- {names: [g_new0, g_slice_new0], kind: memory, acquires: result, contents: zeroed}
- {names: [g_try_new], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized}
- {names: [g_try_new0], kind: memory, acquires: result, fails: null-pointer, contents: zeroed}
- {names: [g_realloc], kind: memory, acquires: result, releases: arg1, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [g_realloc_n], kind: memory, acquires: result, releases: arg1, accepts-null: true, buffers: [result], size: [arg2, arg3]}
- {names: [g_try_realloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [g_renew], kind: memory, acquires: result, releases: arg2, accepts-null: true}
- {names: [g_free, g_strfreev], kind: memory, releases: arg1, accepts-null: true}
- {names: [g_slice_free, g_slice_free1], kind: memory, releases: arg2, accepts-null: true}
# These return null when given null.
- {names: [g_strdup, g_strndup, g_strdupv], kind: memory, acquires: result, fails: null-pointer}
- {names: [g_memdup, g_memdup2], kind: memory, acquires: result, fails: null-pointer, buffers: [arg1], size: [arg2]}
- {names: [g_strconcat, g_strjoin, g_strjoinv, g_strsplit, g_strsplit_set, g_strdup_vprintf, g_strescape, g_ascii_strdown, g_ascii_strup, g_build_filename,
    g_path_get_basename, g_path_get_dirname, g_get_current_dir, g_base64_encode, g_markup_escape_text, g_shell_quote], kind: memory, acquires: result}
- {names: [g_strdup_printf], kind: memory, acquires: result, format: arg1}

# Release and clear. The function that g_clear_pointer calls may only drop a reference.
- {names: [g_clear_pointer, g_clear_object], releases: "*arg1", accepts-null: true, counted: true}
- {names: [g_clear_error], releases: "*arg1", accepts-null: true, members: [message]}
- {names: [g_close], kind: descriptor, releases: arg1, fails: zero, writes: [arg2]}

# What g_autofree, g_autoptr and their like call when a variable goes out of scope
- {names: [g_autofree, glib_auto_cleanup_GStrv], kind: memory, releases: "*arg1", accepts-null: true}
- {names: [g_autofd], kind: descriptor, releases: "*arg1"}
- {names: [g_autolist, g_autoslist, glib_autoptr_cleanup_GList, glib_autoptr_cleanup_GSList, glib_autoptr_cleanup_GString, glib_autoptr_cleanup_GQueue,
    glib_autoptr_cleanup_GTimer, glib_autoptr_cleanup_GChecksum, glib_autoptr_cleanup_GOptionContext], releases: "*arg1", accepts-null: true}
- {names: [glib_autoptr_cleanup_GError], releases: "*arg1", accepts-null: true, members: [message]}
- {names: [glib_autoptr_cleanup_GDir], kind: stream, releases: "*arg1", accepts-null: true}
- {names: [glib_autoptr_cleanup_GHashTable, glib_autoptr_cleanup_GArray, glib_autoptr_cleanup_GPtrArray, glib_autoptr_cleanup_GByteArray, glib_autoptr_cleanup_GBytes,
    glib_autoptr_cleanup_GKeyFile, glib_autoptr_cleanup_GMainContext, glib_autoptr_cleanup_GMainLoop, glib_autoptr_cleanup_GSource, glib_autoptr_cleanup_GVariant,
    glib_autoptr_cleanup_GRegex, glib_autoptr_cleanup_GMatchInfo, glib_autoptr_cleanup_GDateTime, glib_autoptr_cleanup_GIOChannel, glib_autoptr_cleanup_GObject,
    glib_autoptr_cleanup_GFile, glib_autoptr_cleanup_GFileInfo, glib_autoptr_cleanup_GFileEnumerator, glib_autoptr_cleanup_GInputStream,
    glib_autoptr_cleanup_GOutputStream, glib_autoptr_cleanup_GCancellable, glib_autoptr_cleanup_GTask, glib_autoptr_cleanup_GSubprocess,
    glib_autoptr_cleanup_GDBusConnection, glib_autoptr_cleanup_GDBusProxy], releases: "*arg1", accepts-null: true, counted: true}

# Objects with one owner
- {names: [g_string_new, g_string_sized_new, g_queue_new, g_timer_new, g_rand_new, g_error_new_literal, g_error_copy, g_option_context_new], acquires: result}
- {names: [g_string_append, g_string_append_c, g_string_append_len, g_string_append_unichar, g_string_assign, g_string_erase, g_string_insert, g_string_insert_c,
    g_string_insert_len, g_string_prepend, g_string_prepend_c, g_string_prepend_len, g_string_set_size, g_string_truncate], borrows: arg1, writes: [arg1]}
- {names: [g_error_new], acquires: result, format: arg3}
- {names: [g_dir_open], kind: stream, acquires: result, fails: null-pointer, writes: [arg3]}
- {names: [g_dir_read_name], fails: null-pointer, borrows: arg1}
- {names: [g_dir_close], kind: stream, releases: arg1}
- {names: [g_error_free], releases: arg1, members: [message]}
- {names: [g_propagate_error, g_task_return_error], writes: [arg1], keeps: [arg2], releases: arg2, accepts-null: true, counted: true}
- {names: [g_propagate_prefixed_error], writes: [arg1], keeps: [arg2], releases: arg2, accepts-null: true, counted: true, format: arg3}
- {names: [g_string_free, g_string_free_and_steal, g_string_free_to_bytes, g_queue_free, g_queue_free_full, g_timer_destroy, g_rand_free, g_option_context_free], releases: arg1}
- {names: [g_list_free, g_list_free_full, g_list_free_1, g_slist_free, g_slist_free_full, g_slist_free_1, g_checksum_free], releases: arg1, accepts-null: true}

# Counted objects. A source that is destroyed only leaves its context.
- {names: [g_thread_new, g_thread_try_new], keeps: [arg3], writes: [arg4]}
- {names: [g_source_destroy], writes: [arg1]}
- {names: [g_hash_table_new, g_hash_table_new_full, g_array_new, g_array_sized_new, g_ptr_array_new, g_ptr_array_new_with_free_func, g_byte_array_new, g_bytes_new,
    g_key_file_new, g_main_context_new, g_async_queue_new, g_tree_new], acquires: result}
- {names: [g_io_channel_unix_new, g_bytes_new_take, g_bytes_new_static, g_byte_array_new_take], acquires: result, keeps: [arg1]}
- {names: [g_main_loop_new], acquires: result, retains: arg1}
- {names: [g_object_unref, g_hash_table_unref, g_hash_table_destroy, g_array_unref, g_array_free, g_ptr_array_unref, g_ptr_array_free, g_byte_array_unref,
    g_byte_array_free, g_key_file_unref, g_key_file_free, g_main_context_unref, g_main_loop_unref, g_async_queue_unref, g_tree_unref, g_tree_destroy,
    g_io_channel_unref, g_source_unref, g_variant_unref, g_regex_unref, g_date_time_unref, g_thread_unref, g_thread_join], releases: arg1, counted: true}
- {names: [g_bytes_unref, g_match_info_free], releases: arg1, accepts-null: true, counted: true}
- {names: [g_object_ref, g_object_ref_sink, g_hash_table_ref, g_array_ref, g_ptr_array_ref, g_byte_array_ref, g_bytes_ref, g_key_file_ref, g_main_context_ref,
    g_main_loop_ref, g_async_queue_ref, g_tree_ref, g_io_channel_ref, g_source_ref, g_variant_ref, g_variant_ref_sink, g_regex_ref, g_date_time_ref,
    g_thread_ref], retains: arg1, borrows: arg1}

# Containers store what they are given, and may free it later.
- {names: [g_hash_table_insert, g_hash_table_replace, g_tree_insert, g_tree_replace], keeps: [arg2, arg3], ignores: [arg2, arg3]}
- {names: [g_hash_table_add, g_async_queue_push], keeps: [arg2], ignores: [arg2]}
- {names: [g_ptr_array_add, g_queue_push_head, g_queue_push_tail], writes: [arg1], keeps: [arg2], ignores: [arg2]}

# Locks
- {names: [g_mutex_init, g_rec_mutex_init, g_rw_lock_init, g_cond_init], kind: lock, initializes: arg1}
- {names: [g_mutex_clear, g_rec_mutex_clear, g_rw_lock_clear, g_cond_clear], kind: lock, destroys: arg1}
- {names: [g_mutex_lock, g_mutex_trylock, g_mutex_unlock, g_rec_mutex_lock, g_rec_mutex_unlock, g_rw_lock_reader_lock, g_rw_lock_reader_unlock,
    g_rw_lock_writer_lock, g_rw_lock_writer_unlock, g_cond_wait, g_cond_signal, g_cond_broadcast], kind: lock}

# Use. A table's keys may be bare addresses, which a lookup does not follow.
- {names: [g_strcmp0, g_str_equal, g_str_has_prefix, g_str_has_suffix, g_ascii_strcasecmp, g_strv_length, g_file_test, g_hash_table_size, g_main_loop_quit]}
- {names: [g_hash_table_lookup, g_hash_table_contains], ignores: [arg2]}
- {names: [g_strlcpy, g_strlcat], writes: [arg1], buffers: [arg1], size: [arg3]}
- {names: [g_snprintf], writes: [arg1], buffers: [arg1], size: [arg2], format: arg3}
- {names: [g_print, g_printerr, g_debug, g_info, g_message, g_warning, g_critical], format: arg1}
- {names: [g_set_error], writes: [arg1], format: arg4}
- {names: [g_error], format: arg1, no-return: true}
- {names: [g_abort, g_assert_not_reached, g_assertion_message_expr, g_thread_exit], no-return: true}
