#pragma once
#define AT_UNLOAD(name, priority) static void __attribute__((destructor priority)) name(void)
void names_init(void);
int names_count(void);
