#include <script.h>

int call(struct arguments *arguments)
{
    struct value *value;

    if (arguments_unpack(arguments, &value) != 0)
        return -1;
    if (value_compare(value, 1) != 0)
        return -2; // held back by c-guessed-output
    value_unref(value);
    return 0;
}
