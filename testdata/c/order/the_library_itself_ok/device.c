int ibv_close_device(struct ibv_context *context) { return context == 0; }
int ibv_destroy_cq(struct ibv_cq *queue) { return queue == 0; }
int ibv_destroy_qp(struct ibv_qp *pair) { return pair == 0; }
int ibv_destroy_srq(struct ibv_srq *queue) { return queue == 0; }
int ibv_dereg_mr(struct ibv_mr *region) { return region == 0; }
