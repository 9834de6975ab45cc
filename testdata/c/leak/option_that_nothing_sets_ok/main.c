#include <stdlib.h>

int load(char *into);

#ifdef STORE_WITH_JOURNAL
int replay(void)
{
	char *page = malloc(64);

	if (!page)
		return -1;
	if (load(page) < 0)
		return -1; // held back by c-unset-option
	free(page);
	return 0;
}
#endif

int scan(void)
{
	char *page = malloc(64);

	if (!page)
		return -1;
#if defined(STORE_OLD_PAGES)
	if (load(page) < 0)
		return -1; // held back by c-unset-option
#endif
	free(page);
	return 0;
}
