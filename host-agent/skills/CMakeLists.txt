whytap_module(skills
  SOURCES aim.c answer.c effect.c flow.c learn.c mention.c page.c parameters.c replay.c route.c
          sign.c target.c trail.c
  PUBLIC whytap_screen whytap_skill
  PRIVATE whytap_change whytap_tools)
