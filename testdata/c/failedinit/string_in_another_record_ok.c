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

int apply(struct request *request)
{
	if (attach(request->header.bytes) < 0) {
		free(request->header.bytes);
		return -1;
	}
	return 0;
}
