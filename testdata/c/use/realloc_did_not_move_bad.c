#include <stdlib.h>

struct image { char *data; };

int grow(struct image *im, size_t size)
{
	char *grown = realloc(im->data, size);

	if (!grown)
		return -1;
	if (grown == im->data)
		im->data = grown;
	im->data[0] = 0; // want c-use-after-release
	return 0;
}
