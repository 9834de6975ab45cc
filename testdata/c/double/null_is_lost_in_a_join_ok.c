#include <stdlib.h>

void look_up(char **out);
char **split(void);

int tidy(void)
{
	char *text = NULL, **words = NULL;

	look_up(&text);
	if (text) {
		words = split();
		if (!words)
			return -1;
	}
	free(text);
	if (words)
		text = NULL;
	free(text); // held back by c-unconfirmed
	return 0;
}
