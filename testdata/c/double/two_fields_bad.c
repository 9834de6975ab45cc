// With no alias the display name is the login string itself, and the destructor frees both fields.
#include <stdlib.h>
#include <string.h>

struct account { char *login; char *display; };

struct account *account_new(const char *login, const char *alias)
{
	struct account *a = calloc(1, sizeof(*a));

	if (!a)
		return NULL;
	a->login = strdup(login);
	a->display = alias ? strdup(alias) : a->login;
	return a;
}

void account_free(struct account *a)
{
	free(a->login);
	free(a->display); // want c-double-release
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
