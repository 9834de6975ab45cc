#include <infiniband/verbs.h>

struct nic { struct ibv_context *context; struct ibv_pd *domain; };

void nic_open(struct nic *nic, struct ibv_device *device)
{
	nic->context = ibv_open_device(device);
	nic->domain = ibv_alloc_pd(nic->context);
}

void nics_close(struct nic *nics, int count)
{
	for (int i = 0; i < count; i++) {
		ibv_dealloc_pd(nics[i].domain);
		ibv_close_device(nics[i].context);
	}
}
