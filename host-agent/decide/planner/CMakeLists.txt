whytap_module(planner
  SOURCES planner.c prompt.c
  PUBLIC whytap_cloud whytap_llm whytap_screen whytap_world)
whytap_embed(whytap_planner planner_system_prompt system_prompt.txt)
