whytap_module(api
  SOURCES access.c api.c call.c fleet.c history.c insight.c orders.c plan.c report.c skills.c
          turns.c watch.c
  PUBLIC whytap_llm whytap_metrics whytap_rpc whytap_skill_store whytap_store)
