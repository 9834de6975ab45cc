// A loop that runs until its counter equals the number of slots stops there.
#include <stdlib.h>

struct part { char *text; };

int parts_load(struct part **out, int count)
{
	struct part *parts = malloc(sizeof(*parts) * (count + 2));
	size_t used = 2;

	if (!parts)
		return -1;
	parts[0].text = malloc(4);
	if (!parts[0].text)
		goto fail;
	*out = parts;
	return 0;
fail:
	for (size_t i = 0; i != used; i++)
		free(parts[i].text); // want c-close-after-failed-init
	free(parts);
	return -1;
}
