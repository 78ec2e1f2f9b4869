#include "screen/web/read.h"

#include "base/embedded.h"
#include "base/fault.h"
#include "screen/rect.h"
#include "screen/state.h"
#include "screen/words.h"

#include <math.h>

extern const EmbeddedFile screen_read_script[];

/* A page can replace the functions that the script calls, so its roles are checked. */
static const Role NATIVE_ROLES = ROLE_ITEM;

static const struct {
    const char *name;
    ScreenMore bit;
} SIDES[] = {
    {"above", SCREEN_MORE_ABOVE},
    {"below", SCREEN_MORE_BELOW},
    {"left", SCREEN_MORE_LEFT},
    {"right", SCREEN_MORE_RIGHT},
};

const char *screen_web_script(void)
{
    return screen_read_script->data;
}

static Role read_role(const char *name)
{
    Role role = role_from_name(name);
    return role & ~NATIVE_ROLES ? role : ROLE_TEXT;
}

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static int whole_number(const json_t *object, const char *key, int max)
{
    return CLAMP(rect_coordinate(number(object, key)), 0, max);
}

static GPtrArray *read_texts(Arena *arena, const json_t *array)
{
    GPtrArray *texts = arena_list(arena);
    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(texts, (char *)json_string_value(json_array_get(array, i)));
    return texts;
}

static Rect read_box(const json_t *box)
{
    return rect_from_edges(number(box, "left"), number(box, "top"), number(box, "right"),
                           number(box, "bottom"));
}

static ScreenMore read_more(const json_t *more)
{
    ScreenMore sides = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++) {
        if (json_is_true(json_object_get(more, SIDES[i].name)))
            sides |= SIDES[i].bit;
    }
    return sides;
}

static const ValueRange *read_range(Arena *arena, const json_t *object)
{
    if (!(number(object, "min") < number(object, "max")))
        return NULL;
    ValueRange *range = ARENA_NEW(arena, ValueRange, 1);
    *range = (ValueRange){
        .min = number(object, "min"),
        .max = number(object, "max"),
        .step = MAX(number(object, "step"), 0),
        .value = json_is_number(json_object_get(object, "value")) ? number(object, "value") : NAN,
    };
    return range;
}

static const ScrollPosition *read_scroll(Arena *arena, const json_t *object)
{
    if (!json_is_object(object))
        return NULL;
    ScrollPosition *scroll = ARENA_NEW(arena, ScrollPosition, 1);
    scroll->more = read_more(json_object_get(object, "more"));
    scroll->percent = whole_number(object, "percent", 100);
    return scroll;
}

static RawElement *read_element(Arena *arena, const json_t *item)
{
    const json_t *touch = json_object_get(item, "touch");
    const json_t *states = json_object_get(item, "states");
    const json_t *options = json_object_get(item, "options");

    RawElement *element = ARENA_NEW(arena, RawElement, 1);
    *element = (RawElement){
        .role = read_role(json_doc_text(item, "role")),
        .label = json_doc_text(item, "label"),
        .scrolled_past = json_doc_text(item, "unseen"),
        .value = json_doc_text(item, "value"),
        .identifier = json_doc_text(item, "identifier"),
        .options = json_is_array(options) ? read_texts(arena, options) : NULL,
        .rect = read_box(json_object_get(item, "box")),
        .touch = {rect_coordinate(number(touch, "x")), rect_coordinate(number(touch, "y"))},
        .hidden = !json_is_object(touch),
        .untested = json_is_true(json_object_get(touch, "untested")),
        .test_id = json_doc_text(item, "testId"),
        .input = input_from_name(json_doc_text(item, "input")),
        .format = json_doc_text(item, "format"),
        .range = read_range(arena, json_object_get(item, "range")),
        .scroll = read_scroll(arena, json_object_get(item, "scroll")),
        .gesture_area = read_box(json_object_get(item, "gestureBox")),
        .depth = whole_number(item, "depth", G_MAXINT),
        .shared_depth = whole_number(item, "sharedDepth", G_MAXINT),
    };
    for (size_t i = 0; i < json_array_size(states); i++)
        element->state |= state_from_name(json_string_value(json_array_get(states, i)));
    return element;
}

bool web_read(RawScreen *raw, Arena *arena, const json_t *page, GError **error)
{
    const json_t *items = json_object_get(page, "items");
    if (!json_is_array(items) || !json_doc_text(page, "url"))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "this JSON is neither Appium's reply with a page source in \"value\", nor "
                     "what the web reader's script returns");

    const char *title = json_doc_text(page, "title");
    Rect viewport = rect_from_edges(0, 0, number(page, "width"), number(page, "height"));
    *raw = (RawScreen){
        .kind = SCREEN_WEB,
        .page = words_are_blank(title) ? json_doc_text(page, "address") : title,
        .app = json_doc_text(page, "url"),
        .width = viewport.width,
        .height = viewport.height,
        .busy = json_is_true(json_object_get(page, "busy")),
        .scroll = json_integer_value(json_object_get(page, "scroll")),
        .more = read_more(json_object_get(page, "more")),
        .scroll_percent = whole_number(page, "scrollPercent", 100),
        .elements = arena_list(arena),
        .sentences = read_texts(arena, json_object_get(page, "sentences")),
        .messages = read_texts(arena, json_object_get(page, "messages")),
    };
    for (size_t i = 0; i < json_array_size(items); i++)
        g_ptr_array_add(raw->elements, read_element(arena, json_array_get(items, i)));
    return true;
}
