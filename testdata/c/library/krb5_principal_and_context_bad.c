#include <krb5.h>

void check_name(krb5_context parser, krb5_context other, const char *name)
{
	krb5_principal who;

	if (krb5_parse_name(parser, name, &who))
		return;
	krb5_free_context(parser);
	krb5_free_principal(parser, who); // want c-use-after-release
}
