#include <stdio.h>
#include <stdlib.h>

#define GIVE_UP puts("giving up")
