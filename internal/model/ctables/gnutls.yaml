# GnuTLS. Errors are negative. A function that makes an object may clear its output before it fails.
- {names: [gnutls_init, gnutls_certificate_allocate_credentials, gnutls_anon_allocate_client_credentials, gnutls_anon_allocate_server_credentials,
    gnutls_psk_allocate_client_credentials, gnutls_psk_allocate_server_credentials, gnutls_srp_allocate_client_credentials, gnutls_srp_allocate_server_credentials,
    gnutls_dh_params_init, gnutls_x509_crt_init, gnutls_x509_crl_init, gnutls_x509_crq_init, gnutls_x509_privkey_init, gnutls_x509_trust_list_init, gnutls_privkey_init,
    gnutls_pubkey_init, gnutls_pkcs7_init, gnutls_pkcs12_init, gnutls_ocsp_req_init, gnutls_ocsp_resp_init, gnutls_hash_init, gnutls_hmac_init, gnutls_cipher_init,
    gnutls_aead_cipher_init], acquires: "*arg1", fails: negative, writes: [arg1]}
- {names: [gnutls_priority_init, gnutls_priority_init2], acquires: "*arg1", fails: negative, writes: [arg1, arg3]}
- {names: [gnutls_deinit, gnutls_dh_params_deinit, gnutls_x509_crt_deinit, gnutls_x509_crl_deinit, gnutls_x509_crq_deinit, gnutls_x509_privkey_deinit,
    gnutls_x509_trust_list_deinit, gnutls_privkey_deinit, gnutls_pubkey_deinit, gnutls_pkcs7_deinit, gnutls_pkcs12_deinit, gnutls_ocsp_req_deinit,
    gnutls_ocsp_resp_deinit], releases: arg1, accepts-null: true}
- {names: [gnutls_certificate_free_credentials, gnutls_anon_free_client_credentials, gnutls_anon_free_server_credentials, gnutls_psk_free_client_credentials,
    gnutls_psk_free_server_credentials, gnutls_srp_free_client_credentials, gnutls_srp_free_server_credentials, gnutls_cipher_deinit, gnutls_aead_cipher_deinit],
   releases: arg1}
- {names: [gnutls_hash_deinit, gnutls_hmac_deinit], releases: arg1, writes: [arg2]}
- {names: [gnutls_priority_deinit], releases: arg1, accepts-null: true, counted: true}

- {names: [gnutls_malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [gnutls_calloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [gnutls_strdup], kind: memory, acquires: result, fails: null-pointer}
- {names: [gnutls_free], kind: memory, releases: arg1, accepts-null: true}

# A session only points at its credentials, which have to last until it is deinitialized.
- {names: [gnutls_credentials_set], fails: negative, attaches: arg1, parents: [arg3], keeps: [arg3]}
- {names: [gnutls_credentials_clear], detaches: arg1}
- {names: [gnutls_priority_set], fails: negative, retains: arg2}
- {names: [gnutls_transport_set_ptr, gnutls_transport_set_int, gnutls_session_set_ptr, gnutls_db_set_ptr, gnutls_certificate_set_dh_params,
    gnutls_certificate_set_trust_list], keeps: [arg2], ignores: [arg2]}
- {names: [gnutls_transport_set_ptr2, gnutls_transport_set_int2], keeps: [arg2, arg3], ignores: [arg2, arg3]}
# A flag can hand the key over.
- {names: [gnutls_privkey_import_x509], fails: negative, keeps: [arg2]}

# Use
- {names: [gnutls_handshake, gnutls_bye, gnutls_set_default_priority, gnutls_server_name_set, gnutls_certificate_set_x509_system_trust,
    gnutls_certificate_set_x509_trust_file, gnutls_certificate_set_x509_key_file, gnutls_certificate_set_x509_crl_file, gnutls_x509_crt_import,
    gnutls_x509_privkey_import], kind: handle, fails: negative}
- {names: [gnutls_priority_set_direct, gnutls_certificate_verify_peers3], kind: handle, fails: negative, writes: [arg3]}
- {names: [gnutls_certificate_verify_peers2], kind: handle, fails: negative, writes: [arg2]}
- {names: [gnutls_record_recv], kind: handle, fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [gnutls_record_send, gnutls_hash, gnutls_hmac], kind: handle, fails: negative, buffers: [arg2], size: [arg3]}
- {names: [gnutls_rnd], fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [gnutls_certificate_get_peers], fails: null-pointer, borrows: arg1, writes: [arg2]}
