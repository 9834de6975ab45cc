#include <stdio.h>
#include <stdlib.h>

struct buffer { char *data; int owned; };

static void drop(struct buffer *b)
{
	if (b->owned)
		free(b->data);
}

int main(int argc, char **argv)
{
	struct buffer b = {malloc(4), 1};

	if (argc & 1) {
		free(b.data);
	}
	if (getenv("VERBOSE"))
		puts("dropping");
	drop(&b); // want c-double-release
	return 0;
}
