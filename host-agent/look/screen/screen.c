#include "screen/screen.h"

#include "screen/element_list.h"
#include "screen/native/read.h"
#include "screen/rect.h"
#include "screen/source.h"
#include "screen/state.h"
#include "screen/web/read.h"

static bool read_source(RawScreen *raw, Arena *arena, const Source *source, GError **error)
{
    if (source->xml)
        return native_read(raw, arena, source->xml, error);
    return web_read(raw, arena, source->json, error);
}

Screen *screen_parse(Arena *arena, const char *source, size_t size, const ScreenSecret *secrets,
                     GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    Source opened;
    if (!source_open(&opened, scratch, source, size, error))
        return NULL;
    RawScreen raw;
    if (!read_source(&raw, scratch, &opened, error))
        return NULL;
    return element_list_build(arena, &raw, secrets);
}

const ScreenElement *screen_element(const Screen *screen, gint64 id)
{
    return id >= 1 && id <= screen->count ? &screen->elements[id - 1] : NULL;
}

static bool same_text(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static bool same_texts(const char *const *a, int a_count, const char *const *b, int b_count)
{
    if (a_count != b_count)
        return false;
    for (int i = 0; i < a_count; i++) {
        if (!same_text(a[i], b[i]))
            return false;
    }
    return true;
}

static bool same_element(const ScreenElement *a, const ScreenElement *b)
{
    return a->role == b->role && same_text(a->label, b->label) &&
           same_text(a->whole_value, b->whole_value) && a->state == b->state &&
           rect_equal(a->rect, b->rect) &&
           same_texts(a->options, a->option_count, b->options, b->option_count);
}

bool screen_equal(const Screen *a, const Screen *b)
{
    bool same = same_text(a->page, b->page) && same_text(a->app, b->app) && a->width == b->width &&
                a->height == b->height && a->busy == b->busy && a->keyboard == b->keyboard &&
                a->more == b->more && a->scroll == b->scroll && a->count == b->count &&
                a->omitted == b->omitted;
    for (int i = 0; same && i < a->count; i++)
        same = same_element(&a->elements[i], &b->elements[i]);
    return same && same_texts(a->texts, a->text_count, b->texts, b->text_count) &&
           same_texts(a->messages, a->message_count, b->messages, b->message_count);
}

static json_t *range_to_json(const ValueRange *range)
{
    if (!range)
        return NULL;
    return json_pack("{s:f, s:f, s:o?}", "min", range->min, "max", range->max, "step",
                     range->step > 0 ? json_real(range->step) : NULL);
}

static json_t *element_to_json(const ScreenElement *element)
{
    json_t *state = json_array();
    for (const StateName *row = state_names; row->name; row++) {
        if (element->state & row->bit)
            json_array_append_new(state, json_string(row->name));
    }
    const Rect rect = element->rect;
    bool has_percent = element->scroll && element->scroll->percent >= 0;
    return json_pack(
        "{s:i, s:s, s:s?, s:s?, s:i, s:i, s:i, s:i, s:o, s:s?, s:s*, s:s*, s:o*, s:o*}", "id",
        element->id, "role", role_name(element->role), "label", element->label, "value",
        element->value, "x", rect.x, "y", rect.y, "width", rect.width, "height", rect.height,
        "state", state, "test_id", element->test_id, "type", input_name(element->input), "format",
        element->format, "range", range_to_json(element->range), "scrolled",
        has_percent ? json_integer(element->scroll->percent) : NULL);
}

json_t *screen_to_json(Arena *arena, const Screen *screen)
{
    json_t *elements = json_array();
    for (int i = 0; i < screen->count; i++)
        json_array_append_new(elements, element_to_json(&screen->elements[i]));
    json_t *messages = json_array();
    for (int i = 0; i < screen->message_count; i++)
        json_array_append_new(messages, json_string(screen->messages[i]));
    return json_doc_adopt(arena, json_pack("{s:s, s:i, s:i, s:o, s:o}", "page", screen->page,
                                           "width", screen->width, "height", screen->height,
                                           "elements", elements, "messages", messages));
}
