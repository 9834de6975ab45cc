#include <stdlib.h>

void settle(char *text, int sent, int total)
{
	int left = total - sent;

	if (left == 0)
		free(text);
	if (sent != total)
		free(text);
}
