#include <krb5.h>
#include <stdlib.h>

struct cache { int users; };

int krb5_cc_close(krb5_context context, struct cache *cache)
{
	if (cache == NULL)
		return 0;
	cache->users = 0;
	free(cache);
	return 0;
}

int krb5_cc_destroy(krb5_context context, struct cache *cache) { return 0; }
int krb5_kt_close(krb5_context context, void *table) { return 0; }
void krb5_free_principal(krb5_context context, void *principal) {}
void krb5_free_ticket(krb5_context context, void *ticket) {}
