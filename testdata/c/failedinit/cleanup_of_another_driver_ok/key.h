struct key {
	char *point;
};

int ask_card(void);
