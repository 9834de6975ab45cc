struct ibv_context *ibv_open_device(void *device);
struct ibv_pd *ibv_alloc_pd(struct ibv_context *context);

void probe(void *device)
{
	struct ibv_context *context = ibv_open_device(device);
	struct ibv_pd *domain = ibv_alloc_pd(context);

	ibv_close_device(context);
	ibv_dealloc_pd(domain); // held back by c-own-library
}
