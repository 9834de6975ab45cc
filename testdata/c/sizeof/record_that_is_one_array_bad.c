#include <stdint.h>
#include <stdlib.h>

struct id_page {
	char name[12];
	void *owner;
};

uint32_t *new_ids(void)
{
	uint32_t *ids = malloc(sizeof(struct id_page)); // want c-sizeof-mismatch

	return ids;
}
