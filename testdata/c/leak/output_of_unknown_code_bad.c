#include <script.h>

int call(struct arguments *arguments)
{
    struct value *value;

    if (value_create(arguments, &value) != 0)
        return -1;
    if (value_compare(value, 1) != 0)
        return -2; // want c-leak
    value_unref(value);
    return 0;
}
