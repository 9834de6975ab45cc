// With no alias the display name is a copy of the login, so each field owns its string.
#include <stdlib.h>
#include <string.h>

struct account { char *login; char *display; };

struct account *account_new(const char *login, const char *alias)
{
	struct account *a = calloc(1, sizeof(*a));

	if (!a)
		return NULL;
	a->login = strdup(login);
	a->display = strdup(alias ? alias : login);
	return a;
}

void account_free(struct account *a)
{
	free(a->login);
	free(a->display);
	free(a);
}

int run(int argc, char **argv)
{
	struct account *all[2];
	int n = 0;

	for (int i = 0; i < argc && n < 2; i++)
		if ((all[n] = account_new(argv[i], NULL)))
			n++;
	while (n > 0)
		account_free(all[--n]);
	return 0;
}
