# libcurl. Any code but 0 is an error, and every cleanup function accepts null.
# curl_multi_cleanup detaches its easy handles, so the multi handle is no parent.
- {names: [curl_easy_init, curl_easy_duphandle, curl_multi_init, curl_share_init, curl_url, curl_url_dup, curl_mime_init], acquires: result, fails: null-pointer}
- {names: [curl_easy_cleanup, curl_url_cleanup, curl_mime_free, curl_slist_free_all, curl_formfree], releases: arg1, accepts-null: true}
- {names: [curl_multi_cleanup, curl_share_cleanup], releases: arg1, fails: nonzero, on: success, accepts-null: true}

- {names: [curl_easy_escape, curl_escape, curl_unescape, curl_getenv], kind: memory, acquires: result, fails: null-pointer}
- {names: [curl_easy_unescape], kind: memory, acquires: result, fails: null-pointer, writes: [arg4]}
- {names: [curl_maprintf], kind: memory, acquires: result, fails: null-pointer, format: arg1}
- {names: [curl_url_get], kind: memory, acquires: "*arg3", fails: nonzero, writes: [arg3]}
- {names: [curl_free], kind: memory, releases: arg1, accepts-null: true}

# The result is the list that was passed in, unless that was empty.
- {names: [curl_slist_append], fails: null-pointer, writes: [arg1], keeps: [arg1]}
- {names: [curl_mime_addpart], fails: null-pointer, borrows: arg1}
- {names: [curl_easy_setopt, curl_multi_setopt, curl_share_setopt], fails: nonzero, keeps: [arg3]}
- {names: [curl_easy_getinfo], fails: nonzero, writes: [arg3]}
- {names: [curl_multi_add_handle], fails: nonzero, keeps: [arg2]}
- {names: [curl_multi_perform], fails: nonzero, writes: [arg2]}
- {names: [curl_easy_perform, curl_easy_pause, curl_multi_remove_handle, curl_url_set], fails: nonzero}
- {names: [curl_easy_reset]}
- {names: [curl_msnprintf], writes: [arg1], buffers: [arg1], size: [arg2], format: arg3}
