whytap_module(runner
  SOURCES client_task.c device_list.c flow_decider.c flow_run.c flow_sentence.c flow_turn.c
          flow_turn_check.c flow_turn_tool.c learning_observer.c runner.c task_report.c
  PUBLIC whytap_deciders whytap_language
  PRIVATE whytap_driver whytap_http whytap_learn)
