#include <stdlib.h>

struct matcher {
	int *groups;
};

void matcher_reset(struct matcher *matcher)
{
	free(matcher->groups);
	matcher->groups[0] = 0; // want c-use-after-release
}
