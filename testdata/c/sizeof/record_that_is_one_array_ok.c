#include <stdint.h>
#include <stdlib.h>

struct id_page {
	uint32_t ids[1024];
};

uint32_t *new_ids(void)
{
	uint32_t *ids = malloc(sizeof(struct id_page));

	return ids;
}
