#include "screen/xml.h"

#include "base/fault.h"
#include "screen/xml_repair.h"

#include <expat.h>
#include <string.h>

enum { MAX_DEPTH = 2000 };

typedef struct {
    const XmlHandler *handler;
    void *context;
    XML_Parser parser;
    int depth;
    GError *fatal; /* an error that repairing the text would not fix */
} XmlReader;

static bool open_tag(XmlReader *reader, const XmlTag *tag, GError **error)
{
    if (reader->depth++ > MAX_DEPTH)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the page source is nested deeper than 2,000 levels");
    return reader->handler->open(reader->context, tag, error);
}

static void XMLCALL on_open(void *data, const char *name, const char **attributes)
{
    XmlReader *reader = data;
    XmlTag tag = {name, attributes};
    if (strcmp(name, XML_REPAIRED_TAG) == 0 && attributes[0])
        tag = (XmlTag){attributes[1], attributes + 2};

    if (!open_tag(reader, &tag, &reader->fatal))
        XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL on_close(void *data, const char *name G_GNUC_UNUSED)
{
    XmlReader *reader = data;
    reader->depth--;
    if (!reader->fatal)
        reader->handler->close(reader->context);
}

/* No phone writes one, and its entities could make a small source huge. xml_repair drops it. */
static void XMLCALL on_doctype(void *data, const char *name G_GNUC_UNUSED,
                               const char *system_id G_GNUC_UNUSED,
                               const char *public_id G_GNUC_UNUSED, int has_subset G_GNUC_UNUSED)
{
    XML_StopParser(((XmlReader *)data)->parser, XML_FALSE);
}

static bool report_syntax_error(const XmlReader *reader, GError **error)
{
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    unsigned long line = XML_GetCurrentLineNumber(reader->parser);
    if (code == XML_ERROR_NO_ELEMENTS && reader->depth == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "line %lu: the text ends with no page source in it", line);
    bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "line %lu: %s", line,
                 cut ? "the page source is cut off" : XML_ErrorString(code));
}

static bool parse(XmlReader *reader, const char *text, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    /* The text is UTF-8 by now, whatever its declaration says. */
    reader->parser =
        arena_adopt(scratch, XML_ParserCreate("UTF-8"), (GDestroyNotify)XML_ParserFree);
    if (!reader->parser)
        g_error("out of memory");
    reader->depth = 0;
    reader->handler->reset(reader->context);
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_open, on_close);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    if (XML_Parse(reader->parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK)
        return true;
    if (reader->fatal)
        return false;
    return report_syntax_error(reader, error);
}

bool xml_read(const char *text, const XmlHandler *handler, void *context, GError **error)
{
    /* A repair has to guess, so a well-formed source never goes through it. */
    XmlReader reader = {.handler = handler, .context = context};
    if (parse(&reader, text, NULL))
        return true;
    if (reader.fatal)
        return fault_pass(error, &reader.fatal);

    g_autoptr(Arena) scratch = arena_new();
    if (parse(&reader, xml_repair(scratch, text), error))
        return true;
    if (reader.fatal)
        return fault_pass(error, &reader.fatal);
    return false;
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
