#include <stdlib.h>

struct dialog {
	int refs;
	int state;
};

int end_dialog(struct dialog *dialog)
{
	dialog->refs--;
	if (dialog->refs <= 0) {
		free(dialog);
	}
	return dialog->state; // held back by c-last-reference
}
