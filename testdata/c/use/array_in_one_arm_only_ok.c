#include <stdlib.h>

struct matcher {
#ifdef OLD_ENGINE
	int groups[30];
#else
	int *groups;
#endif
};

void matcher_reset(struct matcher *matcher)
{
	free(matcher->groups);
	matcher->groups = NULL;
}
