#include <stdlib.h>
#include <kit/cleanup.h>

int fill(const char **texts);

int greet(void)
{
	_kit_cleanup_(kit_freep) const char **texts = NULL;
	const char **grown = realloc(texts, 16 * sizeof(*texts));

	if (!grown)
		return -1;
	texts = grown;
	texts[0] = "hello";
	return 0;
}
