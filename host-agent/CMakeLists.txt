# The stages of a step.
add_subdirectory(look/picture)
add_subdirectory(look/screen)
add_subdirectory(look/screen_diff)
add_subdirectory(decide/deciders)
add_subdirectory(decide/planner)
add_subdirectory(decide/skill_client)
add_subdirectory(record/journal)
add_subdirectory(record/uplink)
add_subdirectory(record/world)
add_subdirectory(approve/approvers)
add_subdirectory(act/actions)
add_subdirectory(act/device)
add_subdirectory(act/driver)
add_subdirectory(act/secrets)
add_subdirectory(act/tools)

# The loop over those stages, and what it replays and learns.
add_subdirectory(task)
add_subdirectory(flow)
add_subdirectory(flow/language)
add_subdirectory(learn)

# Where tasks come from, and what gives each its decider and its observer.
add_subdirectory(runner)
add_subdirectory(sources/fleet)
add_subdirectory(sources/mcp)
add_subdirectory(sources/skill_loader)
add_subdirectory(sources/suite)

add_subdirectory(cloud)
add_subdirectory(submit)
add_subdirectory(app)
