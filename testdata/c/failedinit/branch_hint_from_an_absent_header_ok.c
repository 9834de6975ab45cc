#include <stdlib.h>

struct block {
	char *tag;
};

static void block_free(struct block *block)
{
	if (lib_unlikely(!block))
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
	block_free(block);
	return -1;
}
