/* The status is 0 wherever the block was freed, though it is not wherever the block is null. */
#include <stdlib.h>

int is_busy(void);
void log_result(void);

int probe(size_t size)
{
	int status = -1;
	char *block = NULL;

	if (is_busy())
		goto out;
	block = calloc(1, size);
	if (!block)
		goto out;
	free(block);
out:
	if (status)
		free(block); // want c-double-release
	log_result();
	return 0;
}
