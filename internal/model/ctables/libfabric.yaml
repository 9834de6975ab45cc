# libfabric. Every object starts with a member `fid`, whose address fi_close and the bind calls take.

# Discovery. The attributes that a caller hangs on an fi_info are freed with it.
- {names: [fi_getinfo], acquires: "*arg6", fails: nonzero, writes: [arg6]}
- {names: [fi_allocinfo, fi_dupinfo], acquires: result, fails: null-pointer}
- {names: [fi_freeinfo], releases: arg1, accepts-null: true, members: [next, src_addr, dest_addr, tx_attr, rx_attr, ep_attr, domain_attr, fabric_attr]}

# Creation
- {names: [fi_fabric], acquires: "*arg2", fails: nonzero, keeps: [arg3], ignores: [arg3]}
- {names: [fi_domain, fi_passive_ep, fi_eq_open, fi_endpoint, fi_scalable_ep, fi_stx_context, fi_srx_context, fi_av_open, fi_cq_open, fi_cntr_open],
   acquires: "*arg3", fails: nonzero, parents: [arg1], writes: [arg2], keeps: [arg4], ignores: [arg4]}
- {names: [fi_domain2, fi_endpoint2], acquires: "*arg3", fails: nonzero, parents: [arg1], writes: [arg2], keeps: [arg5], ignores: [arg5]}
- {names: [fi_wait_open, fi_poll_open], acquires: "*arg3", fails: nonzero, parents: [arg1]}
- {names: [fi_tx_context, fi_rx_context], acquires: "*arg4", fails: nonzero, parents: [arg1], writes: [arg3], keeps: [arg5], ignores: [arg5]}
- {names: [fi_join], acquires: "*arg4", fails: nonzero, parents: [arg1], keeps: [arg5], ignores: [arg5]}
- {names: [fi_mr_reg, fi_mr_regv], acquires: "*arg8", fails: nonzero, parents: [arg1], keeps: [arg2, arg9], ignores: [arg9]}
- {names: [fi_mr_regattr], acquires: "*arg4", fails: nonzero, parents: [arg1], keeps: [arg2]}

# Binding. What is bound to cannot be closed until the first argument is.
- {names: [fi_ep_bind, fi_scalable_ep_bind, fi_pep_bind, fi_domain_bind, fi_av_bind, fi_poll_add], fails: nonzero, attaches: arg1, parents: [arg2]}
- {names: [fi_poll_del], fails: nonzero, detaches: arg1}

# A close that fails, as when the object is busy, leaves it open.
- {names: [fi_close], releases: arg1, fails: nonzero, on: success}

# Use
- {names: [fi_enable, fi_mr_enable, fi_listen, fi_connect, fi_accept, fi_reject, fi_shutdown, fi_setname, fi_cq_signal, fi_av_remove,
    fi_cntr_add, fi_cntr_set, fi_cntr_wait, fi_wait], fails: nonzero}
- {names: [fi_getname, fi_getpeer], fails: nonzero, writes: [arg2, arg3]}
- {names: [fi_getopt], fails: nonzero, writes: [arg4, arg5]}
- {names: [fi_setopt], fails: nonzero, buffers: [arg4], size: [arg5]}
- {names: [fi_mr_bind], fails: nonzero, keeps: [arg2]}
- {names: [fi_control], fails: nonzero, writes: [arg3], keeps: [arg3]}
- {names: [fi_av_insert], fails: negative, writes: [arg4, arg6], keeps: [arg6]}
- {names: [fi_cq_read, fi_cq_sread, fi_cq_readerr, fi_eq_readerr, fi_poll], fails: negative, writes: [arg2]}
- {names: [fi_cq_readfrom, fi_cq_sreadfrom], fails: negative, writes: [arg2, arg4]}
- {names: [fi_eq_read, fi_eq_sread], fails: negative, writes: [arg2, arg3]}
- {names: [fi_cntr_read, fi_cntr_readerr, fi_mr_key, fi_mr_desc]}
