# Jansson. A function with _new in its name steals the value's reference, even when it fails.
# Other JSON libraries give json_object, json_array, json_string, json_integer and json_real other meanings, so they are left out.
- {names: [json_loads, json_loadf, json_loadfd, json_load_file], acquires: result, fails: null-pointer, writes: [arg3]}
- {names: [json_loadb], acquires: result, fails: null-pointer, writes: [arg4]}
- {names: [json_deep_copy, json_stringn, json_string_nocheck, json_stringn_nocheck], acquires: result, fails: null-pointer}
# The format o steals its argument. Whichever of the first 16 a call has may be one.
- {names: [json_pack], acquires: result, fails: null-pointer, keeps: [arg2, arg3, arg4, arg5, arg6, arg7, arg8, arg9, arg10, arg11, arg12, arg13, arg14, arg15, arg16]}
- {names: [json_dumps], kind: memory, acquires: result, fails: null-pointer}

- {names: [json_incref], retains: arg1, borrows: arg1}
- {names: [json_decref], releases: arg1, accepts-null: true, counted: true}
- {names: [json_decrefp], releases: "*arg1", accepts-null: true, counted: true}

- {names: [json_array_append_new, json_object_update_new], fails: negative, keeps: [arg2]}
- {names: [json_object_set_new, json_object_set_new_nocheck, json_array_set_new, json_array_insert_new], fails: negative, keeps: [arg3]}

- {names: [json_object_get, json_array_get, json_string_value], fails: null-pointer, borrows: arg1}
- {names: [json_integer_value, json_real_value, json_number_value, json_string_length, json_dumpf, json_dumpfd, json_dump_file]}
