#include <stdio.h>
#include <stdlib.h>

#define GIVE_UP exit(1)
