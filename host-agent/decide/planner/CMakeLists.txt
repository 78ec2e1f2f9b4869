whytap_module(planner
  SOURCES compact_prompt.c compact_tools.c planner.c prompt.c tool_fit.c
  PUBLIC whytap_cloud whytap_llm whytap_screen whytap_world
  PRIVATE whytap_tools)
whytap_embed(whytap_planner planner_compact_system_prompt compact_system_prompt.txt)
whytap_embed(whytap_planner planner_system_prompt system_prompt.txt)
