whytap_module(world
  SOURCES timeline.c world.c world_json.c
  PUBLIC whytap_event)
