whytap_module(language
  SOURCES file_source.c flow.c interpreter.c parse_include.c parse_read.c parse_steps.c parse_tool.c
          parser.c reading.c recordings.c suggestion.c tool_arguments.c variables.c
  PUBLIC whytap_flow
  PRIVATE whytap_event whytap_text_match)
