#include <stdlib.h>

static int scan(const char *text, int strict)
{
	char *word = calloc(1, 16);

	if (!word)
		return -1;
	word[0] = text[0];
	if (strict && word[0] == '#')
		return -1; // held back by c-no-such-call
	free(word);
	return 0;
}

int first_word(const char *text)
{
	return scan(text, 0);
}
