#include <stdlib.h>

struct session;

int session_open(struct session **session);
int session_greet(struct session *session, char *text);

int greet(void)
{
	struct session *session = NULL;
	char *text;
	int status = session_open(&session);

	if (status)
		goto out;
	text = malloc(8);
	status = session_greet(session, text);
out:
	if (session)
		free(text); // held back by c-failed-output
	return status;
}
