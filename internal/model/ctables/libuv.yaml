# libuv. Errors are negative.

- {names: [uv_loop_init], initializes: arg1, fails: negative}
- {names: [uv_loop_close], destroys: arg1, fails: negative, on: success}
- {names: [uv_loop_new], acquires: result, fails: null-pointer}
- {names: [uv_loop_delete], releases: arg1}
- {names: [uv_run, uv_stop, uv_now, uv_update_time, uv_loop_alive, uv_backend_fd], kind: handle}

# A loop lists its handles. uv_close only starts the closing: the handle stays readable until its callback has run.
- {names: [uv_tcp_init, uv_tcp_init_ex, uv_udp_init, uv_udp_init_ex, uv_async_init, uv_signal_init, uv_fs_event_init, uv_fs_poll_init],
   initializes: arg2, fails: negative, parents: [arg1], keeps: [arg2], on: success}
- {names: [uv_pipe_init, uv_timer_init, uv_idle_init, uv_prepare_init, uv_check_init], initializes: arg2, parents: [arg1], keeps: [arg2]}
- {names: [uv_tty_init, uv_poll_init, uv_poll_init_socket], initializes: arg2, fails: negative, parents: [arg1], keeps: [arg2, arg3], on: success}
- {names: [uv_tcp_open, uv_udp_open, uv_pipe_open], fails: negative, keeps: [arg2], on: success}
- {names: [uv_close], detaches: arg1, destroys: arg1, once: true, lingers: true, keeps: [arg1]}
# Whoever asks knows what has become of the handle, so that is forgotten.
- {names: [uv_is_closing], writes: [arg1]}
- {names: [uv_timer_stop, uv_idle_stop, uv_prepare_stop, uv_check_stop, uv_poll_stop, uv_signal_stop, uv_read_stop, uv_async_send, uv_is_active,
    uv_ref, uv_unref]}

# Threads
- {names: [uv_mutex_init, uv_mutex_init_recursive, uv_rwlock_init, uv_cond_init, uv_sem_init, uv_barrier_init], kind: lock, initializes: arg1, fails: negative}
- {names: [uv_mutex_destroy, uv_rwlock_destroy, uv_cond_destroy, uv_sem_destroy, uv_barrier_destroy], kind: lock, destroys: arg1}
- {names: [uv_mutex_lock, uv_mutex_trylock, uv_mutex_unlock, uv_rwlock_rdlock, uv_rwlock_rdunlock, uv_rwlock_wrlock, uv_rwlock_wrunlock, uv_cond_wait,
    uv_cond_timedwait, uv_cond_signal, uv_cond_broadcast, uv_sem_wait, uv_sem_trywait, uv_sem_post, uv_barrier_wait], kind: lock}
- {names: [uv_key_create], initializes: arg1, fails: negative}
- {names: [uv_key_delete], destroys: arg1}

# Results that the caller frees
- {names: [uv_freeaddrinfo], releases: arg1, accepts-null: true}
- {names: [uv_interface_addresses, uv_cpu_info, uv_os_environ], acquires: "*arg1", fails: negative, writes: [arg1, arg2]}
- {names: [uv_free_interface_addresses, uv_free_cpu_info, uv_os_free_environ], releases: arg1, accepts-null: true}
