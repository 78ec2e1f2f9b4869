/* Reads the flows of one suite. It finds every fault that can be found without a device. Pure,
 * given its FileSource. Every error is INVALID_ARGUMENT, and starts with the line in the suite. */
#pragma once

#include "language/file_source.h"
#include "language/flow.h"

/* The keys of a file that `run` includes. */
#define FLOW_FILE_KEYS "format, name, variables, steps"

typedef struct {
    const FileSource *files;
    const char *suite_file;
    const char *recordings_folder;
    const json_t *overrides; /* texts that beat those under any `variables` */
    GPtrArray *included;     /* gets the name of each included file */
    json_t *declared;        /* gets a key for each variable that an included file declares */
} FlowParserOptions;

typedef struct FlowParser FlowParser;

/* It and its flows live as long as `arena`. */
FlowParser *flow_parser_new(Arena *arena, const FlowParserOptions *options);

typedef struct {
    const YamlNode *suite, *node; /* after variables_rename_dates; `suite` may be NULL */
    const json_t *variables;      /* the suite's and the case's */
    const char *recording;        /* the start of the names of the case's recordings */

    /* For a case that names a skill file. */
    const Skill *skill;
    const char *skill_file;
    const json_t *parameters;
} FlowCase;

/* Whether the case has steps, or anything else that a plain goal or skill cannot have. */
bool flow_parser_is_needed(const FlowCase *test);

Flow *flow_parser_read(FlowParser *parser, const FlowCase *test, GError **error);

/* Adds a `variables` mapping, which may be NULL, to `templates`. A blank variable must come from
 * `overrides`. */
bool flow_parser_read_variables(json_t *templates, const YamlNode *map,
                                const FlowParserOptions *options, GError **error);
