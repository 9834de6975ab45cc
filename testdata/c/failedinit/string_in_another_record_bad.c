#include <stdlib.h>

struct text {
	char *bytes;
	int length;
};

struct login {
	int method;
	struct text realm;
};

struct request {
	int method;
	struct text header;
};

int attach(const char *bytes);

void login_free(struct login *login)
{
	if (login->realm.bytes)
		free(login->realm.bytes);
}

int apply(struct login *login)
{
	if (attach(login->realm.bytes) < 0) {
		free(login->realm.bytes); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}
