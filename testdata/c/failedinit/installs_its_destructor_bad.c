#include <stdlib.h>

struct rule {
	char *pattern;
	void (*release)(struct rule *rule);
};

int parse_format(const char *text);

static void release_rule(struct rule *rule)
{
	if (rule->pattern)
		free(rule->pattern);
}

int parse_rule(struct rule *rule, const char *text)
{
	rule->release = release_rule;
	rule->pattern = malloc(64);
	if (!rule->pattern)
		return -1;
	if (parse_format(text) < 0) {
		free(rule->pattern); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}
