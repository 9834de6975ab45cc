#include <langinfo.h>
#include <locale.h>
#include <string.h>

const char *describe(int code, locale_t locale)
{
	const char *text = strerror_l(code, locale);

	freelocale(locale);
	return text;
}
