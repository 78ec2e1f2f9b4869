whytap_module(flow
  SOURCES answer.c check.c check_list.c check_yaml.c offer.c page.c replay.c skill_file_read.c skill_file_write.c
          steps.c target.c
  PUBLIC whytap_screen whytap_skill whytap_yaml
  PRIVATE whytap_event whytap_screen_diff whytap_tools)
