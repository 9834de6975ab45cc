# talloc. A block is freed with the context that it was made in, so its maker acquires nothing that it has to release.

- {names: [talloc, talloc_zero, talloc_array, talloc_zero_array, talloc_size, talloc_zero_size, talloc_array_size, talloc_ptrtype, talloc_array_ptrtype,
    talloc_new, talloc_pool, talloc_named_const, talloc_memdup, talloc_strdup, talloc_strndup, talloc_vasprintf,
    talloc_strdup_append, talloc_strndup_append, talloc_strdup_append_buffer, talloc_strndup_append_buffer, talloc_realloc, talloc_realloc_size], fails: null-pointer}
- {names: [talloc_asprintf, talloc_asprintf_append, talloc_asprintf_append_buffer], fails: null-pointer, format: arg2}
- {names: [tevent_req_create], fails: null-pointer, writes: [arg2]}
- {names: [talloc_get_type, talloc_get_type_abort], borrows: arg1}
# A destructor can refuse.
- {names: [talloc_free], releases: arg1, accepts-null: true, fails: minus-one, on: success}
