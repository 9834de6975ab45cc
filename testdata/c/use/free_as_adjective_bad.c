struct heap_ops {
	void *(*malloc)(int size);
	void (*free_pages)(void *stats);
};

int report(struct heap_ops *ops, int *stats)
{
	ops->free_pages(stats);
	return *stats; // want c-use-after-release
}
