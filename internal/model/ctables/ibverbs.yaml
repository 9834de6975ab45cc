# libibverbs. A destroy call that fails leaves its object alive, and none accepts null.

# Devices. An open context outlives the list that its device came from.
- {names: [ibv_get_device_list], acquires: result, fails: null-pointer, writes: [arg1]}
- {names: [ibv_free_device_list], releases: arg1}
- {names: [ibv_open_device], acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [ibv_import_device], acquires: result, fails: null-pointer, keeps: [arg1], on: success}
- {names: [ibv_get_device_name, ibv_get_device_guid, ibv_get_device_index]}

# Creation
- {names: [ibv_alloc_pd, ibv_import_pd, ibv_alloc_td, ibv_alloc_dm, ibv_import_dm, ibv_create_comp_channel, ibv_open_xrcd, ibv_create_counters,
    ibv_import_mr, ibv_alloc_null_mr, ibv_alloc_mw, ibv_create_ah, ibv_create_ah_from_wc, ibv_create_flow, ibv_reg_dmabuf_mr],
   acquires: result, fails: null-pointer, parents: [arg1]}
- {names: [ibv_reg_mr, ibv_reg_mr_iova, ibv_reg_mr_iova2], acquires: result, fails: null-pointer, parents: [arg1], keeps: [arg2]}
- {names: [ibv_reg_dm_mr], acquires: result, fails: null-pointer, parents: [arg1, arg2]}
- {names: [ibv_create_cq], acquires: result, fails: null-pointer, parents: [arg1, arg4], keeps: [arg3], ignores: [arg3]}
- {names: [ibv_create_qp, ibv_create_qp_ex, ibv_open_qp, ibv_create_srq, ibv_create_srq_ex, ibv_create_cq_ex, ibv_create_wq, ibv_create_rwq_ind_table,
    ibv_alloc_parent_domain], acquires: result, fails: null-pointer, parents: [arg1], writes: [arg2], keeps: [arg2]}
- {names: [ibv_cq_ex_to_cq, ibv_qp_to_qp_ex], borrows: arg1}

# Destruction
- {names: [ibv_close_device, ibv_dealloc_pd, ibv_dealloc_td, ibv_dealloc_mw, ibv_free_dm, ibv_dereg_mr, ibv_close_xrcd, ibv_destroy_comp_channel, ibv_destroy_cq,
    ibv_destroy_qp, ibv_destroy_srq, ibv_destroy_ah, ibv_destroy_flow, ibv_destroy_wq, ibv_destroy_rwq_ind_table, ibv_destroy_counters],
   releases: arg1, fails: nonzero, on: success}
- {names: [ibv_unimport_pd, ibv_unimport_mr, ibv_unimport_dm], releases: arg1}

# Use
- {names: [ibv_query_device, ibv_query_srq, ibv_get_srq_num, ibv_query_rt_values_ex, ibv_get_async_event], fails: nonzero, writes: [arg2]}
- {names: [ibv_query_device_ex, ibv_query_port], fails: nonzero, writes: [arg3]}
- {names: [ibv_query_gid, ibv_query_gid_ex, ibv_query_pkey], fails: nonzero, writes: [arg4]}
- {names: [ibv_query_qp], fails: nonzero, writes: [arg2, arg4]}
- {names: [ibv_get_cq_event], fails: nonzero, writes: [arg2, arg3]}
# A work request names buffers and a context, which come back with its completion.
- {names: [ibv_post_send, ibv_post_recv, ibv_post_srq_recv, ibv_post_wq_recv], fails: nonzero, writes: [arg3], keeps: [arg2]}
- {names: [ibv_poll_cq], fails: negative, writes: [arg3]}
- {names: [ibv_modify_qp, ibv_modify_srq, ibv_modify_cq, ibv_modify_wq, ibv_resize_cq, ibv_req_notify_cq, ibv_attach_mcast, ibv_detach_mcast], fails: nonzero}
- {names: [ibv_ack_cq_events, ibv_ack_async_event]}
