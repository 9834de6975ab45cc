#include <wire/route.h>

int drop_route(struct wire_socket *socket)
{
	struct wire_route *route = wire_route_alloc();
	int status = wire_route_delete(socket, route, 0);

	wire_route_put(route);
	return status;
}
