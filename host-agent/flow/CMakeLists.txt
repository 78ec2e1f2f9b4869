whytap_module(flow
  SOURCES answer.c check.c check_list.c check_yaml.c hand_back.c like_items.c offer.c page.c read.c
          replay.c search.c skill_file_read.c skill_file_write.c steps.c target.c value_use.c
          within.c
  PUBLIC whytap_screen whytap_skill whytap_tools whytap_yaml
  PRIVATE whytap_event whytap_screen_diff)
