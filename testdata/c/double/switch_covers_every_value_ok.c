#include <stdlib.h>

void renew(char *text, int kind)
{
	free(text);
	switch (kind) {
	case 0:
		text = malloc(8);
		break;
	case 1:
		text = malloc(16);
		break;
	case 2:
		text = NULL;
		break;
	}
	free(text); // held back by c-unmatched-switch
}
