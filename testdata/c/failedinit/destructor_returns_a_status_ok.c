#include <krb5.h>

int copy_entries(krb5_ccache from, krb5_ccache to);

static int move_entries(krb5_context context, krb5_ccache from, krb5_ccache to)
{
	int result = copy_entries(from, to);

	if (result == 0)
		result = krb5_cc_destroy(context, from);
	return result;
}

void store(krb5_context context, krb5_ccache from, krb5_ccache to)
{
	if (move_entries(context, from, to) != 0)
		krb5_cc_destroy(context, from);
}
