#include <stdlib.h>

#define PAIR(n) if (on[n]) a##n = b##n = 1;
#define TEST(n) if (a##n && b##n) total++;

int tally(const int *on, char *text)
{
	int a0 = 0, a1 = 0, a2 = 0, a3 = 0, b0 = 0, b1 = 0, b2 = 0, b3 = 0, total = 0;

	free(text);
	PAIR(0) PAIR(1) PAIR(2) PAIR(3)
	if (a0 && !b0)
		free(text); // held back by c-two-guesses
	TEST(1) TEST(2) TEST(3)
	return total;
}
