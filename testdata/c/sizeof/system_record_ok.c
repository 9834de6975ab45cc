#include <netinet/in.h>
#include <string.h>

void join(struct group_req *request, const struct sockaddr_in6 *group, const struct sockaddr *any, struct sockaddr_in6 *copy)
{
	struct sockaddr_in v4 = {0};

	memcpy(&request->gr_group, &v4, sizeof(v4));
	memcpy(&request->gr_group, group, sizeof(*group));
	memcpy(copy, any, sizeof(*copy));
}
