#include "flow/check.h"

#include "flow/page.h"
#include "flow/target.h"
#include "skill/wording.h"
#include "text_match/text_match.h"

bool check_is_shown(const Screen *screen, const char *text)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (text_contains(element->label, text))
            return true;
        if (!(element->state & ELEMENT_EDITABLE) && text_contains(element->value, text))
            return true;
    }
    return false;
}

static const char *check_element(Arena *arena, const Pb__Sign *sign, const char *text,
                                 const CheckContext *context)
{
    const Pb__Target *target = sign->target ? sign->target : context->target;
    const char *name = target_describe(arena, target, context->values);
    const GPtrArray *found = target_find(arena, context->screen, target, context->values);
    if (found->len == 0)
        return arena_printf(arena, "the screen has no %s", name);
    for (guint i = 0; i < found->len; i++) {
        const ScreenElement *element = found->pdata[i];
        const char *state = target_state(context->screen, element);
        const char *value = element->whole_value ? element->whole_value : "";
        if (sign->kind == CHECK_KIND(STATE) && g_strcmp0(state, text) != 0)
            return arena_printf(arena, "%s is %s", name,
                                state ? state : arena_printf(arena, "not %s", text));
        if (sign->kind == CHECK_KIND(VALUE) && !text_same(value, text, TEXT_SAME_CASE))
            return arena_printf(arena, "%s holds \"%s\" and not \"%s\"", name, value, text);
    }
    return NULL;
}

static const char *check_one(Arena *arena, const Pb__Sign *sign, const CheckContext *context)
{
    const char *text = wording_fill(arena, sign->text, context->values);
    const char *page = page_name(arena, context->screen);
    switch (sign->kind) {
    case CHECK_KIND(SHOWS):
        if (check_is_shown(context->screen, text))
            return NULL;
        return arena_printf(arena, "the screen does not show \"%s\"", text);
    case CHECK_KIND(HIDES):
        if (!check_is_shown(context->screen, text))
            return NULL;
        return arena_printf(arena, "the screen shows \"%s\"", text);
    case CHECK_KIND(PAGE):
        if (page_fits(text, page))
            return NULL;
        return arena_printf(arena, "the page is \"%s\" and not \"%s\"", page, text);
    case CHECK_KIND(CHANGED):
        return context->has_changed ? NULL : "the screen did not change";
    default:
        return check_element(arena, sign, text, context);
    }
}

const char *checks_find_mismatch(Arena *arena, Pb__Sign *const *signs, size_t count,
                                 const CheckContext *context)
{
    const char *mismatch = NULL;
    for (size_t i = 0; i < count && !mismatch; i++)
        mismatch = check_one(arena, signs[i], context);
    return mismatch;
}
