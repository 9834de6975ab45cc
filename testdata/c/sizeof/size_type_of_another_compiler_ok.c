#include <stdlib.h>
#include <string.h>

#ifdef _MSC_VER
typedef SIZE_T size_t;
#endif

struct piece { char *start; long length; };

void *rows_alloc(size_t count, size_t each);

struct piece *spill(size_t count, const struct piece *first)
{
	struct piece *all = (struct piece *)rows_alloc(count, sizeof(struct piece));

	memcpy(all, first, 4 * sizeof(struct piece));
	return all;
}
