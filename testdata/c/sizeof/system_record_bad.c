#include <netinet/in.h>
#include <string.h>

void join(struct group_req *request, const struct sockaddr_in6 *group, const struct sockaddr *any, struct sockaddr_in6 *copy)
{
	struct sockaddr_in v4 = {0};

	memcpy(&request->gr_group, &v4, sizeof(struct sockaddr_storage)); // want c-sizeof-mismatch "`struct sockaddr_in`"
	memcpy(&request->gr_group, group, sizeof(request->gr_group)); // want c-sizeof-mismatch "`struct sockaddr_in6`"
	memcpy(copy, any, sizeof(*copy));
}
