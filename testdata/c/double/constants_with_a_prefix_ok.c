/* The header that defines the two kinds is absent. */
#include <stdlib.h>

void key_drop(int kind, char *secret)
{
	if (kind == KEY_elliptic)
		free(secret);
	if (kind == KEY_factoring)
		free(secret);
}
