#include <stdlib.h>

int decode(const char *text, char **request);
int authorize(void);

int serve(const char *text)
{
	char *request;
	int rc = 0;

	if (authorize() < 0) {
		rc = -1;
		goto out;
	}
	if (decode(text, &request))
		return -1;
out:
	free(request); // want c-close-after-failed-init
	return rc;
}
