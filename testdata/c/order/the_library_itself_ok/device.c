int ibv_close_device(struct ibv_context *context) { return context == 0; }
