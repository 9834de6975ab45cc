#include <langinfo.h>
#include <locale.h>
#include <string.h>

const char *describe(int code, locale_t locale)
{
	const char *text = nl_langinfo_l(code, locale);

	freelocale(locale);
	return text; // want c-use-after-release
}
