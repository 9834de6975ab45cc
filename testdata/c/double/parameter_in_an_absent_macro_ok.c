#include <loop.h>
#include <stdlib.h>

static void drop(LOOP_P_ char *text) { free(text); }

void drop_both(struct loop *first, char *left, char *right)
{
	drop(first, left);
	drop(first, right);
}
