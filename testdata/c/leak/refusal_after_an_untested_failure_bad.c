#include <stdlib.h>
#include <string.h>

struct answer { char *note; };

int is_valid(const char *proof);

const char *first_of(const char **all)
{
	return all ? all[0] : NULL;
}

int annotate(struct answer *answer, char *note)
{
	if (is_valid("room") && note != NULL) {
		answer->note = note;
		return 0;
	}
	return 1;
}

int serve(const char **proofs, struct answer *answer)
{
	int status = 0;

	if (is_valid(first_of(proofs)) == 0 && annotate(answer, strdup("unproven")) != 0)
		status = -1;
	return status; // want c-leak
}
