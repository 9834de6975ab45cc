#include <stdlib.h>

probe_handle probe_new(void)
{
	probe_handle probe = calloc(1, 64);

	if (!probe)
		return NULL;
	probe->chains[0] = 1;
	return probe;
}

int probe_once(int limit)
{
	probe_handle probe = probe_new();

	if (!probe)
		return -1;
	if (limit < 0)
		limit = 0;
	free(probe);
	return limit;
}
