whytap_module(skills
  SOURCES aim.c answer.c effect.c file_read.c file_write.c flow.c learn.c mention.c offer.c page.c
          parameters.c replay.c route.c sign.c target.c trail.c
  PUBLIC whytap_form whytap_screen whytap_skill
  PRIVATE whytap_change whytap_event whytap_tools)
