whytap_module(world
  SOURCES progress.c timeline.c world.c world_json.c
  PUBLIC whytap_event)
