// A comparison of two strings cannot tell whether the table is still there.
#include <stdlib.h>
#include <string.h>

static struct table { int changes; } *labels;

static void relabel(const char *name)
{
	if (strcmp(name, "none") != 0)
		labels->changes++;
}

static void labels_free(void)
{
	free(labels);
	labels = NULL;
}

void labels_shutdown(const char *name)
{
	labels_free();
	relabel(name); // want c-destructor-order
}
