# OpenSSL 1.1 and 3. Every free function accepts null. Most calls return 1 for success,
# but some report errors below 0 too, so few results are classed.

- {names: [OPENSSL_cleanup], ends-library: true}

# Memory
- {names: [OPENSSL_malloc, OPENSSL_secure_malloc, CRYPTO_malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [OPENSSL_zalloc, OPENSSL_secure_zalloc, CRYPTO_zalloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1]}
# A size of 0 frees the block and returns null; as with realloc, that case is left out.
- {names: [OPENSSL_realloc, CRYPTO_realloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [OPENSSL_strdup, OPENSSL_strndup, OPENSSL_memdup, BN_bn2hex, BN_bn2dec], kind: memory, acquires: result, fails: null-pointer}
- {names: [OPENSSL_free, OPENSSL_secure_free, CRYPTO_free], kind: memory, releases: arg1, accepts-null: true}
- {names: [OPENSSL_clear_free, OPENSSL_secure_clear_free, CRYPTO_clear_free], kind: memory, releases: arg1, accepts-null: true, buffers: [arg1], size: [arg2]}
- {names: [OPENSSL_cleanse, RAND_bytes, RAND_priv_bytes], writes: [arg1], buffers: [arg1], size: [arg2]}
- {names: [CRYPTO_memcmp], buffers: [arg1, arg2], size: [arg3]}

# A library context counts no references from what is made in it.
- {names: [OSSL_LIB_CTX_new], acquires: result, fails: null-pointer}
- {names: [OSSL_LIB_CTX_free], releases: arg1, accepts-null: true}
- {names: [OSSL_PROVIDER_load, OSSL_PROVIDER_try_load, OSSL_PROVIDER_load_ex, OSSL_PROVIDER_try_load_ex, SSL_CTX_new_ex], acquires: result, fails: null-pointer, parents: [arg1]}
- {names: [OSSL_PROVIDER_unload], releases: arg1, accepts-null: true, counted: true}
- {names: [OSSL_PROVIDER_available, OSSL_LIB_CTX_load_config]}

# Counted objects
- {names: [SSL_CTX_new, SSL_SESSION_new, SSL_get1_session, SSL_get_peer_certificate, SSL_get1_peer_certificate, BIO_new, BIO_new_file, X509_new, X509_dup, X509_CRL_new,
    X509_STORE_new, X509_get_pubkey, EVP_PKEY_new, EVP_PKEY_get1_RSA, EVP_PKEY_get1_DSA, EVP_PKEY_get1_DH, EVP_PKEY_get1_EC_KEY, RSA_new, DSA_new, DH_new,
    EC_KEY_new, EC_KEY_new_by_curve_name, ENGINE_by_id, EVP_MD_fetch, EVP_CIPHER_fetch, EVP_MAC_fetch, EVP_KDF_fetch], acquires: result, fails: null-pointer}
- {names: [SSL_new, EVP_PKEY_CTX_new, EVP_MAC_CTX_new, EVP_KDF_CTX_new], acquires: result, fails: null-pointer, retains: arg1}
- {names: [BIO_new_mem_buf, BIO_new_fp, BIO_new_fd, BIO_new_socket], acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [SSL_CTX_free, SSL_free, SSL_SESSION_free, BIO_free, BIO_vfree, BIO_free_all, X509_free, X509_CRL_free, X509_REQ_free, X509_STORE_free, EVP_PKEY_free,
    RSA_free, DSA_free, DH_free, EC_KEY_free, ENGINE_free, EVP_MD_free, EVP_CIPHER_free, EVP_MAC_free, EVP_KDF_free], releases: arg1, accepts-null: true, counted: true}
- {names: [SSL_CTX_up_ref, SSL_up_ref, SSL_SESSION_up_ref, BIO_up_ref, X509_up_ref, X509_CRL_up_ref, X509_STORE_up_ref, EVP_PKEY_up_ref, RSA_up_ref, DSA_up_ref,
    DH_up_ref, EC_KEY_up_ref, ENGINE_up_ref, ENGINE_init, EVP_MD_up_ref, EVP_CIPHER_up_ref, EVP_MAC_up_ref, EVP_KDF_up_ref], retains: arg1}
- {names: [SSL_CTX_use_certificate, SSL_CTX_use_PrivateKey, SSL_use_certificate, SSL_use_PrivateKey, SSL_set_session, X509_STORE_add_cert, X509_STORE_add_crl,
    EVP_PKEY_set1_RSA, EVP_PKEY_set1_DSA, EVP_PKEY_set1_DH, EVP_PKEY_set1_EC_KEY], retains: arg2}

# Calls that take over the caller's reference. The object lives on, but is no longer the caller's to free.
- {names: [SSL_set_bio], releases: arg2, accepts-null: true, counted: true, keeps: [arg2, arg3]}
- {names: [SSL_CTX_set_cert_store], releases: arg2, accepts-null: true, counted: true, keeps: [arg2]}
# One BIO is often given to both, with a reference taken in between.
- {names: [SSL_set0_rbio, SSL_set0_wbio], keeps: [arg2]}

# Calls that take ownership of, or store, their arguments.
- {names: [EVP_PKEY_assign_RSA, EVP_PKEY_assign_DSA, EVP_PKEY_assign_DH, EVP_PKEY_assign_EC_KEY, SSL_CTX_add_extra_chain_cert, SSL_CTX_add0_chain_cert,
    SSL_add0_chain_cert], fails: zero, keeps: [arg2], on: success}
- {names: [RSA_set0_key, RSA_set0_crt_params, DSA_set0_pqg, DH_set0_pqg], fails: zero, keeps: [arg2, arg3, arg4], on: success}
- {names: [RSA_set0_factors, DSA_set0_key, DH_set0_key, ECDSA_SIG_set0, DSA_SIG_set0], fails: zero, keeps: [arg2, arg3], on: success}
- {names: [SSL_CTX_set0_chain, SSL_set0_chain, SSL_CTX_set0_tmp_dh_pkey, SSL_set0_tmp_dh_pkey, SSL_CTX_set0_verify_cert_store, SSL_CTX_set0_chain_cert_store,
    X509_CRL_add0_revoked, X509_VERIFY_PARAM_add0_policy, OCSP_request_add0_id, CMS_add0_cert, OPENSSL_sk_push, sk_X509_push, sk_X509_NAME_push,
    sk_X509_EXTENSION_push, sk_GENERAL_NAME_push], fails: zero, keeps: [arg2], on: success}
- {names: [SSL_CTX_set_client_CA_list, SSL_set_client_CA_list, SSL_CTX_set0_CA_list, SSL_set0_CA_list, X509_STORE_CTX_set0_param, X509_STORE_CTX_set0_trusted_stack,
    X509_STORE_CTX_set0_untrusted, X509_STORE_CTX_set0_crls, ASN1_STRING_set0, SSL_set_fd], keeps: [arg2]}
- {names: [EVP_PKEY_assign], fails: zero, keeps: [arg3], on: success}
- {names: [X509_STORE_CTX_init], fails: zero, keeps: [arg2, arg3, arg4]}
- {names: [BIO_push], keeps: [arg1, arg2]}

# Objects with one owner
- {names: [EVP_MD_CTX_new, EVP_MD_CTX_create, EVP_CIPHER_CTX_new, EVP_PKEY_CTX_new_id, EVP_PKEY_CTX_new_from_name, EVP_ENCODE_CTX_new, HMAC_CTX_new, CMAC_CTX_new,
    BN_new, BN_secure_new, BN_dup, BN_CTX_new, BN_MONT_CTX_new, EC_GROUP_new_by_curve_name, EC_GROUP_dup, EC_POINT_new, ECDSA_SIG_new, DSA_SIG_new,
    X509_STORE_CTX_new, X509_NAME_new, X509_NAME_dup, X509_VERIFY_PARAM_new, ASN1_STRING_new, ASN1_INTEGER_new, ASN1_OCTET_STRING_new, ASN1_TIME_new,
    BUF_MEM_new, BIO_meth_new, UI_create_method, OSSL_PARAM_BLD_new, OCSP_REQUEST_new, CRYPTO_THREAD_lock_new], acquires: result, fails: null-pointer}
- {names: [EVP_MD_CTX_free, EVP_MD_CTX_destroy, EVP_CIPHER_CTX_free, EVP_PKEY_CTX_free, EVP_MAC_CTX_free, EVP_KDF_CTX_free, EVP_ENCODE_CTX_free, HMAC_CTX_free,
    CMAC_CTX_free, BN_free, BN_clear_free, BN_CTX_free, BN_MONT_CTX_free, EC_GROUP_free, EC_POINT_free, EC_POINT_clear_free, ECDSA_SIG_free, DSA_SIG_free,
    X509_STORE_CTX_free, X509_NAME_free, X509_EXTENSION_free, X509_VERIFY_PARAM_free, GENERAL_NAME_free, GENERAL_NAMES_free, ASN1_STRING_free, ASN1_INTEGER_free,
    ASN1_OCTET_STRING_free, ASN1_TIME_free, BUF_MEM_free, BIO_meth_free, UI_destroy_method, OSSL_PARAM_BLD_free, OSSL_PARAM_free, OSSL_DECODER_CTX_free,
    OSSL_ENCODER_CTX_free, OSSL_STORE_INFO_free, OCSP_REQUEST_free, OCSP_RESPONSE_free, OCSP_BASICRESP_free, OCSP_CERTID_free, PKCS12_free, PKCS7_free,
    PKCS8_PRIV_KEY_INFO_free, CMS_ContentInfo_free, NCONF_free, CRYPTO_THREAD_lock_free, OPENSSL_sk_free, OPENSSL_sk_pop_free, sk_X509_free, sk_X509_pop_free,
    sk_GENERAL_NAME_pop_free], releases: arg1, accepts-null: true}

# Use
- {names: [X509_get_subject_name, X509_get_issuer_name, X509_get_serialNumber, X509_get0_notBefore, X509_get0_notAfter, ASN1_STRING_get0_data], borrows: arg1}
- {names: [SSL_read, SSL_peek, BIO_read, BIO_gets], writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [SSL_write, BIO_write, EVP_DigestUpdate], buffers: [arg2], size: [arg3]}
- {names: [BIO_printf], format: arg2}
- {names: [SSL_connect, SSL_accept, SSL_do_handshake, SSL_shutdown, SSL_get_error, SSL_pending, SSL_get_fd, SSL_get_verify_result, SSL_get_version,
    SSL_set_connect_state, SSL_set_accept_state, SSL_CTX_check_private_key, SSL_CTX_set_cipher_list, SSL_CTX_load_verify_locations, SSL_CTX_use_certificate_file,
    SSL_CTX_use_certificate_chain_file, SSL_CTX_use_PrivateKey_file, BIO_puts, BN_num_bits, BN_cmp, ASN1_STRING_length]}
