#include <stdlib.h>

struct rule { int verb; };
struct rule *rules;
enum step { VERB, OBJECT, REST, BROKEN };

int next_word(void);

int rule_parse(void)
{
	enum step step = VERB;
	struct rule *rule = calloc(1, sizeof *rule);

	if (!rule)
		return -1;
	while (next_word()) {
		switch (step) {
		case VERB:
			step = OBJECT;
			break;
		case OBJECT:
			step = BROKEN;
			break;
		case REST:
			break;
		default:
			return -1; // want c-leak
		}
	}
	rules = rule;
	return 0;
}
