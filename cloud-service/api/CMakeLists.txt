whytap_module(api
  SOURCES access.c api.c budget.c call.c claim_gate.c event_reader.c fleet.c history.c insight.c
          memory_watchdog.c operator.c plan.c refusal_log.c report.c scrape.c skills.c task_feed.c watch.c
          approvals.c suites.c
  PUBLIC whytap_llm whytap_metrics whytap_rpc whytap_skill_store whytap_store)

include(CheckSymbolExists)
check_symbol_exists(mallinfo2 malloc.h HAVE_MALLINFO2)
if(HAVE_MALLINFO2)
  target_compile_definitions(whytap_api PRIVATE HAVE_MALLINFO2)
endif()
