struct hash { char *state; };
