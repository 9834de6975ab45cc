struct heap_ops {
	void *(*malloc)(int size);
	void (*dump_free_pages)(void *stats);
};

int report(struct heap_ops *ops, int *stats)
{
	ops->dump_free_pages(stats);
	return *stats;
}
