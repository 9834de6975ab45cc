#include <krb5.h>

void forget(krb5_context ctx, krb5_principal me)
{
	krb5_creds wanted = {0};

	wanted.client = me;
	krb5_free_cred_contents(ctx, &wanted);
	krb5_free_cred_contents(ctx, &wanted);
}
