# libevent 2. Deleting or freeing an event reads its base, so the base goes last.

# To event_base_free, null means the default base.
- {names: [event_base_new, event_base_new_with_config, event_config_new, evbuffer_new, evhttp_uri_new, evhttp_uri_parse], acquires: result, fails: null-pointer}
- {names: [event_base_free, event_base_free_nofinalize], releases: arg1, accepts-null: true}
- {names: [event_config_free, evhttp_uri_free], releases: arg1}

# Events
- {names: [event_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg2, arg5], ignores: [arg5]}
- {names: [evtimer_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg3], ignores: [arg3]}
- {names: [evsignal_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg4], ignores: [arg4]}
- {names: [event_assign], fails: nonzero, initializes: arg1, parents: [arg2], keeps: [arg3, arg6], ignores: [arg6]}
- {names: [evtimer_assign], fails: nonzero, initializes: arg1, parents: [arg2], keeps: [arg4], ignores: [arg4]}
- {names: [evsignal_assign], fails: nonzero, initializes: arg1, parents: [arg2], keeps: [arg5], ignores: [arg5]}
- {names: [event_base_set], fails: nonzero, attaches: arg2, parents: [arg1]}
- {names: [event_free], releases: arg1}
- {names: [event_add, evtimer_add, evsignal_add], fails: nonzero, keeps: [arg1]}
- {names: [event_del, event_del_block, event_del_noblock, evtimer_del, evsignal_del, event_priority_set,
    event_base_loopexit, event_base_loopbreak, event_base_priority_init, event_reinit], fails: nonzero}
- {names: [event_active], keeps: [arg1]}
- {names: [event_get_fd, event_get_base, event_base_get_method]}
- {names: [event_pending], writes: [arg3]}
- {names: [event_base_dispatch, event_base_loop], fails: negative}

# Other things that live on a base. The base calls back with them, so a program may keep no pointer of its own.
- {names: [bufferevent_socket_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg2]}
- {names: [evconnlistener_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg3, arg6], ignores: [arg3]}
- {names: [evconnlistener_new_bind], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg3], ignores: [arg3], buffers: [arg6], size: [arg7]}
- {names: [evdns_base_new], acquires: result, fails: null-pointer, parents: [arg1]}
# A server needs its base only once it has a socket, which a model cannot say.
- {names: [evhttp_new], acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [evhttp_connection_base_new], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg2]}
- {names: [evhttp_free, evdns_base_free, evhttp_connection_free], releases: arg1}
- {names: [bufferevent_free, evconnlistener_free, evbuffer_free, evbuffer_file_segment_free], releases: arg1, counted: true}
- {names: [bufferevent_incref], retains: arg1}
- {names: [bufferevent_get_input, bufferevent_get_output], borrows: arg1}
- {names: [bufferevent_enable], keeps: [arg1]}
- {names: [bufferevent_disable, bufferevent_getfd, evbuffer_get_length, evbuffer_drain]}

# Buffers and utilities
- {names: [evbuffer_add, evbuffer_prepend, bufferevent_write], fails: negative, buffers: [arg2], size: [arg3]}
- {names: [evbuffer_remove, evbuffer_copyout, bufferevent_read], writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [evbuffer_add_printf], fails: negative, format: arg2}
- {names: [evbuffer_readln], kind: memory, acquires: result, fails: null-pointer, writes: [arg2]}
- {names: [evutil_closesocket], kind: descriptor, releases: arg1, fails: negative}
- {names: [evutil_make_socket_nonblocking, evutil_make_socket_closeonexec, evutil_make_listen_socket_reuseable], kind: descriptor, fails: negative}
- {names: [evutil_getaddrinfo], acquires: "*arg4", fails: nonzero}
- {names: [evutil_freeaddrinfo], releases: arg1, accepts-null: true}
- {names: [evutil_snprintf], writes: [arg1], buffers: [arg1], size: [arg2], format: arg3}
