#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int unwanted(const char *word);

static void show(char **words, int count)
{
	for (int i = 0; i < count; i++)
		puts(words[i]);
}

void pick(char **all, int total, char **kept)
{
	int used = 0;

	for (int i = 0; i < total; i++) {
		kept[used] = strdup(all[i]);
		if (unwanted(kept[used]))
			free(kept[used]);
		else
			used++;
	}
	show(kept, used); // held back by c-unconfirmed
}
