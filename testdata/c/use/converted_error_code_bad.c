#include <stdlib.h>

int submit(char *request);
int code_to_errno(int code);
int attempts_left(void);

int transfer(char *request)
{
	int result = submit(request);

	if (result) {
		result = attempts_left();
		free(request);
	}
	if (result)
		return result;
	return request[0]; // want c-use-after-release
}
