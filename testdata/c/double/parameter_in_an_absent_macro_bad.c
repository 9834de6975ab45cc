#include <loop.h>
#include <stdlib.h>

static void drop(char *text, char *spare) { free(text); }

void drop_both(char *first, char *left, char *right)
{
	drop(first, left);
	drop(first, right); // want c-double-release
}
