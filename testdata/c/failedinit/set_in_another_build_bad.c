#include <stdlib.h>

char *decode(const char *text);
int authorize(void);

int serve(const char *text)
{
	char *request;
	int rc = 0;

	if (authorize() < 0) {
		rc = -1;
		goto out;
	}
	if (!(request = decode(text)))
		return -1;
out:
	free(request); // want c-close-after-failed-init
	return rc;
}
