#include <krb5.h>

int find_cache(krb5_context context, struct cache **cache);
int read_password(void);

int login(krb5_context context)
{
	struct cache *cache = NULL;
	int status = read_password();

	if (status)
		goto out;
	status = find_cache(context, &cache);
out:
	krb5_cc_close(context, cache); // want c-close-after-failed-init
	return status;
}
