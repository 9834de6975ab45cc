/* One use after a library's close is a bug. Where the project always goes on, the object outlives the call. */
#include <tape.h>

long rewind_tape(void)
{
    tape_t *t = tape_open("a");

    tape_close(t);
    return tape_position(t); // want c-use-after-release
}
