#include <stdlib.h>

struct bag {
	void **slots;
	int at, count;
};

union output {
	void **any;
	char **text;
	int **number;
};

static void peek(struct bag *bag, void **out) { *out = bag->slots[bag->at]; }

void drop_pair(struct bag *bag)
{
	union output output;
	int *number;
	char *text = malloc(8);

	output.number = &number;
	peek(bag, output.any);
	free(text);
	peek(bag, output.any);
	free(text); // want c-double-release
}
