# The Linux kernel's allocators. A flag can ask any of them for zeroed memory, so none is
# said to return it uninitialized.
- {names: [kmalloc, kmalloc_node, kvmalloc, kvmalloc_node, vmalloc, vmalloc_node], kind: memory, acquires: result, fails: null-pointer, buffers: [result], size: [arg1]}
- {names: [kzalloc, kzalloc_node, kvzalloc, kvzalloc_node, vzalloc, vzalloc_node], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1]}
- {names: [kmalloc_array, kmalloc_array_node, kvmalloc_array, vmalloc_array], kind: memory, acquires: result, fails: null-pointer, buffers: [result], size: [arg1, arg2]}
- {names: [kcalloc, kcalloc_node, kvcalloc, vcalloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [krealloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [krealloc_array], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2, arg3]}
- {names: [kstrdup, kstrndup, kmemdup_nul], kind: memory, acquires: result, fails: null-pointer}
- {names: [kmemdup, kvmemdup], kind: memory, acquires: result, fails: null-pointer, buffers: [arg1], size: [arg2]}
- {names: [kasprintf], kind: memory, acquires: result, fails: null-pointer, format: arg2}
- {names: [kfree, kfree_sensitive, kzfree, kfree_const, kvfree, kvfree_sensitive, vfree], kind: memory, releases: arg1, accepts-null: true}

# Memory that is freed with its device, and so is not the caller's to release
- {names: [devm_kmalloc, devm_kzalloc], fails: null-pointer, buffers: [result], size: [arg2]}
- {names: [devm_kcalloc], fails: null-pointer, buffers: [result], size: [arg2, arg3]}
- {names: [devm_kfree], kind: memory, releases: arg2, accepts-null: true}

# Caches and pools
- {names: [kmem_cache_create], acquires: result, fails: null-pointer}
- {names: [dma_pool_create, mempool_create_slab_pool], acquires: result, fails: null-pointer, keeps: [arg2]}
- {names: [kmem_cache_destroy, dma_pool_destroy, mempool_destroy], releases: arg1, accepts-null: true}
- {names: [kmem_cache_alloc, kmem_cache_alloc_node, mempool_alloc], kind: memory, acquires: result, fails: null-pointer, parents: [arg1]}
- {names: [kmem_cache_zalloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, parents: [arg1]}
- {names: [dma_pool_alloc, dma_pool_zalloc], kind: memory, acquires: result, fails: null-pointer, parents: [arg1], writes: [arg3]}
- {names: [kmem_cache_free, dma_pool_free], kind: memory, releases: arg2}
- {names: [mempool_free], kind: memory, releases: arg1, accepts-null: true}

# Pages, mappings and socket buffers
- {names: [dma_alloc_coherent], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, writes: [arg3]}
- {names: [dma_free_coherent], kind: memory, releases: arg3, accepts-null: true}
- {names: [ioremap], kind: mapping, acquires: result, fails: null-pointer}
- {names: [iounmap], kind: mapping, releases: arg1, accepts-null: true}
- {names: [alloc_skb, dev_alloc_skb], acquires: result, fails: null-pointer}
- {names: [kfree_skb, consume_skb, dev_kfree_skb, dev_kfree_skb_any], releases: arg1, accepts-null: true, counted: true}
- {names: [skb_get], retains: arg1, borrows: arg1}

- {names: [copy_from_user, copy_to_user], writes: [arg1], buffers: [arg1, arg2], size: [arg3]}
- {names: [printk, pr_emerg, pr_alert, pr_crit, pr_err, pr_warn, pr_notice, pr_info, pr_debug], format: arg1}
