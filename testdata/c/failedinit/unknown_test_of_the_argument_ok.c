#include <stdlib.h>

struct block {
	char *tag;
};

int is_missing(const void *pointer);
int keeps_blocks(void);

static void block_free(struct block *block)
{
	if (is_missing(block))
		return;
	free(block->tag);
	free(block);
}

int block_try(void)
{
	struct block *block = calloc(1, sizeof(*block));

	if (!block)
		goto fail;
	return 0;
fail:
	block_free(block); // held back by c-wary-cleanup
	return -1;
}
