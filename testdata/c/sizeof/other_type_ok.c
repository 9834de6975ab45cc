#include <stdlib.h>

struct small { int a; };
struct large { struct small base; long b[8]; };

int main(void)
{
	struct small *base = malloc(sizeof(struct large));
	struct large *l = malloc(sizeof(*l));
	l->b[0] = 1;
	free(l);
	free(base);
	return 0;
}
