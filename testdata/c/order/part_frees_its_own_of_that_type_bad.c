#include <stdlib.h>

struct style { char *font; int uses; };
struct caption { struct style *style; };
struct figure { struct style *frame; struct caption *caption; };

void style_free(struct style *style)
{
	free(style->font);
	free(style);
}

struct caption *caption_new(struct style *style)
{
	struct caption *caption = malloc(sizeof *caption);

	if (caption)
		caption->style = style;
	return caption;
}

void caption_free(struct caption *caption)
{
	caption->style->uses--;
	free(caption);
}

void figure_free(struct figure *figure)
{
	style_free(figure->frame);
	caption_free(figure->caption); // want c-release-order
	free(figure);
}
