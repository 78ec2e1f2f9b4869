whytap_module(runner
  SOURCES client_task.c device_list.c learning_observer.c runner.c
  PUBLIC whytap_deciders
  PRIVATE whytap_driver whytap_http whytap_learn)
