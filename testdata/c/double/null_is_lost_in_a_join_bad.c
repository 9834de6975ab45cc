#include <stdlib.h>

void look_up(char **out);
char **split(void);

int tidy(void)
{
	char *text = NULL, **words = NULL;

	look_up(&text);
	if (text) {
		words = split();
	}
	free(text);
	if (words)
		text = NULL;
	free(text); // want c-double-release
	return 0;
}
