#include <stdlib.h>

struct block {
	char *tag;
};

int is_missing(const void *pointer);
int keeps_blocks(void);

static void block_free(struct block *block)
{
	if (keeps_blocks())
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
	block_free(block); // want c-close-after-failed-init "does not accept null"
	return -1;
}
