whytap_module(flow
  SOURCES answer.c check.c check_list.c check_yaml.c rejoin_after_model.c similar_items.c skill_offer.c page.c read.c
          replay.c search.c skill_file_read.c skill_file_write.c steps.c target.c value_use.c
          same_record.c check_pattern.c scroll_area.c target_advice.c target_authored.c
          target_yaml.c wildcard.c yaml_text.c
  PUBLIC whytap_screen whytap_skill whytap_tools whytap_yaml
  PRIVATE whytap_event whytap_screen_diff)
