#include <stdlib.h>

struct pair {
	union {
		struct {
			int *key, *value;
		};
		int *halves[2];
	};
};

static void pair_init(struct pair *pair)
{
	*pair->key = 0;
}

static void pair_reset(struct pair *pair)
{
	free(pair->key);
	pair_init(pair); // want c-use-after-release
}

int main(void)
{
	struct pair pair;

	pair.key = malloc(2 * sizeof(int));
	pair_reset(&pair);
	return 0;
}
