#include <stdlib.h>

struct limits { int low, high; };
static char *pending;

long cast_of_an_increment(char *note, int x)
{
	long ticket = (int64) ++x;

	free(note);
	free(note); // want c-double-release
	return ticket;
}

void statements_as_an_argument(char *note, int dropped)
{
	IF_ENABLED(CONFIG_COUNT_DROPS, (dropped++;))
	free(note);
	free(note); // want c-double-release
}

void on_timer(void) interrupt 1 using 2
{
	free(pending);
	free(pending); // want c-double-release
}

IV perl_context(pTHX_ SV *value, char *note)
{
	free(note);
	free(note); // want c-double-release
	return number_in(aTHX_ value);
}

_Ret_range_(<=, n) size_t annotated(_Inout_ _At_(*slot, _Pre_valid_ _Post_null_) char **slot, _In_reads_(n) char *note, size_t n)
{
	free(note);
	free(note); // want c-double-release
	return n;
}

void annotated_the_older_way(__deref_out_bcount(*length) PBYTE *data, __out PDWORD length, char *note)
{
	free(note);
	free(note); // want c-double-release
}

int static_compound_literal(char *note)
{
	const struct limits *range = &(static struct limits){ 1, 9 };

	free(note);
	free(note); // want c-double-release
	return range->high;
}
