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
	struct pattern *pattern = &glob->single;

	pattern->text = malloc(8);
	if (!getenv("PATTERN")) {
		free(pattern->text); // want c-close-after-failed-init "released but still set"
		return -1;
	}
	glob->count++;
	return 0;
}

void glob_cleanup(struct glob *glob)
{
	if (glob->single.text)
		free(glob->single.text);
}
