# MIT Kerberos. Any code but 0 is an error. Objects are released through a context,
# which is why it is their parent. Many calls clear their output before they can fail.
- {names: [krb5_init_context, krb5_init_secure_context], acquires: "*arg1", fails: nonzero, writes: [arg1]}
- {names: [krb5_copy_context], acquires: "*arg2", fails: nonzero, writes: [arg2]}
- {names: [krb5_free_context], releases: arg1, accepts-null: true}

- {names: [krb5_cc_default, krb5_kt_default, krb5_kt_client_default, krb5_auth_con_init, krb5_get_init_creds_opt_alloc, krb5_get_default_realm],
   acquires: "*arg2", fails: nonzero, parents: [arg1], writes: [arg2]}
- {names: [krb5_cc_resolve, krb5_kt_resolve, krb5_parse_name, krb5_copy_principal, krb5_cc_get_principal, krb5_copy_creds, krb5_copy_keyblock, krb5_copy_data],
   acquires: "*arg3", fails: nonzero, parents: [arg1], writes: [arg3]}
- {names: [krb5_cc_new_unique, krb5_parse_name_flags], acquires: "*arg4", fails: nonzero, parents: [arg1], writes: [arg4]}
- {names: [krb5_build_principal], acquires: "*arg2", fails: nonzero, parents: [arg1], writes: [arg2]}
- {names: [krb5_sname_to_principal, krb5_get_credentials], acquires: "*arg5", fails: nonzero, parents: [arg1], writes: [arg5]}
- {names: [krb5_unparse_name], kind: memory, acquires: "*arg3", fails: nonzero, writes: [arg3]}
- {names: [krb5_get_error_message], kind: memory, acquires: result}

- {names: [krb5_cc_close, krb5_cc_destroy, krb5_kt_close], releases: arg2, fails: nonzero}
- {names: [krb5_free_principal, krb5_free_unparsed_name, krb5_free_default_realm, krb5_free_error_message, krb5_free_string, krb5_free_creds, krb5_free_keyblock,
    krb5_free_data, krb5_free_ticket, krb5_free_error, krb5_free_addresses, krb5_free_authenticator, krb5_free_ap_rep_enc_part, krb5_auth_con_free,
    krb5_get_init_creds_opt_free], releases: arg2, accepts-null: true}
# These empty a structure of the caller's and may be repeated.
- {names: [krb5_free_cred_contents, krb5_free_data_contents, krb5_free_keyblock_contents, krb5_free_keytab_entry_contents], writes: [arg2]}

- {names: [krb5_cc_get_name, krb5_cc_get_type], borrows: arg2}
- {names: [krb5_cc_initialize, krb5_cc_store_cred, krb5_cc_set_default_name, krb5_set_default_realm], fails: nonzero}
- {names: [krb5_principal_compare, krb5_realm_compare, krb5_kuserok]}
