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
	style_free(caption->style);
	free(caption);
}

void figure_free(struct figure *figure)
{
	style_free(figure->frame);
	caption_free(figure->caption);
	free(figure);
}
