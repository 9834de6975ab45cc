#include <wire.h>

int greet(int id)
{
    wire_message *message = wire_start(id);

    if (!message)
        return -1;
    if (wire_check(message) < 0)
        return -2;
    wire_put(message, &id);
    return 0;
}
