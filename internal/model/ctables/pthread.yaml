# POSIX threads. Errors are returned as positive numbers.

# Threads
- {names: [pthread_create], acquires: "*arg1", fails: nonzero, keeps: [arg4]}
- {names: [pthread_join, pthread_tryjoin_np, pthread_timedjoin_np], releases: arg1, fails: nonzero, on: success, writes: [arg2]}
- {names: [pthread_detach], kind: handle, fails: nonzero, keeps: [arg1]}
- {names: [pthread_cancel, pthread_kill, pthread_setname_np, pthread_setschedparam], kind: handle, fails: nonzero}
- {names: [pthread_setaffinity_np, pthread_attr_setaffinity_np], kind: handle, fails: nonzero, buffers: [arg3], size: [arg2]}
- {names: [pthread_getaffinity_np], kind: handle, fails: nonzero, writes: [arg3], buffers: [arg3], size: [arg2]}
- {names: [pthread_getname_np], kind: handle, fails: nonzero, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [pthread_equal], ignores: [arg1, arg2]}
- {names: [pthread_sigmask], fails: nonzero, writes: [arg3]}
- {names: [pthread_exit], keeps: [arg1], ignores: [arg1], no-return: true}

# Locks
- {names: [pthread_mutex_init, pthread_rwlock_init, pthread_spin_init, pthread_cond_init, pthread_barrier_init], kind: lock, initializes: arg1, fails: nonzero}
- {names: [pthread_mutex_destroy, pthread_rwlock_destroy, pthread_spin_destroy, pthread_cond_destroy, pthread_barrier_destroy],
   kind: lock, destroys: arg1, fails: nonzero, on: success}
- {names: [pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_consistent,
    pthread_rwlock_rdlock, pthread_rwlock_wrlock, pthread_rwlock_tryrdlock, pthread_rwlock_trywrlock, pthread_rwlock_timedrdlock, pthread_rwlock_timedwrlock,
    pthread_spin_lock, pthread_spin_trylock,
    pthread_cond_wait, pthread_cond_timedwait, pthread_cond_clockwait, pthread_cond_signal, pthread_cond_broadcast], kind: lock, fails: nonzero}
- {names: [pthread_mutex_unlock, pthread_rwlock_unlock, pthread_spin_unlock], kind: lock, fails: never}
- {names: [pthread_barrier_wait], kind: lock}

# Attributes
- {names: [pthread_attr_init, pthread_mutexattr_init, pthread_rwlockattr_init, pthread_condattr_init, pthread_barrierattr_init], initializes: arg1, fails: nonzero}
- {names: [pthread_getattr_np], initializes: arg2, fails: nonzero}
- {names: [pthread_attr_destroy, pthread_mutexattr_destroy, pthread_rwlockattr_destroy, pthread_condattr_destroy, pthread_barrierattr_destroy], destroys: arg1}
- {names: [pthread_attr_setdetachstate, pthread_attr_setstacksize, pthread_attr_setguardsize, pthread_attr_setscope, pthread_attr_setinheritsched,
    pthread_attr_setschedpolicy, pthread_attr_setschedparam, pthread_mutexattr_settype, pthread_mutexattr_setpshared, pthread_mutexattr_setprotocol,
    pthread_mutexattr_setrobust, pthread_rwlockattr_setpshared, pthread_rwlockattr_setkind_np, pthread_condattr_setclock, pthread_condattr_setpshared,
    pthread_barrierattr_setpshared], kind: handle, fails: nonzero}
- {names: [pthread_attr_getdetachstate, pthread_attr_getstacksize, pthread_attr_getguardsize, pthread_attr_getschedparam], kind: handle, fails: nonzero, writes: [arg2]}
- {names: [pthread_attr_getstack], kind: handle, fails: nonzero, writes: [arg2, arg3]}

# Thread-specific data
- {names: [pthread_key_create], acquires: "*arg1", fails: nonzero}
- {names: [pthread_key_delete], releases: arg1}
- {names: [pthread_getspecific], kind: handle}
- {names: [pthread_setspecific], kind: handle, fails: nonzero, keeps: [arg2], ignores: [arg2]}
