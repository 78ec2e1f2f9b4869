#include "picture/marks.h"

#include "picture/pixels.h"
#include "screen/rect.h"

enum {
    GLYPH_WIDTH = 5,
    GLYPH_HEIGHT = 7,
    DOT = 2, /* pixels to a dot of a glyph */
    PADDING = 1,
    ADVANCE = (GLYPH_WIDTH + 1) * DOT,
    TAG_HEIGHT = GLYPH_HEIGHT * DOT + 2 * PADDING,
};

#define MARK_COLOR 0xFFC800C8u
#define DIGIT_COLOR 0xFFFFFFFFu

/* A row of dots in each byte, the leftmost in the highest of five bits. */
static const guchar DIGITS[10][GLYPH_HEIGHT] = {
    {0x0E, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0E}, {0x04, 0x0C, 0x04, 0x04, 0x04, 0x04, 0x0E},
    {0x0E, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1F}, {0x1E, 0x01, 0x01, 0x0E, 0x01, 0x01, 0x1E},
    {0x02, 0x06, 0x0A, 0x12, 0x1F, 0x02, 0x02}, {0x1F, 0x10, 0x1E, 0x01, 0x01, 0x11, 0x0E},
    {0x06, 0x08, 0x10, 0x1E, 0x11, 0x11, 0x0E}, {0x1F, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08},
    {0x0E, 0x11, 0x11, 0x0E, 0x11, 0x11, 0x0E}, {0x0E, 0x11, 0x11, 0x0F, 0x01, 0x02, 0x0C},
};

/* A text is found by its words, which a tag would hide. */
static bool is_marked(const ScreenElement *element)
{
    return !(element->role & (ROLE_TEXT | ROLE_HEADING)) && !(element->state & ELEMENT_COVERED);
}

static void draw_outline(WebPPicture *pixels, Rect rect)
{
    pixels_fill(pixels, (Rect){rect.x, rect.y, rect.width, 1}, MARK_COLOR);
    pixels_fill(pixels, (Rect){rect.x, rect_bottom(rect) - 1, rect.width, 1}, MARK_COLOR);
    pixels_fill(pixels, (Rect){rect.x, rect.y, 1, rect.height}, MARK_COLOR);
    pixels_fill(pixels, (Rect){rect_right(rect) - 1, rect.y, 1, rect.height}, MARK_COLOR);
}

static void draw_digit(WebPPicture *pixels, Point corner, int digit)
{
    for (int row = 0; row < GLYPH_HEIGHT; row++) {
        for (int column = 0; column < GLYPH_WIDTH; column++) {
            Rect dot = {corner.x + column * DOT, corner.y + row * DOT, DOT, DOT};
            if (DIGITS[digit][row] >> (GLYPH_WIDTH - 1 - column) & 1)
                pixels_fill(pixels, dot, DIGIT_COLOR);
        }
    }
}

static bool overlaps_any(const GArray *tags, Rect tag)
{
    for (guint i = 0; i < tags->len; i++) {
        if (!rect_is_empty(rect_intersect(g_array_index(tags, Rect, i), tag)))
            return true;
    }
    return false;
}

/* The first corner that no earlier tag has taken. A tag would hide a low element, so it then stands
 * mostly above it. */
static Rect place_tag(const WebPPicture *pixels, const GArray *tags, Rect rect, int width)
{
    int top = rect.height < 2 * TAG_HEIGHT ? rect.y - TAG_HEIGHT * 3 / 4 : rect.y;
    int right = rect_right(rect) - width, bottom = rect_bottom(rect) - TAG_HEIGHT;
    const Point corners[] = {{rect.x, top}, {right, top}, {rect.x, bottom}, {right, bottom}};
    Rect tag = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        tag = (Rect){MAX(MIN(corners[i].x, pixels->width - width), 0),
                     MAX(MIN(corners[i].y, pixels->height - TAG_HEIGHT), 0), width, TAG_HEIGHT};
        if (!overlaps_any(tags, tag))
            break;
    }
    return tag;
}

static void draw_tag(WebPPicture *pixels, GArray *tags, Rect rect, int id)
{
    char number[16];
    int length = g_snprintf(number, sizeof number, "%d", id);
    Rect tag = place_tag(pixels, tags, rect, length * ADVANCE - DOT + 2 * PADDING);
    g_array_append_val(tags, tag);
    pixels_fill(pixels, tag, MARK_COLOR);
    for (int i = 0; i < length; i++)
        draw_digit(pixels, (Point){tag.x + PADDING + i * ADVANCE, tag.y + PADDING},
                   number[i] - '0');
}

void marks_draw(WebPPicture *pixels, const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        if (is_marked(&screen->elements[i]))
            draw_outline(pixels, pixels_rect_of(pixels, screen, screen->elements[i].rect, 0));
    }
    /* From the last, so that a control gets its corner before the row that holds it does. */
    g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (int i = screen->count - 1; i >= 0; i--) {
        const ScreenElement *element = &screen->elements[i];
        if (is_marked(element))
            draw_tag(pixels, tags, pixels_rect_of(pixels, screen, element->rect, 0), element->id);
    }
}
