#include <stdlib.h>

struct block {
	char *tag;
};

static void block_free(struct block *block)
{
	if (lib_unlikely(getenv("KEEP") != NULL))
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
