#include <string.h>

struct attr { int a, b; };
struct attr_ex { int a, b; long extra[4]; };

static long extend(const struct attr *attr)
{
	struct attr_ex ex = {0};
	memcpy(&ex, attr, sizeof(*attr));
	return ex.a;
}

int main(void)
{
	struct attr attr = {0, 0};
	return (int)extend(&attr);
}
