# Contracts, the default checks and printing. The headers hold most of it, so that Sheen is parsed once for them all.
sheen_add_test(contracts_test contracts_test.cpp)
sheen_share_header(contracts_test)

function(sheen_add_switched_off name)
  add_library(${name} OBJECT switched_off.cpp)
  target_link_libraries(${name} PRIVATE sheen::sheen sheen_warnings)
  target_compile_options(${name} PRIVATE -O0 ${ARGN})
endfunction()

sheen_add_switched_off(contracts_ignored -fcontract-evaluation-semantic=ignore -DNDEBUG)
sheen_add_switched_off(contracts_switched_off -DSHEEN_CONTRACTS=0 -UNDEBUG)
