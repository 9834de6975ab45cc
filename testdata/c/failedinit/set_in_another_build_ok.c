#include <stdlib.h>

char *decode(const char *text);
int authorize(void);

int serve(const char *text)
{
	char *request;
	int rc = 0;

#ifndef LEAN
	if (!(request = decode(text)))
		return -1;
#endif
	if (authorize() < 0) {
		rc = -1;
		goto out;
	}
out:
	free(request); // held back by c-other-build
	return rc;
}
