#include "screen/ios.h"

#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *role;
    NodeTraits traits;
    ElementState state;
} Type;

static const Type TYPES[] = {
    {"Other", NULL, NODE_ECHOES, 0}, /* and any that is not here */
    {"StaticText", "text", 0, 0},
    {"Image", "image", 0, 0},
    {"Button", "button", NODE_TAKES_TAP, 0},
    {"Icon", "button", NODE_TAKES_TAP, 0},
    {"Key", "button", NODE_TAKES_TAP, 0},
    {"Link", "link", NODE_TAKES_TAP, 0},
    {"Tab", "tab", NODE_TAKES_TAP, 0},
    {"MenuItem", "option", NODE_TAKES_TAP, 0},
    {"Cell", "row", NODE_TAKES_TAP, 0},
    {"TextField", "field", NODE_TAKES_TAP, 0},
    {"SearchField", "field", NODE_TAKES_TAP, 0},
    {"TextView", "field", NODE_TAKES_TAP, 0},
    {"SecureTextField", "field", NODE_TAKES_TAP, ELEMENT_PASSWORD},
    {"Switch", "switch", NODE_TAKES_TAP, 0},
    {"Toggle", "switch", NODE_TAKES_TAP, 0},
    {"CheckBox", "checkbox", NODE_TAKES_TAP, 0},
    {"RadioButton", "radio", NODE_TAKES_TAP, 0},
    {"Slider", "slider", NODE_TAKES_TAP, 0},
    {"PickerWheel", "picker", NODE_TAKES_TAP, ELEMENT_SCROLLABLE},
    {"ProgressIndicator", "progress", 0, 0},
    {"ActivityIndicator", "progress", NODE_SPINNER, 0},
    {"Table", NULL, 0, ELEMENT_SCROLLABLE},
    {"CollectionView", NULL, 0, ELEMENT_SCROLLABLE},
    {"ScrollView", NULL, 0, ELEMENT_SCROLLABLE},
    {"WebView", NULL, 0, ELEMENT_SCROLLABLE},
    {"Alert", NULL, NODE_MODAL | NODE_TITLE, 0},
    {"Sheet", NULL, NODE_MODAL | NODE_TITLE, 0},
    {"Dialog", NULL, NODE_MODAL | NODE_TITLE, 0},
    {"NavigationBar", NULL, NODE_BAR | NODE_TITLE, 0},
    {"TabBar", NULL, NODE_BAR, 0},
    {"Toolbar", NULL, NODE_BAR, 0},
    {"Keyboard", NULL, NODE_KEYBOARD, 0},
    {"StatusBar", NULL, NODE_IGNORED, 0},
    {"ScrollBar", NULL, NODE_IGNORED, 0},
};

/* The row of suggestions, which is no child of the keyboard. */
static const char KEYBOARD_ASSISTANT[] = "SystemInputAssistantView";

enum { SCROLL_BAR_POINTS = 30 };

static const char *type_name(const XmlTag *tag)
{
    const char *name = xml_text(tag, "type") ? xml_text(tag, "type") : tag->name;
    return g_str_has_prefix(name, IOS_TYPE_PREFIX) ? name + strlen(IOS_TYPE_PREFIX) : name;
}

static const Type *find_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (strcmp(name, TYPES[i].name) == 0)
            return &TYPES[i];
    }
    return &TYPES[0];
}

static Rect read_rect(const XmlTag *tag)
{
    double x = xml_number(tag, "x");
    double y = xml_number(tag, "y");
    return rect_from_edges(x, y, x + xml_number(tag, "width"), y + xml_number(tag, "height"));
}

/* Its type is Other, and its label is in the user's language, so it is known by its shape. */
static bool is_scroll_bar(const Node *node, const char *value)
{
    Rect rect = node->element.rect;
    return !node->element.role && (node->parent->element.state & ELEMENT_SCROLLABLE) && value &&
           strchr(value, '%') && MIN(rect.width, rect.height) <= SCROLL_BAR_POINTS;
}

/* A text view is also how an app shows text with links in it. */
static bool is_prose(const Node *node, const XmlTag *tag)
{
    const char *label = xml_text(tag, "label");
    return strcmp(type_name(tag), "TextView") == 0 &&
           (draft_is(&node->parent->element, "link") || (label && xml_is(tag, "value", label)));
}

static void read_field(DraftElement *field, Arena *arena, const XmlTag *tag)
{
    const char *value = xml_text(tag, "value");
    const char *placeholder = xml_text(tag, "placeholderValue");
    field->label = words_join(arena, field->label, placeholder);
    field->value = g_strcmp0(value, placeholder) == 0 ? NULL : arena_strdup(arena, value);
    if (!(field->state & ELEMENT_DISABLED))
        field->state |= ELEMENT_EDITABLE;
}

/* What `value` means depends on the type. */
static void read_value(Node *node, Arena *arena, const XmlTag *tag)
{
    DraftElement *element = &node->element;
    const char *value = xml_text(tag, "value");
    bool on = xml_is(tag, "value", "1") || xml_is(tag, "value", "true");
    if (draft_is(element, "field"))
        read_field(element, arena, tag);
    else if (draft_is_toggle(element))
        element->state |= on ? ELEMENT_CHECKED : ELEMENT_UNCHECKED;
    else if (node->traits & NODE_SPINNER)
        node->traits |= xml_is(tag, "value", "0") ? NODE_IGNORED : 0;
    else if (on && (draft_is(element, "button") || draft_is(element, "tab")))
        element->state |= ELEMENT_SELECTED;
    else if (draft_is(element, "text"))
        element->label = words_join(arena, element->label, value);
    else if (is_scroll_bar(node, value))
        node->traits |= NODE_IGNORED;
    else if (g_strcmp0(value, element->label) != 0)
        element->value = words_join(arena, value, NULL);
}

static void read_flags(Node *node, const XmlTag *tag)
{
    const char *traits = xml_text(tag, "traits");
    if (xml_is(tag, "visible", "false"))
        node->traits |= NODE_INVISIBLE;
    if (xml_is(tag, "accessible", "true") && !node->element.role)
        node->traits |= NODE_GROUPS;
    if (xml_is(tag, "name", KEYBOARD_ASSISTANT))
        node->traits |= NODE_KEYBOARD;
    if (xml_is(tag, "enabled", "false"))
        node->element.state |= ELEMENT_DISABLED;
    if (xml_is(tag, "focused", "true"))
        node->element.state |= ELEMENT_FOCUSED;
    if (xml_is(tag, "selected", "true") || (traits && strstr(traits, "Selected")))
        node->element.state |= ELEMENT_SELECTED;
}

void ios_describe(Node *node, Arena *arena, const XmlTag *tag)
{
    DraftElement *element = &node->element;
    const Type *type = find_type(is_prose(node, tag) ? "StaticText" : type_name(tag));
    node->traits = type->traits;
    node->app = arena_strdup(arena, xml_text(tag, "bundleId"));
    *element = (DraftElement){
        .role = type->role,
        .state = type->state,
        .rect = read_rect(tag),
        .identifier = arena_strdup(arena, xml_text(tag, "name")),
    };
    /* The app's name is not on the screen, and a bar's label only says that it is a bar. */
    if (strcmp(type_name(tag), "Application") != 0 && !(node->traits & NODE_BAR))
        element->label = words_join(arena, xml_text(tag, "label"), NULL);
    read_flags(node, tag);
    read_value(node, arena, tag);
    if (draft_is(element, "text") && !element->label)
        element->label = words_join(arena, element->identifier, NULL);
}
