#include <stdlib.h>

struct pattern {
	char *text;
};

struct glob {
	struct pattern patterns[8], single;
	int count;
};

int glob_add(struct glob *glob)
{
	struct pattern *pattern = &glob->patterns[glob->count];

	pattern->text = malloc(8);
	if (!getenv("PATTERN")) {
		free(pattern->text); // held back by c-dangling-element
		return -1;
	}
	glob->count++;
	return 0;
}

void glob_cleanup(struct glob *glob)
{
	for (int i = 0; i < glob->count; i++)
		if (glob->patterns[i].text)
			free(glob->patterns[i].text);
}
