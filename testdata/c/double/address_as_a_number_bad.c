#include <stdint.h>
#include <stdlib.h>

struct options {
	char *name;
};

static void drop(struct options *options, size_t offset)
{
	char **field = &options->name;

	free(*field);
}

int main(void)
{
	struct options options = { malloc(8) };

	drop(&options, 0);
	drop(&options, 0); // want c-double-release
	return 0;
}
