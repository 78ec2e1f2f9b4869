#include "screen/xml.h"

#include "base/fault.h"
#include "screen/xml_mend.h"

#include <expat.h>
#include <string.h>

enum { DEEPEST = 2000 };

typedef struct {
    const XmlHandler *handler;
    void *context;
    XML_Parser parser;
    int depth;
    GError *refusal; /* a fault that no mending would cure */
} Reading;

static void XMLCALL on_open(void *data, const char *name, const char **attributes)
{
    Reading *reading = data;
    XmlTag tag = {name, attributes};
    if (strcmp(name, XML_MENDED) == 0 && attributes[0])
        tag = (XmlTag){attributes[1], attributes + 2};

    bool accepted = reading->depth++ <= DEEPEST
                        ? reading->handler->open(reading->context, &tag, &reading->refusal)
                        : FAULT(&reading->refusal, FAULT_INVALID_ARGUMENT,
                                "the page source is nested deeper than 2,000 levels");
    if (!accepted)
        XML_StopParser(reading->parser, XML_FALSE);
}

static void XMLCALL on_close(void *data, const char *name G_GNUC_UNUSED)
{
    Reading *reading = data;
    reading->depth--;
    if (!reading->refusal)
        reading->handler->close(reading->context);
}

/* No phone writes one, and its entities could make a small source huge. Mending drops it. */
static void XMLCALL on_doctype(void *data, const char *name G_GNUC_UNUSED,
                               const char *system_id G_GNUC_UNUSED,
                               const char *public_id G_GNUC_UNUSED, int has_subset G_GNUC_UNUSED)
{
    XML_StopParser(((Reading *)data)->parser, XML_FALSE);
}

static bool explain(const Reading *reading, GError **error)
{
    enum XML_Error code = XML_GetErrorCode(reading->parser);
    unsigned long line = XML_GetCurrentLineNumber(reading->parser);
    if (code == XML_ERROR_NO_ELEMENTS && reading->depth == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "line %lu: the text ends with no page source in it", line);
    bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "line %lu: %s", line,
                 cut ? "the page source is cut off" : XML_ErrorString(code));
}

static bool read_strictly(Reading *reading, const char *text, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    /* The text is UTF-8 by now, whatever its declaration says. */
    reading->parser =
        arena_adopt(scratch, XML_ParserCreate("UTF-8"), (GDestroyNotify)XML_ParserFree);
    if (!reading->parser)
        g_error("out of memory");
    reading->depth = 0;
    reading->handler->reset(reading->context);
    XML_SetUserData(reading->parser, reading);
    XML_SetElementHandler(reading->parser, on_open, on_close);
    XML_SetStartDoctypeDeclHandler(reading->parser, on_doctype);
    return XML_Parse(reading->parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK ||
           (!reading->refusal && explain(reading, error));
}

bool xml_read(const char *text, const XmlHandler *handler, void *context, GError **error)
{
    /* Mending has to guess, so a well-formed source never goes through it. */
    g_autoptr(Arena) scratch = arena_new();
    Reading reading = {.handler = handler, .context = context};
    if (read_strictly(&reading, text, NULL) ||
        (!reading.refusal && read_strictly(&reading, xml_mend(scratch, text), error)))
        return true;
    return reading.refusal ? fault_pass(error, &reading.refusal) : false;
}

const char *xml_text(const XmlTag *tag, const char *name)
{
    for (const char **pair = tag->attributes; pair[0]; pair += 2) {
        if (pair[0][0] == name[0] && strcmp(pair[0], name) == 0)
            return *pair[1] ? pair[1] : NULL;
    }
    return NULL;
}

bool xml_is(const XmlTag *tag, const char *name, const char *value)
{
    const char *text = xml_text(tag, name);
    return text && g_ascii_strcasecmp(text, value) == 0;
}

double xml_number(const XmlTag *tag, const char *name)
{
    const char *text = xml_text(tag, name);
    return text ? g_ascii_strtod(text, NULL) : 0;
}
