/* One use after a library's close is a bug. Where the project always goes on, the object outlives the call. */
#include <tape.h>

long rewind_tape(void)
{
    tape_t *t = tape_open("a");

    tape_close(t);
    return tape_position(t);
}

long count_errors(void)
{
    tape_t *t = tape_open("b");

    tape_close(t);
    return tape_errors(t);
}
