#include <stdlib.h>

char *digest(const char *seed);
int salt_ready(void);

static void text_free(const char *text)
{
	free((char *)(text - sizeof(char *)));
}

int make_secret(const char *seed, const char **secret, const char **salt)
{
	int status = 5;

	if (!seed && !salt_ready())
		goto out;
	*secret = digest(seed);
	if (!*secret || !salt_ready())
		goto out;
	if (salt)
		*salt = NULL;
	status = 0;
out:
	if (status != 0) {
		if (*secret)
			text_free(*secret);
		if (salt)
			*salt = NULL;
	}
	return status;
}

int log_in(const char *seed)
{
	const char *secret = NULL, *salt = NULL;
	int status = make_secret(seed, &secret, &salt);

	if (status != 0)
		goto out;
	status = salt_ready();
out:
	if (secret)
		text_free(secret); // want c-close-after-failed-init
	return status;
}
