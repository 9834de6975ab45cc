#include <stdint.h>
#include <stdlib.h>

struct token { uintptr_t secret; };

static void token_set(struct token *token, void *state)
{
	token->secret = state != NULL;
}

int token_issue(struct token *token)
{
	char *state = malloc(8);

	if (!state)
		return -1;
	token_set(token, state);
	return 0; // want c-leak
}
