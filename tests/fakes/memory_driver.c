#include "fakes/memory_driver.h"

#include "screen/rect.h"

#include <string.h>

enum { SETTLE_MS = 20, ROW_HEIGHT = 100 };

/* One white pixel. */
#define PNG_BASE64 \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="

static MemoryDriver *phone_of(DeviceDriver *driver)
{
    return (MemoryDriver *)driver;
}

static bool check_fault(Fault code, GError **error)
{
    if (code)
        return FAULT(error, code, "the scripted device failed");
    return true;
}

G_GNUC_PRINTF(3, 4)
static bool receive_action(DeviceDriver *driver, GError **error, const char *format, ...)
{
    MemoryDriver *phone = phone_of(driver);
    va_list arguments;
    va_start(arguments, format);
    char *action = arena_adopt(phone->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    g_ptr_array_add(phone->actions, action);

    const Fault fault = phone->action_fault;
    bool has_effect = !fault || fault == FAULT_UNKNOWN;
    if (has_effect && phone->next_sources->len > 0)
        phone->source = g_ptr_array_steal_index(phone->next_sources, 0);
    if (phone->on_action)
        phone->on_action(phone, action);
    return check_fault(fault, error);
}

static bool open_session(DeviceDriver *driver, GError **error)
{
    phone_of(driver)->open_count++;
    return check_fault(phone_of(driver)->open_fault, error);
}

static void close_session(DeviceDriver *driver)
{
    phone_of(driver)->close_count++;
}

static guint action_count(const DeviceDriver *driver)
{
    return ((const MemoryDriver *)driver)->actions->len;
}

static bool read_source(DeviceDriver *driver, Arena *arena, const Screen *last G_GNUC_UNUSED,
                        PageSource *source, GError **error)
{
    MemoryDriver *phone = phone_of(driver);
    phone->read_count++;
    if (phone->on_read)
        phone->on_read(phone);
    *source = (PageSource){.text = arena_strdup(arena, phone->source)};
    return check_fault(phone->read_fault, error);
}

static GBytes *screenshot(DeviceDriver *driver G_GNUC_UNUSED, Arena *arena,
                          GError **error G_GNUC_UNUSED)
{
    gsize size = 0;
    guchar *png = g_base64_decode(PNG_BASE64, &size);
    return arena_adopt(arena, g_bytes_new_take(png, size), (GDestroyNotify)g_bytes_unref);
}

static GPtrArray *read_log(DeviceDriver *driver G_GNUC_UNUSED, Arena *arena)
{
    return arena_list(arena);
}

/* The last listed element that holds the point; NULL if there is none. */
static const ScreenElement *element_at(const MemoryDriver *phone, Arena *arena, Point point)
{
    const Screen *screen = screen_parse(arena, phone->source, strlen(phone->source), NULL, NULL);
    for (int i = screen ? screen->count - 1 : -1; i >= 0; i--) {
        if (rect_holds(screen->elements[i].rect, point))
            return &screen->elements[i];
    }
    return NULL;
}

static bool touch(DeviceDriver *driver, Gesture gesture, GError **error)
{
    static const char *const names[] = {
        [GESTURE_TAP] = "tap",
        [GESTURE_DOUBLE_TAP] = "double tap",
        [GESTURE_LONG_PRESS] = "long press",
        [GESTURE_SCROLL] = "scroll",
        [GESTURE_FLING] = "fling",
        [GESTURE_DRAG] = "drag",
        [GESTURE_SLIDE] = "slide",
    };
    const char *name = names[gesture.kind];
    if (gesture.kind >= GESTURE_SCROLL)
        return receive_action(driver, error, "%s %d,%d to %d,%d", name, gesture.from.x,
                              gesture.from.y, gesture.to.x, gesture.to.y);
    g_autoptr(Arena) arena = arena_new();
    const ScreenElement *element = element_at(phone_of(driver), arena, gesture.from);
    if (element)
        phone_of(driver)->last_tapped = element->rect;
    if (element && element->label)
        return receive_action(driver, error, "%s %s", name, element->label);
    return receive_action(driver, error, "%s %d,%d", name, gesture.from.x, gesture.from.y);
}

static bool press_key(DeviceDriver *driver, const char *key, GError **error)
{
    return receive_action(driver, error, "key %s", key);
}

static bool find_keyboard(DeviceDriver *driver, Rect *area)
{
    *area = phone_of(driver)->keyboard_area;
    return phone_of(driver)->is_keyboard_shown;
}

static bool hide_keyboard(DeviceDriver *driver, GError **error)
{
    phone_of(driver)->is_keyboard_shown = false;
    return receive_action(driver, error, "hide keyboard");
}

/* The focus is on the element that was tapped last. */
static const char *focused_element(DeviceDriver *driver G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED,
                                   GError **error G_GNUC_UNUSED)
{
    return "focused";
}

static Rect element_rect(DeviceDriver *driver, const char *handle G_GNUC_UNUSED)
{
    return phone_of(driver)->last_tapped;
}

static bool replace_text(DeviceDriver *driver, const char *handle G_GNUC_UNUSED, const char *text,
                         GError **error)
{
    return receive_action(driver, error, "type %s", text);
}

static const char *dialog_text(DeviceDriver *driver G_GNUC_UNUSED, Arena *arena G_GNUC_UNUSED,
                               GError **error G_GNUC_UNUSED)
{
    return "";
}

static bool answer_dialog(DeviceDriver *driver, bool accept, GError **error)
{
    return receive_action(driver, error, "%s dialog", accept ? "accept" : "dismiss");
}

static const char *push_file(DeviceDriver *driver, const char *app G_GNUC_UNUSED,
                             const FileContent *file, GError **error)
{
    return receive_action(driver, error, "push %s", file->name) ? "Downloads" : NULL;
}

static bool open_url(DeviceDriver *driver, const char *url, GError **error)
{
    return receive_action(driver, error, "open url %s", url);
}

static bool open_app(DeviceDriver *driver, const char *id, GError **error)
{
    return receive_action(driver, error, "open app %s", id);
}

static bool close_app(DeviceDriver *driver, const char *id, GError **error)
{
    return receive_action(driver, error, "close app %s", id);
}

static AppState app_state(DeviceDriver *driver, const char *id G_GNUC_UNUSED)
{
    return phone_of(driver)->app_state;
}

static const DeviceDriverOps memory_driver_ops = {
    .open = open_session,
    .close = close_session,
    .action_count = action_count,
    .read_source = read_source,
    .screenshot = screenshot,
    .read_log = read_log,
    .touch = touch,
    .press_key = press_key,
    .find_keyboard = find_keyboard,
    .hide_keyboard = hide_keyboard,
    .focused_element = focused_element,
    .element_rect = element_rect,
    .replace_text = replace_text,
    .push_file = push_file,
    .dialog_text = dialog_text,
    .answer_dialog = answer_dialog,
    .open_url = open_url,
    .open_app = open_app,
    .close_app = close_app,
    .app_state = app_state,
};

MemoryDriver *memory_driver_new(Arena *arena, const char *source)
{
    MemoryDriver *phone = ARENA_NEW(arena, MemoryDriver, 1);
    *phone = (MemoryDriver){
        .driver.ops = &phone->ops,
        .source = source,
        .app_state = APP_IN_FOREGROUND,
        .arena = arena,
        .ops = memory_driver_ops,
        .actions = arena_list(arena),
        .next_sources = arena_list(arena),
    };
    return phone;
}

DeviceSettings memory_driver_settings(MemoryDriver *phone)
{
    return (DeviceSettings){.driver = &phone->driver, .settle_ms = SETTLE_MS};
}

void memory_driver_then(MemoryDriver *phone, const char *source)
{
    g_ptr_array_add(phone->next_sources, (char *)source);
}

const char *memory_driver_actions(const MemoryDriver *phone)
{
    GString *text = arena_string(phone->arena);
    for (guint i = 0; i < phone->actions->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "", (char *)phone->actions->pdata[i]);
    return text->str;
}

static void append_row(GString *nodes, int row, const char *label, bool is_button)
{
    g_autofree char *node = g_markup_printf_escaped(
        "<android.widget.%s package='" MEMORY_APP "' text='%s' enabled='true' clickable='%s'"
        " bounds='[0,%d][1000,%d]'/>",
        is_button ? "Button" : "TextView", label, is_button ? "true" : "false", row * ROW_HEIGHT,
        (row + 1) * ROW_HEIGHT);
    g_string_append(nodes, node);
}

const char *memory_screen(Arena *arena, const char *title, ...)
{
    GString *nodes = arena_string(arena);
    append_row(nodes, 0, title, false);
    va_list labels;
    va_start(labels, title);
    int row = 1;
    for (const char *label = va_arg(labels, const char *); label;
         label = va_arg(labels, const char *))
        append_row(nodes, row++, label, true);
    va_end(labels);
    return memory_screen_of(arena, nodes->str);
}

const char *memory_screen_of(Arena *arena, const char *nodes)
{
    return arena_printf(arena,
                        "<hierarchy width='1000' height='2000'><android.widget.FrameLayout"
                        " package='" MEMORY_APP "' bounds='[0,0][1000,2000]'>%s"
                        "</android.widget.FrameLayout></hierarchy>",
                        nodes);
}
