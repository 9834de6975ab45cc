# MIT Kerberos. Any code but 0 is an error. An object holds no pointer to the context that made it,
# and can be released through another. Many calls clear their output before they can fail.
- {names: [krb5_init_context, krb5_init_secure_context], acquires: "*arg1", fails: nonzero, writes: [arg1]}
- {names: [krb5_copy_context], acquires: "*arg2", fails: nonzero, writes: [arg2]}
- {names: [krb5_free_context], releases: arg1, accepts-null: true}

- {names: [krb5_cc_default, krb5_kt_default, krb5_kt_client_default, krb5_auth_con_init, krb5_get_init_creds_opt_alloc, krb5_get_default_realm],
   acquires: "*arg2", fails: nonzero, writes: [arg2]}
- {names: [krb5_cc_resolve, krb5_kt_resolve, krb5_parse_name, krb5_copy_principal, krb5_cc_get_principal, krb5_copy_creds, krb5_copy_keyblock, krb5_copy_data],
   acquires: "*arg3", fails: nonzero, writes: [arg3]}
- {names: [krb5_cc_new_unique, krb5_parse_name_flags], acquires: "*arg4", fails: nonzero, writes: [arg4]}
- {names: [krb5_build_principal], acquires: "*arg2", fails: nonzero, writes: [arg2]}
- {names: [krb5_sname_to_principal, krb5_get_credentials], acquires: "*arg5", fails: nonzero, writes: [arg5]}
- {names: [krb5_unparse_name], kind: memory, acquires: "*arg3", fails: nonzero, writes: [arg3]}
- {names: [krb5_get_error_message], kind: memory, acquires: result}

- {names: [krb5_cc_close, krb5_cc_destroy, krb5_kt_close], releases: arg2, fails: nonzero}
- {names: [krb5_free_principal, krb5_free_unparsed_name, krb5_free_default_realm, krb5_free_error_message, krb5_free_string,
    krb5_free_ticket, krb5_free_error, krb5_free_authenticator, krb5_free_ap_rep_enc_part, krb5_auth_con_free,
    krb5_get_init_creds_opt_free], releases: arg2, accepts-null: true}
- {names: [krb5_free_creds], releases: arg2, accepts-null: true, members: [client, server, addresses, authdata]}
- {names: [krb5_free_data], releases: arg2, accepts-null: true, members: [data]}
- {names: [krb5_free_keyblock, krb5_free_checksum], releases: arg2, accepts-null: true, members: [contents]}
# These empty a structure of the caller's.
- {names: [krb5_free_cred_contents], destroys: arg2, accepts-null: true, members: [client, server, addresses, authdata]}
- {names: [krb5_free_data_contents], destroys: arg2, accepts-null: true, members: [data]}
- {names: [krb5_free_keyblock_contents, krb5_free_checksum_contents], destroys: arg2, accepts-null: true, members: [contents]}
- {names: [krb5_free_keytab_entry_contents, krb5_kt_free_entry], destroys: arg2, once: true, accepts-null: true, members: [principal]}

- {names: [krb5_cc_get_name, krb5_cc_get_type], borrows: arg2}
- {names: [krb5_cc_initialize, krb5_cc_store_cred, krb5_cc_set_default_name, krb5_set_default_realm], fails: nonzero}
- {names: [krb5_cc_retrieve_cred], fails: nonzero, writes: [arg5]}
- {names: [krb5_kt_next_entry], fails: nonzero, writes: [arg3, arg4]}
- {names: [krb5_kt_get_entry], fails: nonzero, writes: [arg6]}
- {names: [krb5_principal_compare, krb5_realm_compare, krb5_kuserok]}
