# librdmacm. Calls return -1 and set errno, and no destroy call accepts null.
- {names: [rdma_create_event_channel], acquires: result, fails: null-pointer}
- {names: [rdma_create_id], acquires: "*arg2", fails: nonzero, parents: [arg1], keeps: [arg3], ignores: [arg3]}
- {names: [rdma_create_ep], acquires: "*arg1", fails: nonzero, keeps: [arg3, arg4], writes: [arg4]}
- {names: [rdma_get_request], acquires: "*arg2", fails: nonzero}
- {names: [rdma_get_cm_event], acquires: "*arg2", fails: nonzero}
- {names: [rdma_getaddrinfo], acquires: "*arg4", fails: nonzero}
- {names: [rdma_get_devices], acquires: result, fails: null-pointer, writes: [arg1]}
- {names: [rdma_reg_msgs, rdma_reg_read, rdma_reg_write], acquires: result, fails: null-pointer, keeps: [arg2]}

- {names: [rdma_destroy_event_channel, rdma_destroy_ep], releases: arg1}
- {names: [rdma_free_devices], releases: arg1, accepts-null: true}
- {names: [rdma_ack_cm_event], releases: arg1, fails: nonzero, on: success, accepts-null: true}
- {names: [rdma_destroy_id, rdma_dereg_mr], releases: arg1, fails: nonzero, on: success}
- {names: [rdma_freeaddrinfo], releases: arg1, accepts-null: true, members: [ai_src_addr, ai_dst_addr, ai_route, ai_connect, ai_next]}

# These change fields of the identifier, such as qp and verbs.
- {names: [rdma_create_qp, rdma_create_srq], fails: nonzero, writes: [arg1, arg3], keeps: [arg2, arg3]}
- {names: [rdma_create_qp_ex], fails: nonzero, writes: [arg1, arg2], keeps: [arg2]}
- {names: [rdma_destroy_qp, rdma_destroy_srq], writes: [arg1]}
- {names: [rdma_bind_addr, rdma_resolve_addr, rdma_resolve_route, rdma_listen, rdma_connect, rdma_accept, rdma_disconnect], fails: nonzero, writes: [arg1]}
- {names: [rdma_migrate_id], fails: nonzero, writes: [arg1], detaches: arg1, keeps: [arg2]}
- {names: [rdma_reject, rdma_notify, rdma_establish, rdma_leave_multicast], fails: nonzero}
- {names: [rdma_set_option], fails: nonzero, buffers: [arg4], size: [arg5]}
- {names: [rdma_get_local_addr, rdma_get_peer_addr], borrows: arg1}
- {names: [rdma_get_src_port, rdma_get_dst_port]}

# rsockets
- {names: [rsocket], kind: descriptor, acquires: result, fails: negative}
- {names: [raccept], kind: descriptor, acquires: result, fails: negative, writes: [arg2, arg3]}
- {names: [rclose], kind: descriptor, releases: arg1, fails: negative}
- {names: [rbind, rconnect, rsend, rwrite], kind: descriptor, fails: negative, buffers: [arg2], size: [arg3]}
- {names: [rrecv, rread], kind: descriptor, fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [rlisten, rshutdown], kind: descriptor, fails: negative}
