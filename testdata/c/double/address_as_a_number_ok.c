#include <stdint.h>
#include <stdlib.h>

struct options {
	char *name;
};

static void drop(struct options *options, size_t offset)
{
	char **field = (char **)((uintptr_t)options + offset);

	free(*field);
	*field = NULL;
}

int main(void)
{
	struct options options = { malloc(8) };

	drop(&options, 0);
	drop(&options, 0);
	return 0;
}
