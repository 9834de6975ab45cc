#include <stdlib.h>

int failures;

static int parse(const char *text, char **tree)
{
	if (!is_valid(text))
		return -1;
	*tree = calloc(1, 8);
	return 0;
}

void check(void)
{
	char *tree;

	if (parse("a", &tree) < 0)
		failures++;
	free(tree); // held back by c-test-goes-on
}
