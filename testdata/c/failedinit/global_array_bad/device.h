#pragma once
struct port { char *queue; };
extern struct port *ports;
extern int port_count;
void ports_close(void);
