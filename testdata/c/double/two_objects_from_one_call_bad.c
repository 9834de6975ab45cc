struct curve *curve_new(int kind);
void curve_free(struct curve *);

void compare_curves(void)
{
	struct curve *a, *b;

	if (!(a = curve_new(1)) || !(b = curve_new(1)))
		return;
	curve_free(a);
	curve_free(a); // want c-double-release
}
