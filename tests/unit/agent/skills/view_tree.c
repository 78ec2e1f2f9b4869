#include "view_tree.h"

#include "screen/rect.h"
#include "screen/source.h"
#include "screen/xml.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    View *root, *open;
} Builder;

View *views_add(Arena *arena, View *parent, const char *name, Rect rect, json_t *attributes)
{
    View *view = ARENA_NEW(arena, View, 1);
    *view = (View){arena_strdup(arena, name), json_doc_adopt(arena, attributes), true, rect, parent,
                   arena_list(arena)};
    if (parent)
        g_ptr_array_add(parent->children, view);
    return view;
}

static void reset(void *context)
{
    Builder *builder = context;
    builder->open = builder->root = views_add(builder->arena, NULL, "", (Rect){0}, NULL);
}

static Rect read_rect(const XmlTag *tag)
{
    const char *bounds = xml_text(tag, "bounds");
    if (!bounds)
        return (Rect){(int)xml_number(tag, "x"), (int)xml_number(tag, "y"),
                      (int)xml_number(tag, "width"), (int)xml_number(tag, "height")};
    double edges[4];
    for (int i = 0; i < 4; i++)
        edges[i] = strtod(bounds + strspn(bounds, "[],"), (char **)&bounds);
    return rect_from_edges(edges[0], edges[1], edges[2], edges[3]);
}

static bool open_view(void *context, const XmlTag *tag, GError **error G_GNUC_UNUSED)
{
    Builder *builder = context;
    json_t *attributes = json_object();
    for (const char **pair = tag->attributes; *pair; pair += 2)
        json_object_set_new(attributes, pair[0], json_string(pair[1]));
    builder->open = views_add(builder->arena, builder->open, tag->name, read_rect(tag), attributes);
    builder->open->has_rect = xml_text(tag, "bounds") || xml_text(tag, "x");
    const char *const places[] = {"bounds", "x", "y", "width", "height"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        json_object_del(attributes, places[i]);
    return true;
}

static void close_view(void *context)
{
    Builder *builder = context;
    builder->open = builder->open->parent;
}

View *views_parse(Arena *arena, const char *bytes, size_t size)
{
    Source source;
    Builder builder = {.arena = arena};
    reset(&builder);
    return source_open(&source, arena, bytes, size, NULL) && source.xml &&
                   xml_read(source.xml, &(XmlHandler){reset, open_view, close_view}, &builder, NULL)
               ? builder.root
               : NULL;
}

static void write_view(GString *xml, const View *view)
{
    const char *name;
    json_t *value;
    Rect rect = view->rect;
    g_string_append_printf(xml, "<%s", view->name);
    json_object_foreach(view->attributes, name, value)
    {
        if (g_str_equal(json_string_value(value), ""))
            continue;
        g_autofree char *escaped = g_markup_escape_text(json_string_value(value), -1);
        g_string_append(g_string_append(g_string_append_c(xml, ' '), name), "=\"");
        g_string_append_c(g_string_append(xml, escaped), '"');
    }
    if (view->has_rect && g_str_has_prefix(view->name, "XCUI"))
        g_string_append_printf(xml, " x='%d' y='%d' width='%d' height='%d'", rect.x, rect.y,
                               rect.width, rect.height);
    else if (view->has_rect)
        g_string_append_printf(xml, " bounds='[%d,%d][%d,%d]'", rect.x, rect.y, rect_right(rect),
                               rect_bottom(rect));
    g_string_append_c(xml, '>');
    for (guint i = 0; i < view->children->len; i++)
        write_view(xml, view->children->pdata[i]);
    g_string_append_printf(xml, "</%s>", view->name);
}

const Screen *views_screen(Arena *arena, const View *root)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    write_view(xml, root->children->pdata[0]);
    return screen_parse(arena, xml->str, xml->len, NULL, NULL);
}

View *views_copy(Arena *arena, const View *view, View *parent)
{
    View *copy = views_add(arena, parent, view->name, view->rect, json_copy(view->attributes));
    copy->has_rect = view->has_rect;
    for (guint i = 0; i < view->children->len; i++)
        views_copy(arena, view->children->pdata[i], copy);
    return copy;
}

static void collect(GPtrArray *all, View *view)
{
    g_ptr_array_add(all, view);
    for (guint i = 0; i < view->children->len; i++)
        collect(all, view->children->pdata[i]);
}

GPtrArray *views_list(Arena *arena, View *view)
{
    GPtrArray *all = arena_list(arena);
    collect(all, view);
    return all;
}

void views_shift(View *view, int dx, int dy)
{
    view->rect.x += dx;
    view->rect.y += dy;
    for (guint i = 0; i < view->children->len; i++)
        views_shift(view->children->pdata[i], dx, dy);
}
