/* Another program of the project, which includes no unistd.h. */
int close;
