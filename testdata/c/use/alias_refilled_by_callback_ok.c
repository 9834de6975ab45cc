// `result` points at the member that the codec fills again after each free.
#include <stdlib.h>
#include <string.h>

struct pair { char *plain, *coded; };
struct codec { int (*encode)(const char *, char **); int (*decode)(const char *, char **); };

static int copy_text(const char *in, char **out) { return (*out = strdup(in)) != NULL; }

static int backwards;

static int convert(struct codec *c, struct pair *p)
{
	return backwards ? c->decode(p->coded, &p->plain) : c->encode(p->plain, &p->coded);
}

int repeat(struct codec *c, struct pair *p)
{
	char **result = backwards ? &p->plain : &p->coded;
	int sum = 0;

	for (int i = 0; i < 3; i++) {
		free(*result);
		if (!convert(c, p))
			abort();
		sum += (*result)[0];
	}
	return sum;
}

int run(int argc, char **argv)
{
	struct codec c = { copy_text, copy_text };
	struct pair p = { strdup("a"), strdup("b") };

	(void)argv;
	backwards = argc > 1;
	if (p.plain && p.coded)
		repeat(&c, &p);
	free(p.plain);
	free(p.coded);
	return 0;
}
