# libwayland's server. A resource belongs to its client, which ends it on leaving, so its maker acquires nothing that it has to release.

- {names: [wl_resource_create], fails: null-pointer, keeps: [arg1, arg2]}
